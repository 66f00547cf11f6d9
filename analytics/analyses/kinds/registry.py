"""The kinds of analysis, in the order in which the Analyses tab offers them."""

from analytics.analyses.kinds import (
    associations,
    breakdown,
    how_many,
    lists,
    regression,
    share,
    side_by_side,
    waves,
    weights,
)
from analytics.analyses.kinds.base import AnalysisKind
from surveys.definition.analyses.spec import Spec
from surveys.models import Survey

KINDS = {
    kind.name: kind
    for kind in (
        share.ShareKind(),
        breakdown.BreakdownKind(),
        associations.AssociationsKind(),
        regression.RegressionKind(),
        weights.WeightsKind(),
        waves.WavesKind(),
        how_many.HowManyKind(),
        side_by_side.SideBySideKind(),
    )
}
_FOR_LISTS = {
    kind.name: kind
    for kind in (
        lists.ListShareKind(),
        lists.ListBreakdownKind(),
        lists.ListWeightsKind(),
        lists.ListWavesKind(),
    )
}


def find_kind(spec: Spec, survey: Survey) -> AnalysisKind:
    """The kind that computes and summarizes this spec. A list has its own for some names."""
    of_list = spec.question and survey.get_question(spec.question).is_list
    return _FOR_LISTS[spec.kind] if of_list and spec.kind in _FOR_LISTS else KINDS[spec.kind]
