"""The experiments of the two papers that penname builds on. docs/papers.md has the results."""
