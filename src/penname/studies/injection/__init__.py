"""Ahmed, "Limits of n-gram Style Control for LLMs via Logit-Space Injection"."""
