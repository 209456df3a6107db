"""Juries and pairwise polls: what to ask next, where things stand, and when to stop."""

from rules.judging.advice import Advice
from rules.judging.assessment import JudgeReport, Standing
from rules.judging.jury import Jury

__all__ = ["Advice", "JudgeReport", "Jury", "Standing"]
