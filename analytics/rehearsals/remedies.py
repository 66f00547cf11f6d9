"""Changes that would help a draft. Each is rehearsed too, and offered only if it gains."""

from collections.abc import Iterator
from dataclasses import replace

from analytics.presentation.wording import format_percent
from analytics.rehearsals.figures import Outlook, Precision, Remedy
from analytics.rehearsals.outlook import forecast_outlook
from analytics.rehearsals.places import Place
from analytics.rehearsals.scenario import Scenario, change_draft, list_examples
from analytics.rehearsals.sentences import LITTLE_HIDDEN, format_gap, format_margin, name_group
from analytics.rehearsals.workload import estimate_workload
from surveys.common.lists import join_first
from surveys.definition.mechanisms import DESIGNS, Design
from surveys.definition.questions import DIRECT, Question
from surveys.models import Survey

# If the margin is no wider than this, no remedy that costs privacy is offered.
_FINE_MARGIN = 0.1
# Choices are merged until each has this many responses, and three times the smallest group.
_MERGED_SIZE = 30
_DESIGN_TITLES = {"die": "Use a die", "three-coin": "Use three coins"}


def list_remedies(everyone: Place, outlook: Outlook) -> list[Remedy]:
    """List the remedies, first those that cost no privacy."""
    if everyone.scenario.responses < everyone.draft.min_group:
        return []
    merging = _offer_merging(everyone.draft, everyone.scenario, outlook)
    return [*merging, *_offer_less_cover(everyone, outlook)]


def _compare_hidden(before: Outlook, after: Outlook) -> str:
    """If less is hidden in all, name each table that gains or loses. Otherwise say nothing."""
    if sum(t.hidden for t in before.tables) - sum(t.hidden for t in after.tables) < LITTLE_HIDDEN:
        return ""
    pairs = sorted(
        zip(before.tables, after.tables, strict=True), key=lambda p: p[1].hidden - p[0].hidden
    )
    parts = [
        f"“{old.text}” for {format_percent(new.hidden, 0)} instead of "
        f"{format_percent(old.hidden, 0)}"
        for old, new in pairs
        if abs(old.hidden - new.hidden) >= LITTLE_HIDDEN / 2
    ]
    return f"In all, less is then hidden: {join_first(parts)}." if parts else ""


def _offer_merging(draft: Survey, scenario: Scenario, before: Outlook) -> Iterator[Remedy]:
    least = max(_MERGED_SIZE, 3 * draft.min_group)
    # Departments and their teams are an organization's own structure, so they stay as they are.
    nested = {key for q in draft.get_questions() if q.within for key in (q.key, q.within)}
    # A question that a condition reads must keep its choices too.
    kept = nested.union(*(question.condition.keys for question in draft.get_questions()))
    free = [by for by in draft.get_questions().background if by.key not in kept]
    plans = {by.key: _merge_neighbours(by, scenario, least) for by in free}
    merged = [(key, part) for key, parts in plans.items() for part in parts if len(part) > 1]
    if not merged:
        return
    # A merged choice goes by its first label.
    questions = [
        replace(q, choices=tuple(part[0] for part in plans[q.key])) if q in free else q
        for q in draft.get_questions()
    ]
    groups = {
        by.key: {
            part[0]: sum(_count_asked(by, scenario, c) for c in part) for part in plans[by.key]
        }
        for by in free
    }
    changed = change_draft(draft, questions=[question.to_json() for question in questions])
    scenario = replace(scenario, groups={**scenario.groups, **groups})
    if not (runs := estimate_workload(changed, scenario).remedy_runs):
        return
    after = forecast_outlook(Place.simulate(changed, scenario, runs))
    gains = []
    for key, part in merged:
        old = min((before.find_group(key, c) for c in part), key=lambda g: g.responses)
        new = after.find_group(key, part[0])
        if new.shown >= 0.5 and new.precision:
            shown = old.precision if old.shown >= 0.5 else None
            alone = f"has {format_margin(shown.margin)}" if shown else "is usually hidden"
            gains.append(
                f"As one choice, {join_first([f'“{choice}”' for choice in part])} have a margin of "
                f"{format_margin(new.precision.margin)}, where “{old.label}” alone {alone}."
            )
    if gains:
        yield Remedy(
            "merge",
            "Merge small choices",
            " ".join([*gains[:3], _compare_hidden(before, after)]).strip(),
            "None: a larger group is better cover. You can no longer tell those choices apart.",
            {},
        )


def _count_asked(by: Question, scenario: Scenario, choice: str) -> int:
    """Return a choice's headcount. Without one, all choices get the same, very large number."""
    return scenario.groups[by.key][choice] if by.key in scenario.groups else 1_000_000


def _merge_neighbours(by: Question, scenario: Scenario, least: int) -> list[list[str]]:
    """Merge only neighbours, since choices are often in order. Drop those that nobody is in."""
    sizes = dict(zip(by.choices, scenario.list_sizes(by, [by]), strict=True))
    parts = [[choice] for choice in by.choices if sizes[choice]]
    while len(parts) > 2:
        totals = [sum(sizes[choice] for choice in part) for part in parts]
        if min(totals) >= least:
            break
        place = totals.index(min(totals))
        if place == len(parts) - 1 or (place and totals[place - 1] < totals[place + 1]):
            place -= 1
        parts[place : place + 2] = [parts[place] + parts[place + 1]]
    return parts


def _offer_less_cover(everyone: Place, outlook: Outlook) -> Iterator[Remedy]:
    """Offer other coins, or none. Coins decide no group's size, so nothing is simulated again."""
    draft, middle = everyone.draft, outlook.find_middle_group()
    now = middle[1].private if middle else outlook.private
    if not now or now.margin <= _FINE_MARGIN:
        return
    question = list_examples(draft)[0]
    place = everyone.select(*middle) if middle else everyone

    def compare(asked: Question) -> str:
        questions = [asked if each.key == asked.key else each for each in draft.get_questions()]
        changed = change_draft(draft, questions=[each.to_json() for each in questions])
        then = replace(place, draft=changed).measure(asked, everyone.scenario.share) or now
        return _compare_precision(name_group(*middle) if middle else "everyone", now, then)

    thrown = question.mechanism is question.coins
    plain = replace(question, method=None, items=(), type="") if not thrown else question
    for name, coins in DESIGNS.items():
        if thrown and coins.truthful > question.coins.truthful:
            gain = compare(replace(question, coins=coins))
            cost = _state_cost_of_design(draft, question, coins)
            yield Remedy(name, _DESIGN_TITLES[name], gain, cost, {"design": name})
    yield Remedy(
        "direct",
        "Ask directly what needs no cover",
        compare(replace(plain, kind=DIRECT, required=False)),
        f"That question's {'coins' if thrown else 'cover'}. Whoever runs the server can read each "
        "answer, and people who fear that may skip it or lie.",
        {},
    )


def _compare_precision(who: str, now: Precision, then: Precision) -> str:
    text = f"For {who}, the margin is {format_margin(then.margin)}"
    text += f" instead of {format_margin(now.margin)}."
    if then.gap:
        before = f"instead of {format_gap(now.gap)}" if now.gap else "where now none is"
        text += f" A gap of {format_gap(then.gap)} is usually found, {before}."
    return text


def _state_cost_of_design(draft: Survey, question: Question, coins: Design) -> str:
    now, then = question.design.odds_ratio, replace(question, coins=coins).design.odds_ratio
    thrown = draft.get_questions().with_coins
    longest = max(thrown, key=lambda each: each.design.odds_ratio)
    text = (
        f"One answer can shift the odds by {then:g} to 1 instead of {now:g} to 1, so a suspicion "
        f"of 10% can become {then / (then + 9):.0%} instead of {now / (now + 9):.0%}."
    )
    if (most := longest.design.odds_ratio) > now:
        raised = replace(longest, coins=coins).design.odds_ratio
        text += (
            f" With your longest list of choices, it is {raised:g} to 1 instead of {most:g} to 1."
        )
    return text
