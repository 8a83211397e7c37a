"""What a letter is."""

LETTERS = r"[^\W\d_]+"
