from analytics.models.comparison import StoredComparison
from analytics.models.holdout import Check
from analytics.models.jobs import Analysis, Family, JobState, Rehearsal, Sample
from analytics.models.report_link import ReportLink
from analytics.models.reports import Commentary, NoisyTable, Publication
from analytics.models.results import GroupEstimates, Result, StoredTables

# `Holdout` holds responses, so it is left out: only `analytics.disclosure` may import it.
__all__ = [
    "Analysis",
    "Check",
    "Commentary",
    "Family",
    "GroupEstimates",
    "JobState",
    "NoisyTable",
    "Publication",
    "Rehearsal",
    "ReportLink",
    "Result",
    "Sample",
    "StoredComparison",
    "StoredTables",
]
