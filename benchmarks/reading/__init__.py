"""The blind reading: how far readers hear the author in what the default model writes."""
