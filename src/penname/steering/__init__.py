"""Tables and a history in, a bias out."""

from penname.steering.bias import HISTORY, Steering, check_strength, steer

__all__ = ["HISTORY", "Steering", "check_strength", "steer"]
