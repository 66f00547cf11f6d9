"""The few things that stand out or have changed, in sentences."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from analytics.presentation.wording import format_percent, format_range
from analytics.reports.internal.cover import place_group
from analytics.reports.internal.readings import read_figure
from analytics.reports.internal.source import ReportGroup, ReportSource
from analytics.reports.internal.topics import FAVOURABLE, Measure, ScoreTopic, Topic
from analytics.reports.internal.verdicts import BETTER, ReportVerdict, judge
from surveys.common.lists import join_first

_MAX_NAMED = 2


@dataclass(frozen=True)
class ReportFinding:
    """`context` places its subject. Without a `verdict`, a `caveat` says why it is listed."""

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


@dataclass(frozen=True)
class Signal:
    """A clear gap or change in one group, or with no group in everyone."""

    group: ReportGroup | None
    topic: Topic
    verdict: ReportVerdict

    @property
    def is_detail(self) -> bool:
        """Whether it is about just one question of a score."""
        return isinstance(self.topic, Measure) and bool(self.topic.question.score)


def list_gaps(source: ReportSource, groups: Iterable[ReportGroup]) -> list[Signal]:
    """Private topics first, then scores, and otherwise the clearest first."""
    named = {group.key: group for group in groups if not group.result.other}
    signals = [
        Signal(named[key], topic, judge(standout.higher, topic.direction))
        for (key, about), standout in source.standouts.items()
        if key in named and (topic := source.topics.get(about))
    ]
    signals.sort(key=lambda each: (not each.topic.private, not isinstance(each.topic, ScoreTopic)))
    return _drop_repeats(signals)


def list_changes(source: ReportSource, groups: Iterable[ReportGroup | None]) -> list[Signal]:
    """The largest first, but single questions after their scores."""
    found = [
        (Signal(group, topic, judge(change.estimate > 0, topic.direction)), abs(change.estimate))
        for group in (groups if source.earlier_wave else ())
        for topic in source.topics.values()
        if (change := source.find_change(topic, group)) and change.clear
    ]
    found.sort(key=lambda pair: (pair[0].is_detail, -pair[1]))
    return _drop_repeats([signal for signal, _ in found])


def state_standouts(source: ReportSource) -> list[ReportFinding]:
    def state(topic: Topic, group: ReportGroup | None) -> str:
        assert group
        standout = source.standouts[group.key, topic.key]
        rest = format_percent(standout.rest_estimate, 0)
        if topic.private:
            rest = format_range(standout.rest_interval)
        return f"{state_figure(source, topic, group)}, against {rest} for everyone else."

    # Good news on one question of a score is for the group's own page.
    signals = [
        each
        for each in list_gaps(source, source.all_groups)
        if not (each.is_detail and each.verdict == BETTER)
    ]
    return _bundle(signals, state)


def state_changes(source: ReportSource) -> list[ReportFinding]:
    """Two of everyone's lead. The chart shows the others, so they must not crowd out groups."""
    overall = list_changes(source, [None])
    everyone = [
        ReportFinding("Everyone", "", each.verdict, state_change(source, each.topic, None))
        for each in overall
    ]
    leading = min(sum(not each.is_detail for each in overall), 2)
    signals = list_changes(source, (group for group in source.all_groups if group.has_page))
    groups = _bundle(signals, lambda topic, group: state_change(source, topic, group))
    return [*everyone[:leading], *groups, *everyone[leading:]]


def state_figure(source: ReportSource, topic: Topic, group: ReportGroup) -> str:
    interval = format_range(topic.pick(group.result).interval or (0, 1))
    if topic.private:
        return topic.state(interval)
    reading = read_figure(source, topic, group)
    # Without "only", a small share of "Never" for a bad thing reads like good news.
    only = topic.direction > 0 and reading.tone != BETTER.tone and (reading.estimate or 0) < 0.5
    sentence = topic.state(f"{'only ' * only}{reading.text} ({interval})")
    return sentence if isinstance(topic, ScoreTopic) else sentence[0].upper() + sentence[1:]


def state_change(source: ReportSource, topic: Topic, group: ReportGroup | None) -> str:
    change = source.find_change(topic, group)
    assert change
    rose = change.estimate > 0
    least, most = sorted(100 * end * (1 if rose else -1) for end in change.interval)
    unit = " favourable" if topic.name == FAVOURABLE else ""
    now = "" if topic.private else f", to {read_figure(source, topic, group).text}{unit}"
    return (
        f"{topic.subject} {'rose' if rose else 'fell'} by {abs(100 * change.estimate):.0f} points "
        f"({max(least, 0):.0f} to {most:.0f}){now}."
    )


def _drop_repeats(signals: Sequence[Signal]) -> list[Signal]:
    """A question says nothing new beside its score, nor a team beside its department."""
    said = {(each.group and each.group.key, each.topic.key, each.verdict) for each in signals}

    def is_repeat(signal: Signal) -> bool:
        group, topic = signal.group, signal.topic
        places = [group.key, group.parent_key or group.key] if group else [None]
        topics = [topic.key, (None, None, topic.question.score)]
        wider = {(place, about, signal.verdict) for place in places for about in topics}
        return len(wider & said) > 1

    return [signal for signal in signals if not is_repeat(signal)]


def _bundle(
    signals: Iterable[Signal], state: Callable[[Topic, ReportGroup | None], str]
) -> list[ReportFinding]:
    """One finding for all that is better in a group, and one for all that is worse.

    A private topic is too serious to be merely mentioned. Of a question's choices, one is enough.
    """
    bundles: dict[object, dict[str, Signal]] = {}
    for each in signals:
        assert each.group
        topic = each.topic
        alone = topic.mention if topic.private else None
        choice = isinstance(topic, Measure) and topic.choice is not None
        key = (each.group.key, topic.mention) if choice else (each.group.key, each.verdict, alone)
        bundles.setdefault(key, {}).setdefault(topic.mention, each)
    findings = []
    for first, *more in (bundle.values() for bundle in bundles.values()):
        assert first.group
        sentence = state(first.topic, first.group)
        if more:
            others = join_first([each.topic.mention for each in more], _MAX_NAMED)
            sentence += f" Also {first.verdict.word} on {others}."
        label, context = first.group.result.label, place_group(first.group)
        findings.append(ReportFinding(label, context, first.verdict, sentence))
    return findings
