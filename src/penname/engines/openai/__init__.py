"""Any OpenAI-compatible API as an engine."""
