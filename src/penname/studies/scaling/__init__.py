"""Messner and Lippincott, "Transferring Extreme Subword Style Using Ngram Model-Based Logit Scaling"."""
