"""The few things that stand out or have changed, in sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from analytics.presentation.wording import format_percent
from analytics.reports.internal.figures import BETTER, ReportVerdict, TopicFigure
from analytics.reports.internal.source import ReportGroup, ReportSource, name_table
from analytics.reports.internal.topics import TopicKey
from surveys.common.lists import join_first

_MAX_NAMED = 2


@dataclass(frozen=True)
class ReportFinding:
    """A sentence about a `subject`. If it has no `verdict`, its `caveat` says why it is listed."""

    subject: str
    context: str
    verdict: ReportVerdict | None
    sentence: str
    caveat: str = ""


@dataclass(frozen=True)
class Shortlist:
    findings: Sequence[ReportFinding]
    left_out: int

    @classmethod
    def take(cls, findings: Sequence[ReportFinding], most: int) -> "Shortlist":
        return cls(findings[:most], max(len(findings) - most, 0))


class Signal(NamedTuple):
    """A figure that clearly differs from the other groups', or has clearly changed."""

    figure: TopicFigure
    verdict: ReportVerdict


def list_gaps(source: ReportSource, groups: Iterable[ReportGroup]) -> list[Signal]:
    """List private topics first, then scores, and otherwise the clearest gap first."""
    named, signals = {group.key: group for group in groups if not group.result.other}, []
    for (key, about), standout in source.standouts.items():
        if key in named and about in source.topics:
            figure = TopicFigure(source, source.topics[about], named[key])
            signals.append(Signal(figure, figure.judge(standout.higher)))
    signals.sort(key=lambda each: (not each.figure.topic.private, not each.figure.topic.is_score))
    return _drop_repeats(signals)


def list_changes(source: ReportSource, groups: Iterable[ReportGroup | None]) -> list[Signal]:
    """List the largest change first, but the questions of scores after everything else."""
    found = []
    for group in groups if source.earlier_wave else ():
        for topic in source.topics.values():
            figure = TopicFigure(source, topic, group)
            if (change := figure.change) and change.clear:
                rank = topic.is_part_of_score, -abs(change.estimate)
                found.append((rank, Signal(figure, figure.judge(change.estimate > 0))))
    return _drop_repeats([signal for _, signal in sorted(found, key=lambda pair: pair[0])])


def state_standouts(source: ReportSource) -> list[ReportFinding]:
    # Good news on one question of a score is left for the group's own page.
    signals = [
        each
        for each in list_gaps(source, source.all_groups)
        if not (each.figure.topic.is_part_of_score and each.verdict == BETTER)
    ]
    return _bundle(signals, _state_standout)


def _state_standout(figure: TopicFigure) -> str:
    standout = figure.standout
    assert standout
    rest = format_percent(standout.rest_estimate, 0)
    if figure.topic.private:
        rest = figure.source.format_range(standout.rest_interval)
    return f"{figure.state()}, against {rest} for everyone else."


def state_changes(source: ReportSource) -> list[ReportFinding]:
    """Lead with two changes for everyone. The chart shows the rest, so the groups come next."""
    overall = list_changes(source, [None])
    everyone = [ReportFinding("Everyone", "", v, figure.state_change()) for figure, v in overall]
    leading = min(sum(not each.figure.topic.is_part_of_score for each in overall), 2)
    signals = list_changes(source, (group for group in source.all_groups if group.has_page))
    return [*everyone[:leading], *_bundle(signals, TopicFigure.state_change), *everyone[leading:]]


def _drop_repeats(signals: Sequence[Signal]) -> list[Signal]:
    """Drop a question whose score has the same verdict, and a team whose department has."""
    said = {(f.group and f.group.key, f.topic.key, verdict) for f, verdict in signals}

    def is_repeat(signal: Signal) -> bool:
        group, topic = signal.figure.group, signal.figure.topic
        places = [group.key, group.parent_key or group.key] if group else [None]
        topics = [topic.key, TopicKey(score=topic.question.score)]
        wider = {(place, about, signal.verdict) for place in places for about in topics}
        return len(wider & said) > 1

    return [signal for signal in signals if not is_repeat(signal)]


def _bundle(signals: Iterable[Signal], state: Callable[[TopicFigure], str]) -> list[ReportFinding]:
    """Make one finding of all that is better in a group, and one of all that is worse.

    A private topic is too serious to be merely mentioned, so it has a finding of its own. So has a
    question with unordered choices, which states only the first of its choices that is listed.
    """
    bundles: dict[object, dict[str, Signal]] = {}
    for each in signals:
        group, topic = each.figure.group, each.figure.topic
        assert group
        alone = topic.mention if topic.private else None
        key = (group.key, topic.mention) if topic.key.choice else (group.key, each.verdict, alone)
        bundles.setdefault(key, {}).setdefault(topic.mention, each)
    findings = []
    for (figure, verdict), *more in (bundle.values() for bundle in bundles.values()):
        group, sentence = figure.group, state(figure)
        assert group
        if more:
            others = join_first([each.figure.topic.mention for each in more], _MAX_NAMED)
            sentence += f" Also {verdict.word} on {others}."
        context = f"in {group.result.parent}" if group.parent_key else name_table(group.table)
        findings.append(ReportFinding(group.result.label, context, verdict, sentence))
    return findings
