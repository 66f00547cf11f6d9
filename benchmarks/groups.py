"""Closing a large survey, and working out its report. It has OpenDP's real noise.

Run from the project's root: python -m benchmarks.groups
"""

from benchmarks import workbench  # isort: skip

from concurrent.futures import ThreadPoolExecutor
from statistics import median

import numpy as np
from django.test import Client, override_settings
from django.urls import reverse

from analytics.results.groups import count_figures, read_groups, request_groups
from analytics.results.worker import run_group_estimates
from analytics.survey_worker import count_survey, finalize_surveys
from surveys.authoring.editing import create_survey
from surveys.authoring.lifecycle import close_survey, open_survey
from surveys.ballot_box.patterns import Patterns
from surveys.definition.answer_types import SKIP
from surveys.models.tally import Tally

TOTALS, EVERY_ROW = {"release": "tables"}, {"min_group": 1}
# Responses, direct and private scales of five points, each background's choices, and the policy.
SMALL = 300, 10, 2, [7], TOTALS
WIDEST = 1500, 194, 0, [50] * 6, TOTALS
PAGES = {
    "noisy": (1500, 194, 0, [39, 39, 39, 39, 40, 40], TOTALS),
    "exact": (1500, 194, 0, [7] * 6, EVERY_ROW),
    "many responses": (100_000, 44, 16, [12, 8, 6, 4, 3, 2], TOTALS),
}


def make_closed_survey(responses, direct, private, choices, policy):
    """One person in twenty skips each question. Nothing is counted or drawn yet."""
    shapes = [("direct", 5)] * direct + [("private", 5)] * private
    questions = [
        {"text": "Which?", "kind": kind, "required": False, "choices": [*map(str, range(size))]}
        | ({} if kind == "background" else {"type": "scale"})
        for kind, size in (*shapes, *(("background", size) for size in choices))
    ]
    survey = create_survey(
        workbench.OWNER, {"title": "Benchmark", "questions": questions, **policy}
    )
    open_survey(survey, workbench.OWNER)
    random, shape = np.random.default_rng(0), (responses, len(questions))
    codes = random.integers([len(q["choices"]) for q in questions], size=shape, dtype=np.uint8)
    codes[random.integers(20, size=shape, dtype=np.uint8) == 0] = SKIP
    patterns = Patterns.from_rows(codes, np.ones(responses, np.int64))
    Tally.objects.filter(survey=survey).update(counted=responses, patterns=patterns.to_bytes())
    close_survey(survey, workbench.OWNER)
    return survey


def close(survey):
    while not survey.final:
        count_survey(survey)
        finalize_surveys()
        survey.refresh_from_db()


@override_settings(ALLOWED_HOSTS=["*"])
def time_page(route, *args):
    workbench.OWNER.is_staff = True
    workbench.OWNER.save()
    (client := Client()).force_login(workbench.OWNER)

    def fetch():
        assert client.get(reverse(route, args=args)).status_code == 200

    return median(workbench.time_once(fetch) for _ in range(3))


if __name__ == "__main__":
    first, small, widest = (make_closed_survey(*case) for case in (SMALL, SMALL, WIDEST))
    close(first)  # This loads OpenDP and SciPy, as a worker that has closed a survey has.
    with ThreadPoolExecutor(2) as threads:  # As many as a worker has for closing.
        times = [threads.submit(workbench.time_once, close, each) for each in (widest, small)]
        print(
            "Closing the widest survey: {:.1f} s; a small one beside it: {:.1f} s".format(
                *(each.result() for each in times)
            )
        )
    for name, case in PAGES.items():
        survey = make_closed_survey(*case)
        closing = workbench.time_once(close, survey)
        estimating = workbench.time_once(run_group_estimates, request_groups(survey).pk)
        groups = sum(len(table.groups) for table in read_groups(survey).tables)
        by = survey.get_questions().background[0].key
        print(
            f"{name}, {count_figures(survey.get_questions(), survey.policy, groups):,} figures: "
            f"closing {closing:.1f} s, estimating {estimating:.1f} s, "
            f"report {time_page('survey:groups', survey.pk):.1f} s, "
            f"a group's page {time_page('survey:group', survey.pk, by, 0):.1f} s"
        )
        close(earlier := make_closed_survey(*case))
        run_group_estimates(request_groups(earlier).pk)
        survey.previous_wave, survey.wave = earlier, 2
        survey.save(update_fields=["previous_wave", "wave"])
        print(f"  The report with an earlier wave: {time_page('survey:groups', survey.pk):.1f} s")
    print(f"Peak memory: {workbench.read_peak_megabytes():.0f} MB")
