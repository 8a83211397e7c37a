"""Whether replies keep out what they must, and keep the rest."""
