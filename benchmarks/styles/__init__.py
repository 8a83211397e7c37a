"""The style benchmark: eight styles, penname against every baseline, and three judges."""
