"""Close a survey again with other responses, while its noisy counts stay as they were drawn."""

import numpy as np

from analytics.disclosure.closing import store_totals
from analytics.models import (
    Analysis,
    Check,
    Family,
    GroupEstimates,
    Result,
    StoredTables,
)
from analytics.models.holdout import Holdout
from analytics.results.groups import request_groups
from analytics.results.worker import store_results
from docs.examples.outputs import seed_gaussian_noise
from surveys.models.tally import Tally
from tests.helpers import run_jobs


class ReplayedNoise:
    """After `rewind`, it ignores the true counts, and gives its first draws again."""

    def __init__(self, monkeypatch):
        self.draw, self.draws, self.place = seed_gaussian_noise(np.random.default_rng(0)), [], 0
        monkeypatch.setattr("analytics.disclosure.noise.add_noise", self)

    def __call__(self, counts, sigma):
        if self.place == len(self.draws):
            self.draws.append((sigma, self.draw(counts, sigma)))
        drawn_sigma, noisy = self.draws[self.place]
        assert (drawn_sigma, len(noisy)) == (sigma, len(counts))
        self.place += 1
        return noisy

    def rewind(self):
        self.place = 0


def close_again(survey, responses, noise):
    """As if these had been the responses, with every analysis and check done again."""
    noise.rewind()
    Tally.objects.filter(survey=survey).update(
        patterns=responses.to_bytes(), patterns_deleted=False
    )
    for model in (Family, Holdout, StoredTables, GroupEstimates, Result):
        model.objects.filter(survey=survey).delete()
    store_results(survey, *store_totals(survey), closing=True)
    request_groups(survey)
    for model in (Analysis, Check):
        model.objects.filter(survey=survey).update(state="pending", started_at=None, result=None)
    run_jobs(lambda scale: -4 * scale)
