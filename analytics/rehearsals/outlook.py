"""From the sizes of a draft's groups to their margins, and the gaps that they could show."""

from dataclasses import replace

from analytics.rehearsals.figures import (
    GroupOutlook,
    Outlook,
    Precision,
    QuestionOutlook,
    TableOutlook,
)
from analytics.rehearsals.group_sizes import GroupSizes
from analytics.rehearsals.precision import (
    count_tests,
    expect_counts,
    expect_interval,
    expect_list_interval,
    find_list_gap,
    find_visible_gap,
)
from analytics.rehearsals.scenario import (
    Scenario,
    assume_share,
    choose_outcome,
    list_examples,
    list_special_questions,
)
from analytics.rehearsals.scores import Place, forecast_problem, forecast_scores
from surveys.definition.mechanisms import ItemList
from surveys.definition.questions import DIRECT, PRIVATE, Question
from surveys.models import Survey


def forecast_outlook(draft: Survey, scenario: Scenario, sizes: GroupSizes) -> Outlook:
    examples = {DIRECT if q.direct else PRIVATE: q for q in list_examples(draft)}
    shares = {kind: assume_share(question, draft, scenario) for kind, question in examples.items()}

    def measure(kind: str, by: Question | None = None, label: str = "") -> Precision | None:
        if kind not in examples:
            return None
        return measure_precision(draft, scenario, sizes, examples[kind], shares[kind], by, label)

    def forecast_table(by: Question) -> TableOutlook:
        groups, asked = [], sizes.reach.find_share(by)
        for label, responses in zip(
            by.choices, scenario.list_sizes(by, draft.get_questions()), strict=True
        ):
            size = sizes.groups[by.key, label]
            kinds = measure(PRIVATE, by, label), measure(DIRECT, by, label)
            groups.append(
                GroupOutlook(label, asked * responses, size.shown, size.n or None, *kinds)
            )
        return TableOutlook(by.key, by.text, sizes.hidden[by.key], groups)

    grouping = sorted(draft.get_questions().grouping, key=lambda by: not by.background)
    tables = [forecast_table(by) for by in grouping]
    outlook = Outlook(sizes.runs, measure(PRIVATE), measure(DIRECT), tables)
    everyone, middle = Place(draft, scenario, sizes), outlook.find_middle_group()
    # The first background question is usually the department.
    department = (tables and outlook.find_middle_group(tables[0].by)) or middle
    return replace(
        outlook,
        scores=forecast_scores(everyone, Place.of(everyone, *middle) if middle else None),
        problem=forecast_problem(Place.of(everyone, *department)) if department else None,
    )


def forecast_questions(
    draft: Survey, scenario: Scenario, sizes: GroupSizes, outlook: Outlook
) -> list[QuestionOutlook]:
    middle = outlook.find_middle_group()
    group = middle and (draft.get_question(middle[0].by), middle[1].label)

    def forecast(question: Question) -> QuestionOutlook:
        given = draft, scenario, sizes, question, assume_share(question, draft, scenario)
        return QuestionOutlook(
            question.key,
            question.text,
            question.mechanism.noun,
            sizes.reach.expect_people(question, scenario.responses),
            measure_precision(*given),
            measure_precision(*given, *group) if group else None,
        )

    return [forecast(question) for question in list_special_questions(draft)]


def measure_precision(
    draft: Survey,
    scenario: Scenario,
    sizes: GroupSizes,
    question: Question,
    share: float,
    by: Question | None = None,
    label: str = "",
) -> Precision | None:
    """For one group of the table `by`, or for everyone. None if it would be too small to show."""
    if not (counts := expect_counts(draft, scenario, sizes, question, by, label)):
        return None
    tests = count_tests(draft.get_questions(), question.kind, sizes)
    if question.is_list:
        return _measure_list(share, [count.n for count in counts], len(question.items), tests)
    own, design = counts[0], choose_outcome(question).design
    low, high = expect_interval(share, own, design)
    plain_low, plain_high = expect_interval(
        share, own._replace(yes_variance=0, no_variance=0), design
    )
    gap = find_visible_gap(share, own, counts[1], design, tests) if len(counts) > 1 else None
    margin = (high - low) / 2
    return Precision(margin, [low, high], gap, max(margin - (plain_high - plain_low) / 2, 0))


def _measure_list(share: float, sizes: list[float], items: int, tests: int) -> Precision:
    """`sizes` has a group's answers or everyone's, then those of any people outside it."""
    low, high = expect_list_interval(share, sizes[0], design := ItemList(items))
    gap = find_list_gap(share, sizes[0], sizes[1], design, tests) if len(sizes) > 1 else None
    return Precision((high - low) / 2, [low, high], gap)
