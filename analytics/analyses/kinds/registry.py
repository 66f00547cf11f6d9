"""The kinds of analysis, in the order in which the Analyses tab offers them."""

from collections.abc import Mapping
from typing import Any

from django.utils.module_loading import import_string

from analytics.analyses.kinds.base import AnalysisSpec

_CLASSES = (
    "share.ShareSpec",
    "breakdown.BreakdownSpec",
    "associations.AssociationsSpec",
    "regression.RegressionSpec",
    "weights.WeightsSpec",
    "waves.WavesSpec",
    "how_many.HowManySpec",
    "side_by_side.SideBySideSpec",
)
KINDS: dict[str, type[AnalysisSpec]] = {
    each.kind: each for each in (import_string(f"{__package__}.{name}") for name in _CLASSES)
}


def read_spec(stored: Mapping[str, Any]) -> AnalysisSpec:
    """Read the spec of a stored analysis, which was checked when it was asked for."""
    return KINDS[stored["kind"]](**{name: stored[name] for name in stored.keys() - {"kind"}})
