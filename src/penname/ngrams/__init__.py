"""Tokens, their n-gram counts, and the tables that methods make of them."""

from penname.ngrams.counting import BREAK, MAX_ORDER, Counts, count
from penname.ngrams.rows import Rows, hash_contexts
from penname.ngrams.tables import COPY_RUN, Guards, Tables
from penname.ngrams.vocabulary import Vocabulary

__all__ = [
    "BREAK",
    "COPY_RUN",
    "MAX_ORDER",
    "Counts",
    "Guards",
    "Rows",
    "Tables",
    "Vocabulary",
    "count",
    "hash_contexts",
]
