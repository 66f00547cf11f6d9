"""What a worker takes for an analysis or a check on a million responses to 40 questions.

Run from the project's root: python -m benchmarks.analyses
"""

from benchmarks import workbench  # isort: skip

from statistics import median
from time import process_time

from analytics.analyses.requests import request_analysis
from analytics.analyses.worker import run_analysis
from analytics.holdouts.checks import request_check
from analytics.holdouts.findings import Finding
from analytics.holdouts.worker import run_check

RESPONSES = 1_000_000
QUESTIONS = 40


def make_survey(choices, **fields):
    return workbench.make_final_survey(QUESTIONS - len(choices), choices, RESPONSES, **fields)


def report(name, run, jobs):
    """From the stored tally to the stored result."""
    elapsed, processor = [], []
    for job in jobs:
        start = process_time()
        elapsed.append(workbench.time_once(run, job.pk))
        processor.append(process_time() - start)
        job.refresh_from_db()
        assert job.state == "done", job.error
    print(f"| {name} | {median(elapsed):.1f} s | {median(processor):.1f} s |", flush=True)


def time_analyses(name, survey, **spec):
    specs = [{**spec, "question": f"q{number}"} for number in range(3)]
    report(name, run_analysis, [request_analysis(survey, workbench.OWNER, s) for s in specs])


def time_checks(name, survey, **finding):
    findings = [Finding(f"q{number}", **finding) for number in range(3)]
    report(name, run_check, [request_check(survey, workbench.OWNER, f) for f in findings])


if __name__ == "__main__":
    usual = make_survey([8, 8, 8])
    time_analyses("Breakdown into 8 groups", usual, kind="breakdown", by=["b0"])
    time_analyses("Breakdown into 64 groups", usual, kind="breakdown", by=["b0", "b1"])
    time_analyses("Regression on 3 questions", usual, kind="regression", by=["b0", "b1", "b2"])
    pairs = request_analysis(usual, workbench.OWNER, {"kind": "associations"})
    report("Associations, 666 pairs", run_analysis, [pairs])
    widest = make_survey([50, 50])
    time_analyses("Breakdown into 2,500 groups", widest, kind="breakdown", by=["b0", "b1"])
    blanked = make_survey([5] * 12)
    time_analyses("Breakdown, nearly every row blanked", blanked, kind="breakdown", by=["b0"])
    held = make_survey([8, 8, 8], holdout=True)
    groups = {"choices": {"b0": "Choice 1"}, "reference_choices": {"b0": "Choice 0"}}
    time_checks("Check of a difference", held, **groups)
    time_checks("Check of an association", held, other_question="q9")
