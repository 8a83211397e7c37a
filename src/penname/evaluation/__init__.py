"""Score a style, compare it with baselines, and tune its strength."""
