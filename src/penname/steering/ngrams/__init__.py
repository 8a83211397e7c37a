"""Tokens, their n-gram counts, and the tables that methods make of them."""

from penname.steering.ngrams.copies import COPY_RUN
from penname.steering.ngrams.counting import BREAK, MAX_ORDER, Counts, count
from penname.steering.ngrams.rows import Rows, hash_contexts
from penname.steering.ngrams.tables import Guards, Tables
from penname.steering.ngrams.vocabulary import Vocabulary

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
