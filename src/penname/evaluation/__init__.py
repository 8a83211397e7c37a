"""Score a style, compare it with baselines, and tune its strength."""

from penname.evaluation.checking import Check, check
from penname.evaluation.evaluating import evaluate
from penname.evaluation.results import Evaluation, Tuning
from penname.evaluation.scores import Scores
from penname.evaluation.tuning import tune

__all__ = ["Check", "Evaluation", "Scores", "Tuning", "check", "evaluate", "tune"]
