from analytics.models.analysis import Analysis, Family, Sample
from analytics.models.holdout import Check, Holdout
from analytics.models.job import JobState
from analytics.models.publication import NoisyTable, Publication
from analytics.models.result import Result

__all__ = [
    "Analysis",
    "Check",
    "Family",
    "Holdout",
    "JobState",
    "NoisyTable",
    "Publication",
    "Result",
    "Sample",
]
