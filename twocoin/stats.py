"""Twocoin's statistics for your own scripts, with no server, database or Django settings.

These names keep working in later releases. The modules that they come from may change.
"""

from analytics.data_files.analysis import analyze_file
from analytics.stats.designs.counts import (
    compare_groups,
    estimate_association,
    estimate_choices,
    estimate_share,
)
from analytics.stats.lists.regression import fit_list_regression
from analytics.stats.lists.shares import compare_lists, estimate_list
from analytics.stats.regression.covariates import Categorical, Numeric, Square
from analytics.stats.regression.fitting import fit_regression
from analytics.stats.regression.joint import Randomized, fit_joint_regression
from analytics.stats.results import Table
from analytics.stats.traits.always_no import estimate_always_no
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
