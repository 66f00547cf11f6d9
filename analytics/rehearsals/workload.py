"""Estimate a rehearsal's time, to decide whether it runs in a request, in a worker or not at all.

The figures are seconds on one slow core, and err on the long side. No clock is read, so the same
request always gets the same answer.
"""

from dataclasses import dataclass

from analytics.rehearsals.people import keep_routing
from analytics.rehearsals.scenario import Scenario, list_examples, list_special_questions
from analytics.results.groups import count_figures
from surveys.definition.policies import EveryRow
from surveys.errors import Refused
from surveys.models import Survey

MAX_SECONDS = 60
MAX_SECONDS_IN_REQUEST = 3
# This limits responses times columns. Counting holds a few copies, at a byte for each answer.
MAX_ANSWERS = 20_000_000
MAX_RUNS, _MIN_RUNS, _SECONDS_FOR_RUNS = 400, 5, 8
_SECONDS_FOR_REMEDY, _SECONDS_FOR_CHECKLIST = 3, 0.3
_OVERALL = EveryRow(1)  # Overall, every question has a figure for each choice.


@dataclass(frozen=True)
class Workload:
    """The seconds that it takes to simulate one survey's groups, all margins, and the report."""

    people: int
    run: float
    margins: float
    report: float

    @property
    def runs(self) -> int:
        """How many surveys to simulate. Large ones vary less, and so need fewer runs."""
        useful = min(MAX_RUNS, 40 + 120_000 // self.people)
        return max(_MIN_RUNS, min(useful, int(_SECONDS_FOR_RUNS / self.run)))

    @property
    def remedy_runs(self) -> int:
        """How many surveys to simulate for a remedy, or 0 if that would take too long."""
        return self._fit_runs(_SECONDS_FOR_REMEDY)

    @property
    def checklist_runs(self) -> int:
        """How many surveys to simulate for the checklist, or 0 if it would have to wait."""
        return self._fit_runs(_SECONDS_FOR_CHECKLIST)

    def _fit_runs(self, seconds: float) -> int:
        runs = min(self.runs, MAX_RUNS // 4, int(seconds / self.run))
        return runs if runs >= _MIN_RUNS and self.margins <= 4 * seconds else 0

    @property
    def seconds(self) -> float:
        return self.run * (self.runs + 2 * self.remedy_runs) + 3 * self.margins + self.report


def estimate_workload(draft: Survey, scenario: Scenario) -> Workload:
    background, outcomes = draft.get_questions().grouping, draft.get_questions().outcomes
    people, examples, policy = scenario.responses, list_examples(draft), draft.policy
    sizes = [size for by in background for size in scenario.list_sizes(by, background)]
    kept = [size for size in sizes if size >= draft.min_group / 2]
    groups = len(kept) + len(background)
    interval = 1e-3 + 1e-5 * people**0.5
    figures = count_figures(outcomes, policy, groups) + count_figures(outcomes, _OVERALL, 1)
    routing = keep_routing(draft.get_questions()).width
    return Workload(
        people=people,
        run=5e-4 + 1e-5 * len(sizes) + people * (1e-6 + 2e-7 * routing),
        margins=16 * interval * (len(kept) + 1) * len(examples),
        report=1e-7 * people * draft.get_layout().width * (1 + len(background) / 2)
        + interval * (figures / 2 + 16 * len(list_special_questions(draft)))
        + 3e-4 * groups * sum(bool(question.score) for question in outcomes)
        + 1e-3 * groups * sum(question.private for question in outcomes),
    )


def check_workload(draft: Survey, scenario: Scenario) -> Workload:
    """Refuse a rehearsal that would be too large or too slow."""
    if scenario.responses * (width := draft.get_layout().width) > MAX_ANSWERS:
        raise Refused(
            "too_large",
            f"A rehearsal holds at most {MAX_ANSWERS:,} answers, which for this survey is "
            f"{MAX_ANSWERS // width:,} responses.",
            400,
        )
    workload = estimate_workload(draft, scenario)
    if workload.seconds > MAX_SECONDS:
        raise Refused(
            "too_large",
            f"This rehearsal could take over {MAX_SECONDS} seconds, which is the limit. Try fewer "
            "responses, or a copy of the survey with fewer questions or background choices.",
            400,
        )
    return workload
