"""A style and a tokenizer give tables; tables and a history give a bias."""

from penname.steering.bias import HISTORY, Steering, check_strength
from penname.steering.compiler import Compiler

__all__ = ["HISTORY", "Compiler", "Steering", "check_strength"]
