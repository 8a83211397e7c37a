"""How well `rewrite` changes the voice of a draft, and nothing else."""
