"""The end of a retention period, for 100,000 responses to 60 questions and 6 background questions.

Run from the project's root: python -m benchmarks.retention
"""

from benchmarks import workbench  # isort: skip

import time

from analytics.retention.deleting import delete_responses
from analytics.retention.periods import shorten_retention
from analytics.survey_worker import finalize_surveys, update_survey
from benchmarks.groups import make_closed_survey

if __name__ == "__main__":
    survey = make_closed_survey(100_000, 44, 16, [12, 8, 6, 4, 3, 2], {"release": "rows"})
    update_survey(survey)
    shorten_retention(survey, workbench.OWNER, 0, confirmed=True)
    start = time.process_time()
    print(f"Tables and deletion: {workbench.time_once(delete_responses, survey.pk):.1f} s")
    print(f"Scrub: {workbench.time_once(finalize_surveys):.1f} s")
    print(f"CPU time of both: {time.process_time() - start:.1f} s")
    survey.refresh_from_db()
    assert survey.responses_deleted_at
