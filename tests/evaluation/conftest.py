from engines.conftest import api, connect  # noqa: F401
