"""What steering costs, each figure as a ratio within one run."""
