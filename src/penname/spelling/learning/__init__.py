"""Find the spellings of a sample."""
