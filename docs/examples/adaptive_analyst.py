"""An analyst searches pure noise for a finding, and tunes it against a holdout.

Run from the project's root: python -m docs.examples.adaptive_analyst
"""

import math
from functools import partial

import numpy as np

from analytics.stats.rates import to_rate
from analytics.stats.thresholdout import BUDGET, check_finding, frame_difference, frame_share
from surveys.definition.mechanisms import TWO_COIN


class PlainHoldout:
    budget = math.inf

    def ask(self, finding):
        return finding.holdout


class ReusableHoldout:
    def __init__(self, random, budget=BUDGET):
        self.random, self.budget, self.threshold = random, budget, None

    def ask(self, finding):
        check, self.threshold = check_finding(
            finding, self.threshold, partial(self.random.laplace, 0)
        )
        self.budget -= not check.agrees
        return check.estimate


def run_adaptive_analyst(random, holdout, design, n=1000, attributes=300):
    """How many standard errors from 0 an analyst pushes a difference that is pure noise.

    They split each half's `n` respondents by many attributes, keep each split that the holdout
    seems to confirm, and save their last unit of budget for one split that combines those.
    """
    reports = random.random((2, n)) < to_rate(0.5, design)

    def frame(members):
        exploration, held = zip((reports & members).sum(axis=1), members.sum(axis=1), strict=True)
        return frame_share(exploration, held, design)

    score = random.uniform(-0.5, 0.5, (2, n))
    for side in random.choice([-1, 1], (attributes, 2, n)):
        finding = frame_difference(frame(side > 0), frame(side < 0))
        direction = np.sign(finding.exploration)
        worth_asking = abs(finding.exploration) > finding.standard_error and holdout.budget > 1
        if worth_asking and direction * holdout.ask(finding) > finding.standard_error:
            score += direction * side
    last = frame_difference(frame(score > 0), frame(score < 0))
    return holdout.ask(last) / last.standard_error


def run(analysts=100):
    """The mean bias of the final figure, in standard errors. An honest figure has none."""
    random = np.random.default_rng(0)
    holdouts = {
        "A plain holdout": PlainHoldout,
        "Twocoin's holdout": lambda: ReusableHoldout(random),
        "Twocoin's holdout, if it had no budget": lambda: ReusableHoldout(random, math.inf),
    }
    return {
        name: np.mean([run_adaptive_analyst(random, start(), TWO_COIN) for _ in range(analysts)])
        for name, start in holdouts.items()
    }


def print_biases(biases):
    for name, bias in biases.items():
        print(f"{bias:.1f} standard errors  {name}")


if __name__ == "__main__":
    print_biases(run())
