"""Twocoin's statistics for your own scripts, with no server, database or Django settings.

These names keep working in later releases. The modules that they come from may change.
"""

from analytics.data_files.analysis import analyze_file
from analytics.stats.lists.rows import compare_lists, estimate_list
from analytics.stats.regression.covariates import Categorical, Numeric, Square
from analytics.stats.regression.models import (
    Randomized,
    fit_joint_regression,
    fit_list_regression,
    fit_regression,
)
from analytics.stats.results import Table
from analytics.stats.shares.choices import estimate_choices
from analytics.stats.shares.from_counts import compare_groups, estimate_share
from analytics.stats.traits.always_no import estimate_always_no
from analytics.stats.traits.associations import estimate_association
from surveys.definition.mechanisms import (
    DIE,
    DIRECT,
    THREE_COIN,
    TWO_COIN,
    ChoiceDesign,
    Design,
    FieldDesign,
    ListDesign,
)

__all__ = [
    "DIE",
    "DIRECT",
    "THREE_COIN",
    "TWO_COIN",
    "Categorical",
    "ChoiceDesign",
    "Design",
    "FieldDesign",
    "ListDesign",
    "Numeric",
    "Randomized",
    "Square",
    "Table",
    "analyze_file",
    "compare_groups",
    "compare_lists",
    "estimate_always_no",
    "estimate_association",
    "estimate_choices",
    "estimate_list",
    "estimate_share",
    "fit_joint_regression",
    "fit_list_regression",
    "fit_regression",
]
