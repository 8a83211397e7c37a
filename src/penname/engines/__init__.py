"""One file an engine. Each imports its engine only when used."""
