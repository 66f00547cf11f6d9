import json
from dataclasses import asdict

from analytics.stats.comparisons.groups import compare_samples
from analytics.stats.comparisons.weights import weigh
from analytics.stats.messages import WARNINGS
from analytics.stats.shares.counts import Counted
from analytics.stats.yes_count import YesCount
from surveys.definition.mechanisms import DESIGNS, Design

ANY_DESIGNS = [*DESIGNS.values(), Design(0.3, 0.05), Design(0.5, 0), Design(0, 0.2), Design(0, 0)]


def to_samples(counts, design):
    return {label: Counted(YesCount(*count), design) for label, count in counts.items()}


def compare_counts(counts, design, **options):
    return compare_samples(to_samples(counts, design), **options)


def weigh_counts(counts, population, design):
    return weigh(to_samples(counts, design), population)


def assert_plain(result):
    """Only finite, built-in values, and only warnings that have a sentence."""

    def walk(value):
        assert type(value) in (dict, tuple, str, int, float, bool, type(None)), repr(value)
        if isinstance(value, dict):
            assert set(value.get("warnings", ())) <= set(WARNINGS)
            value = tuple(value.values())
        for part in value if isinstance(value, tuple) else ():
            walk(part)

    walk(asdict(result))
    json.dumps(asdict(result), allow_nan=False)
