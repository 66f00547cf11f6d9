"""What each warning code means, in words for someone who knows no statistics."""

from collections.abc import Iterable

WARNINGS = {
    "too_few_yes": (
        "Fewer yeses arrived than chance alone should have sent. Some people may have said no "
        "when chance told them to say yes, so the true share may be higher than shown. "
        "If one person could answer many times, as with an open link, someone may have repeated no."
    ),
    "too_many_yes": (
        "Fewer noes arrived than chance alone should have sent. Some people may have said yes "
        "when chance told them to say no, so the true share may be lower than shown. "
        "If one person could answer many times, as with an open link, someone may have repeated "
        "yes."
    ),
    "too_few_of_a_choice": (
        "One choice arrived less often than chance alone should have sent it. Some people may not "
        "have followed their coins or die, so its true share may be higher than shown. If one "
        "person could answer many times, as with an open link, someone may have repeated another."
    ),
    "yeses_do_not_fit": (
        "No mix of true answers would send these numbers of yeses under this design. Some people "
        "may have given one answer throughout whatever the instructions said, or answered many "
        "times. The estimates and their intervals may be well off."
    ),
    "design_misfit": (
        "No true share from 0% to 100% would give these answers under this design. Check its "
        "chances and which value means yes. If they are right, some people did not follow the "
        "instructions."
    ),
    "halves_disagree": (
        "The two halves of the sample point to different shares. Some people may have picked the "
        "answer that looked safer, whatever the instructions said, and the estimate is then biased."
    ),
    "design_effect": (
        "The two lists' answers differ in a way that one more statement cannot explain. Some "
        "people may have lowered their count on seeing the sensitive statement, or avoided "
        "answering “all” or “none”. The estimate is then biased."
    ),
    "half_missing": "A share needs at least two answers to each of the two lists.",
    "list_model_misfit": (
        "This model takes the other statements to be independent and equally common, and these "
        "answers say that they are not. Its best estimates may then be well off, so go by the "
        "intervals and tests, which allow for that. An odds ratio that lacks an interval could be "
        "almost anything."
    ),
    "too_little_data": "There are too few answers for this analysis.",
    "too_few_groups": "Fewer than two groups have answers, so there is nothing to compare.",
    "few_reports": "Some of the counts are very small, so take the test as a rough guide.",
    "independent_waves": (
        "The interval of a change treats each wave as a fresh sample of the same population. If "
        "the same people answered again and mostly stayed as they were, it is a little too wide. "
        "A change in who answered looks the same as a change in the answers."
    ),
    "choices_differ": (
        "The choices on offer differ between the waves, which can move answers by itself."
    ),
    "kinds_differ": (
        "Some waves asked this privately and others directly. People may answer the two "
        "differently, so a change need not be a change in the truth."
    ),
    "methods_differ": (
        "The waves protected this question by different methods. People may answer those "
        "differently, so a change need not be a change in the truth."
    ),
    "waves_left_out": "A wave that asks this in a way that cannot be compared is left out.",
    # Nothing computes this warning, but a stored analysis can hold it.
    "rare_answer": (
        "So few people are on one side of this direct answer that figures by group could point to "
        "them. Only the overall figure is given."
    ),
    "empty_cell": (
        "The best estimate is that one combination of answers never occurs. Chance alone often "
        "causes that, so go by the intervals rather than the single figures."
    ),
    "no_variation": (
        "The best estimate is that everyone would truthfully answer one of the two questions "
        "alike, so no correlation can be given."
    ),
    "on_boundary": (
        "For some people the model's best guess is a true share at or very near 0% or 100%. Odds "
        "ratios that involve them cannot be measured and are left out. Fewer or larger groups "
        "may help."
    ),
    "weak_signal": (
        "Once chance is allowed for, these answers say little for a model with this many terms. "
        "Tests and intervals are made more cautious; take the odds ratios as a rough guide."
    ),
    "collinear": (
        "A term never varies, or only repeats what earlier terms say, so its own effect cannot be "
        "measured. It is left out, and the terms that it repeats include its effect."
    ),
    "no_answers": "A choice has no answers that this analysis can use, so it is left out.",
    "not_converged": "No best fit was found. Try fewer covariates.",
    "predictor_not_identified": (
        "These answers cannot measure how the private answer goes with the outcome. Too few people "
        "seem to be on one side of it, or everyone on one side seems to have the same outcome. "
        "More answers or fewer covariates may help."
    ),
    "always_no_not_identified": (
        "These answers cannot tell people who always say no from people with nothing to admit, so "
        "no share is corrected. More answers or more questions may help."
    ),
    "always_no_not_converged": "No best fit was found, so no share is corrected.",
    "always_no_too_few": (
        "Too few people answered all of these questions to estimate how many always say no."
    ),
    "patterns_do_not_fit": (
        "Even with people who always say no, the model would not send these patterns of answers. "
        "The corrected shares and their intervals may be well off."
    ),
    "empty_stratum": (
        "A group that is part of the population has no answers, so no weighted share can be given."
    ),
    "uneven_weights": (
        "The people who answered are so unlike the population that weighting costs more than half "
        "of the sample's worth."
    ),
}
# For direct questions, these replace the warnings that speak of chance.
WITHOUT_COINS = {
    "empty_cell": (
        "Nobody gave one combination of answers, so go by the intervals rather than the single "
        "figures."
    ),
    "no_variation": "Everyone answered one of the two questions alike, so there is no correlation.",
    "on_boundary": WARNINGS["on_boundary"].replace("true share", "share"),
    "weak_signal": (
        "One answer is too rare for a model with this many terms. Tests and intervals are made "
        "more cautious; take the odds ratios as a rough guide."
    ),
}


def name_group(choices: Iterable[str]) -> str:
    return " · ".join(choices)
