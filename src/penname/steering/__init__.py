"""A style and a tokenizer give tables; tables and a history give a bias."""

from penname.steering.bias import HISTORY, Steering
from penname.steering.compiler import Compiler
from penname.steering.strength import check_strength

__all__ = ["HISTORY", "Compiler", "Steering", "check_strength"]
