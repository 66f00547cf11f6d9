"""The examples of docs/attacks.md show what the page says."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from docs.examples import (
    adaptive_analyst,
    differencing,
    linking,
    outputs,
    padding,
    reconstruction,
)

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[3]
MANUAL = (ROOT / "docs" / "attacks.md").read_text()


def test_differencing_succeeds_on_exact_answers_and_fails_on_twocoins_outputs(capsys):
    outputs.print_scores(scores := differencing.run())
    exact, coins, owner, public, exact_counts, published_counts = scores.values()
    assert exact == exact_counts == 1
    assert coins == pytest.approx(0.75, abs=0.03)
    assert max(owner, public) < 0.58
    assert published_counts < 0.73
    assert capsys.readouterr().out in MANUAL


def test_reconstruction_succeeds_on_exact_answers_and_fails_on_twocoins_outputs(capsys):
    outputs.print_scores(scores := reconstruction.run())
    exact, coins, *twocoins = scores.values()
    assert exact > 0.95
    assert coins == pytest.approx(0.75, abs=0.03)
    assert max(twocoins) < 0.6
    assert capsys.readouterr().out in MANUAL


def test_padding_reads_exact_totals_and_guesses_three_noisy_answers_in_four(capsys):
    outputs.print_scores(scores := padding.run())
    exact, noisy, *moods = scores.values()
    assert exact == 1
    assert noisy == pytest.approx(0.75, abs=0.01)
    assert noisy < moods[0] < moods[1]
    assert capsys.readouterr().out in MANUAL


def test_an_adaptive_analyst_fools_a_plain_holdout_and_not_this_one(capsys):
    adaptive_analyst.print_biases(biases := adaptive_analyst.run())
    plain, reusable, _ = biases.values()
    assert plain > 3.5
    assert reusable < 1.96
    assert capsys.readouterr().out in MANUAL


def test_live_steps_and_rows_together_find_a_persons_reports_in_a_long_survey(capsys):
    outputs.print_scores(scores := linking.run())
    assert scores["3 private questions"] < 0.05
    assert scores["20 private questions"] == pytest.approx(0.5, abs=0.1)
    assert capsys.readouterr().out in MANUAL


def test_a_breakdown_with_little_noise_gives_a_lone_members_report_away_when_run_as_printed():
    env = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
    command = [sys.executable, "-m", "docs.examples.lone_member"]
    printed = subprocess.check_output(command, env=env, cwd=ROOT, text=True)
    *_, owner_at_3 = map(int, re.findall(r"(\d+)%", printed))
    assert 78 < owner_at_3 < 88
    assert printed in MANUAL
