"""Tokens, their n-gram counts, and the tables that methods make of them."""

from penname.steering.ngrams.counting import BREAK, count
from penname.steering.ngrams.rows import Rows, hash_contexts
from penname.steering.ngrams.tables import Tables
from penname.steering.ngrams.vocabulary import Vocabulary

__all__ = ["BREAK", "Rows", "Tables", "Vocabulary", "count", "hash_contexts"]
