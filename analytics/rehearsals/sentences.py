"""An outlook in words, for people who know no statistics."""

import math
from collections.abc import Iterator

from analytics.presentation.wording import format_chance, format_percent, format_range
from analytics.rehearsals.figures import (
    GroupOutlook,
    Outlook,
    Precision,
    ProblemOutlook,
    RehearsalVerdict,
    TableOutlook,
)
from analytics.rehearsals.scenario import Scenario, choose_outcome, list_examples
from surveys.common.lists import join_first
from surveys.definition.mechanisms.base import format_epsilon
from surveys.definition.outcomes import name_yes
from surveys.definition.questions import DIRECT, PRIVATE
from surveys.models import Survey

# These are the hidden shares of a question's answers that are worth a sentence, and a warning.
LITTLE_HIDDEN, MUCH_HIDDEN = 0.05, 0.2
# Groups seldom differ by more, so a survey that needs such a gap will find nothing.
LARGE_GAP = 0.5


def format_margin(margin: float) -> str:
    return f"±{100 * margin:.{0 if margin >= 0.02 else 1}f} points"


def format_gap(gap: float) -> str:
    return "1 point" if round(100 * gap) == 1 else f"{100 * gap:.0f} points"


def name_group(table: TableOutlook, group: GroupOutlook) -> str:
    return f"“{group.label}” under “{table.text}”"


def state_verdict(draft: Survey, scenario: Scenario, outlook: Outlook) -> RehearsalVerdict:
    if scenario.responses < draft.min_group:
        cause = (
            f"You expect {scenario.responses:,} to answer, and nothing is ever shown for fewer "
            f"than the smallest group, {draft.min_group:,}."
        )
        return RehearsalVerdict("You would see no results.", [cause], True)
    sentences = [
        *_state_overall(draft, scenario, outlook),
        *_state_middle_group(scenario, outlook),
        *_state_scores(outlook),
        *_state_hidden(outlook),
        *_state_largest_loss(outlook),
    ]
    if outlook.tables and draft.holdout:
        sentences.append("Until you end the holdout, groups have only half of these responses.")
    if not outlook.tables:
        return RehearsalVerdict(
            "No background question, so no groups to compare.", sentences, False
        )
    if faults := list(_list_faults(draft, outlook)):
        return RehearsalVerdict(f"{', and '.join(faults).capitalize()}.", sentences, True)
    return RehearsalVerdict("Groups can be compared, but small gaps go unseen.", sentences, False)


def _list_faults(draft: Survey, outlook: Outlook) -> Iterator[str]:
    if not (middle := outlook.find_middle_group()):
        yield "you would learn next to nothing about groups"
        return
    kind = PRIVATE if middle[1].private else DIRECT
    precisions = [middle[1].precision, *(s.middle_group for s in outlook.scores if s.kind == kind)]
    if not any(_can_find_gaps(precision) for precision in precisions if precision):
        # Coins get the blame only if asking directly is not known to fail too.
        direct = middle[1].direct
        cause = ""
        if middle[1].private and (not direct or _can_find_gaps(direct)):
            example = list_examples(draft)[0]
            cause = f"with {example.mechanism.noun if example.has_own_method else 'coins'}, "
        yield f"{cause}most groups are too small to show any but a huge gap"
    if max(table.hidden for table in outlook.tables) >= MUCH_HIDDEN:
        yield "many background answers would be hidden"


def _can_find_gaps(precision: Precision) -> bool:
    return (precision.gap or 1) <= LARGE_GAP


def _state_overall(draft: Survey, scenario: Scenario, outlook: Outlook) -> Iterator[str]:
    if not (examples := list_examples(draft)):
        yield "This survey asks only for numbers, whose margins the planner gives."
    elif outlook.precision:
        yes = name_yes(choose_outcome(examples[0]).yes if examples[0].choices else ())
        yield (
            f"If {scenario.responses:,} answer, and {100 * scenario.share:g}% would truthfully "
            f"{f'choose {yes} for' if yes else 'say yes to'} “{examples[0].text}”, everyone's "
            f"figure has a margin of {format_margin(outlook.precision.margin)}."
        )
    else:
        cause = "With its condition" if examples[0].condition else "After skips"
        yield f"{cause}, fewer than {draft.min_group:,} would answer, so little is shown."


def _state_middle_group(scenario: Scenario, outlook: Outlook) -> Iterator[str]:
    if not ((middle := outlook.find_middle_group()) and (precision := middle[1].precision)):
        if outlook.tables and outlook.precision:
            yield "Most likely, no group would have figures of its own."
        return
    yield (
        f"A middle-sized group, such as {name_group(*middle)}, has a margin of "
        f"{format_margin(precision.margin)}. {_state_gap(precision, scenario.share)}"
    )
    if middle[1].private and (direct := middle[1].direct):
        found = "even a huge gap could go unseen"
        if direct.gap:
            found = f"a gap of {format_gap(direct.gap)} would usually be found"
        margin = format_margin(direct.margin)
        yield f"On a direct question, the same group has {margin}, and {found}."
    if (added := (middle[1].direct or precision).from_noise) >= 0.005:
        yield f"Of that margin, the noise that covers each answer makes up {format_gap(added)}."


def _state_scores(outlook: Outlook) -> Iterator[str]:
    """Describe the first private score, or else the first of any kind."""
    score = min(outlook.scores, key=lambda each: each.kind != PRIVATE, default=None)
    if score and (precision := score.middle_group or score.everyone):
        who = "that group has" if score.middle_group else "everyone's figure has"
        text = f"On the score “{score.name}”, {who} {format_margin(precision.margin)}"
        if precision.gap:
            text += f", and a gap of {format_gap(precision.gap)} is usually found"
        yield f"{text}."


def state_problem(draft: Survey, problem: ProblemOutlook) -> list[str]:
    """Say what a score of several private questions gains over one, and what it costs."""
    one, several = problem.one, problem.several
    assumed = ""
    if draft.get_questions().rests_on_secrets:
        assumed = " With unrelated questions, that holds only if nobody knows their answers."
    score = f"your score “{problem.score}”" if problem.score else "a score"
    return [
        f"Suppose that {problem.share:.0%} of “{problem.group}” have a problem, against "
        f"{problem.usual:.0%} elsewhere. If you look at that group alone, one private question "
        f"finds this in {_format_chance(one.unadjusted)} of surveys, and {score} of "
        f"{several.questions} such questions in {_format_chance(several.unadjusted)}. The report "
        f"allows for looking at every group, and marks it in {_format_chance(one.marked)} and "
        f"{_format_chance(several.marked)}.",
        f"The cost is privacy, because ε adds up: {format_epsilon(several.epsilon)} instead of "
        f"{format_epsilon(one.epsilon)}. Together, a person's {several.questions} answers can "
        f"shift the odds that they have the problem by {_format_odds(several.epsilon)} to 1, "
        f"where one answer shifts them by {_format_odds(one.epsilon)} to 1.{assumed}",
    ]


def _format_chance(chance: float) -> str:
    return "under 1%" if chance < 0.01 else format_chance(chance)


def _format_odds(epsilon: float) -> str:
    return f"{math.ceil(round(math.exp(epsilon), 6)):,}" if epsilon < 13.8 else "a million or more"


def _state_gap(precision: Precision, share: float) -> str:
    if precision.gap is None:
        return "However much it differed from everyone else, that could well go unseen."
    own = share + precision.gap * (1 if share <= 0.5 else -1)
    return (
        f"To be found in 4 surveys of 5, it would have to be at {format_percent(own, 0)}, against "
        f"{100 * share:g}% elsewhere."
    )


def _state_hidden(outlook: Outlook) -> Iterator[str]:
    tables = sorted(outlook.tables, key=lambda table: -table.hidden)
    parts = [
        f"“{table.text}” for {format_percent(table.hidden, 0)}"
        for table in tables
        if table.hidden >= LITTLE_HIDDEN
    ]
    if parts:
        parts[0] += " of people"
        yield f"To protect small groups, expect these answers to be hidden: {join_first(parts)}."
    elif tables:
        yield f"Under {LITTLE_HIDDEN:.0%} of the answers to any background question are hidden."


def _state_largest_loss(outlook: Outlook) -> Iterator[str]:
    """Name the group that is most often hidden, since a small mean would not show its loss."""
    lost = [(t, g) for t in outlook.tables for g in t.groups if g.responses and g.shown < 0.8]
    if lost and outlook.list_shown():
        table, group = max(lost, key=lambda pair: pair[1].responses * (1 - pair[1].shown))
        often = f"in about {10 * (1 - group.shown):.0f} surveys of 10"
        yield (
            f"All of {name_group(table, group)} would go into “Other or not stated” "
            f"{often if group.shown > 0.05 else 'nearly every time'}."
        )


def describe_table(table: TableOutlook, share: float) -> list[str]:
    """Describe a table's largest and smallest groups, and the answers that it hides."""
    groups = sorted((g for g in table.groups if g.responses), key=lambda g: -g.responses)
    shown = [(g, precision) for g in groups if g.shown >= 0.5 and (precision := g.precision)]
    alike = len(groups) > 1 and groups[0].responses == groups[-1].responses
    lead = "A group such as " if alike else ""
    sentences = [
        f"{lead}“{group.label}” has about {group.responses:,.0f} responses "
        f"and a margin of {format_margin(precision.margin)}: a true {100 * share:g}% would read "
        f"like “{format_range(precision.interval)}”. {_state_gap(precision, share)}"
        for group, precision in shown[:1] + ([] if alike else shown[1:][-1:])
    ]
    for least, most, often in ((0, 0.5, "usually"), (0.5, 0.9, "sometimes")):
        if lost := [f"“{group.label}”" for group in groups if least <= group.shown < most]:
            sentences.append(f"{join_first(lost)} would {often} go into “Other or not stated”.")
    if table.hidden >= 0.005:
        hidden = format_percent(table.hidden, 0)
        sentences.append(f"On average, this answer is hidden for {hidden} of people.")
    return sentences
