"""One question's share in each wave that asks it alike, and the changes between them."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from msgspec import convert

from analytics.analyses.computation import Computation, Stored
from analytics.analyses.kinds.base import AnalysisSpec, Words
from analytics.disclosure.entry import Disclosure
from analytics.models import Analysis
from analytics.presentation.summaries import parts
from analytics.presentation.summaries.parts import Chart, Summary
from analytics.presentation.summaries.shares import tabulate_shares
from analytics.presentation.wording import POINTS, state_evidence
from analytics.stats.comparisons.groups import compare_waves
from analytics.stats.results import Difference, Group, ListGroup
from surveys.authoring.waves import find_same_questions, list_visible_waves
from surveys.definition.outcomes import Outcome
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.models import Survey


class WavesSpec(AnalysisSpec):
    kind, label = "waves", "Waves"
    purpose = "Has an answer changed since the last wave?"
    overall = True

    def describe(self, questions: Sequence[Question]) -> str:
        return f"{self.name_subject(questions)} over the waves"

    @classmethod
    def list_outcomes(cls, survey: Survey, user: User) -> list[Question]:
        questions = super().list_outcomes(survey, user)
        if not survey.final:  # The earlier wave may close before this one does.
            return questions if survey.previous_wave_id else []
        asking = _list_waves_asking(survey, user)
        return [question for question in questions if len(asking.get(question.key, ())) > 1]

    def list_waves(self, survey: Survey, user: User) -> list[int]:
        return _list_waves_asking(survey, user).get(self.question, [])

    def check_request(self, analysis: Analysis) -> None:
        if len(analysis.waves) < 2:
            raise Refused(
                "one_wave",
                "No other closed wave that you can see asks this question. If it was reworded, "
                "first confirm that it is the same question.",
            )
        outcome = self.find_outcome(analysis.survey.get_questions())
        matched, left_out = _match_waves(outcome, analysis.waves, analysis.survey)
        if len(matched) < 2:
            raise Refused("waves_differ", " ".join(left_out))

    def compute(self, work: Computation) -> Stored:
        from analytics.analyses.samples import read_overall

        outcomes, left_out = _match_waves(work.outcome, work.analysis.waves, work.survey)
        if left_out:
            work.notes["left_out"] = left_out
        samples = {}
        for wave, own in outcomes.items():
            source = work.disclosure if wave == work.survey else Disclosure.to_explore(wave)
            samples[str(wave.pk)] = read_overall(work, own, source)
        result = asdict(compare_waves(samples))
        labels = {str(w.pk): f"Wave {w.wave} ({w.closed_at:%b %Y})" for w in outcomes}
        for group, (wave, own) in zip(result["waves"], outcomes.items(), strict=True):
            group.update(label=labels[str(wave.pk)], survey=wave.slug, text=own.question.text)
        for change in result["changes"]:
            work.enter_test(change, "waves", change["reference"], change["label"])
            change.update(label=labels[change["label"]], reference=labels[change["reference"]])
        questions = [outcome.question for outcome in outcomes.values()]
        choices = {tuple(q.answer_type.labels) for q in questions if not q.is_list}
        found = {
            "choices_differ": len(choices) > 1,
            "kinds_differ": len({question.kind for question in questions}) > 1,
            "methods_differ": len({q.method and q.method.name for q in questions if q.private}) > 1,
            "waves_left_out": bool(left_out),
        }
        if found["methods_differ"]:
            work.notes["reports"] = sorted({q.design.report_names[1] for q in questions})
        return result | {"warnings": [*result["warnings"], *filter(found.get, found)]}

    def summarize(self, survey: Survey, result: Stored, words: Words) -> Summary:
        said = words[self.question]
        said = replace(said, report=" or ".join(result.get("reports", [said.report])))
        groups = [convert(wave, ListGroup if said.of_list else Group) for wave in result["waves"]]
        waves = [(group.label, group) for group in groups]
        changes = convert(result["changes"], list[Difference])
        sentence = "Fewer than two waves can be shown, so there is no change to report."
        details = []
        if changes:
            last = changes[-1]
            found = parts.is_evidence(last.test)
            moved = "changed" if not found else "rose" if last.estimate > 0 else "fell"
            claim = f"the {said.whose_share} {moved} in the latest wave"
            sentence = f"{state_evidence(found, claim)}."
            change = POINTS.format_guess(last.estimate, last.interval)
            details = [f"The change is {change} points ({POINTS.format_interval(last.interval)})."]
        codes = [code for code in result["warnings"] if code != "waves_left_out"]
        own_codes = ((group.label, group.warnings) for group in groups)
        warnings = parts.list_warnings(codes, own_codes, coins=said.coins)
        warnings += result.get("left_out", [])
        if len({wave["text"] for wave in result["waves"]}) > 1:
            warnings.append(
                "The question's wording differs between the waves, which can move answers."
            )
        chart = Chart(f"{said.share.capitalize()} in each wave", parts.list_bars(waves))
        tables = [
            tabulate_shares("Waves", "Wave", waves, said),
            parts.tabulate_differences("Changes", "Wave", changes),
        ]
        return Summary(sentence, details, warnings, [chart], tables, test=said.test)


def _list_waves_asking(survey: Survey, user: User) -> dict[str, list[int]]:
    """For each question's key, list the final waves that ask it and that the user can see."""
    asking: dict[str, list[int]] = {}
    waves = [wave for wave in list_visible_waves(survey, user) if wave.final or wave == survey]
    for wave, same in zip(waves, find_same_questions(survey, waves), strict=True):
        for question in wave.get_questions().outcomes:
            if question.key in same:
                asking.setdefault(question.key, []).append(wave.pk)
    return asking


def _match_waves(
    outcome: Outcome, ids: Sequence[int], asking: Survey
) -> tuple[dict[Survey, Outcome], list[str]]:
    """Find the outcome in each wave, and write a sentence for each wave that lacks it.

    Answers are matched by their labels, since a code may mean something else in another wave.
    """
    surveys, key = Survey.objects.in_bulk(ids), outcome.question.key
    matched, left_out = {}, []
    for wave in (surveys[pk] for pk in ids if pk in surveys):
        question = wave.get_question(key)
        try:
            if question.type != outcome.question.type:
                raise ValidationError(
                    f"There {key!r} has the type {question.type!r}, not {outcome.question.type!r}."
                )
            if not question.condition.asks_the_same_people(outcome.question.condition):
                raise ValidationError(f"There {key!r} has another condition, so others were asked.")
            own = Outcome.choose(question, outcome.yes)
            if wave != asking:  # The asking survey was checked when the analysis was asked for.
                wave.policy.check_overall(own)
            if wave.expired and own.combines_ticks:
                raise ValidationError("Several ticks together need its responses, which are gone.")
        except (Refused, ValidationError) as error:
            left_out.append(f"Wave {wave.wave} cannot be compared. {error.messages[0]}")
        else:
            matched[wave] = own
    return matched, left_out
