"""The bias of a whole batch in torch, tested equal to `steering.bias`."""
