"""Likelihood-ratio tests."""

from scipy.special import chdtrc

from analytics.stats.results import FamilyTest

# With fewer reports than this expected in some cell, the chi-squared distribution is a rough guide.
FEW_REPORTS = 5


def judge_gain(gain: float, degrees_of_freedom: int) -> FamilyTest:
    """Test a model against a special case of it, from the log-likelihood that it gains."""
    statistic = max(0.0, 2 * float(gain))
    p_value = float(chdtrc(degrees_of_freedom, statistic))
    return FamilyTest(statistic, int(degrees_of_freedom), p_value)
