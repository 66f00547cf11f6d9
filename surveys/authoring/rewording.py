"""Only an editor can tell whether a reworded question is still the same question.

Until one has confirmed that, it is not compared with earlier waves, and respondents do not see
translations of its older wording.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError

from surveys.accounts.access import has_role
from surveys.accounts.audit import record
from surveys.authoring.editing import check_edit, revises
from surveys.authoring.question_keys import list_relatives, list_used_keys, rename_references
from surveys.authoring.versions import make_version
from surveys.authoring.waves import find_same_wordings, list_visible_waves
from surveys.common.lists import join_first
from surveys.definition.question_rules import assign_keys
from surveys.definition.questions import Question
from surveys.errors import Refused
from surveys.experiments.arms import list_arms
from surveys.locks import survey_transaction
from surveys.models import Role, State, Survey


@dataclass(frozen=True)
class Rewording:
    """`elsewhere` holds the question's other wordings, by the wave or arm that has them.

    `translated_from` holds the older texts that some of its translations were made from.
    """

    question: Question
    elsewhere: dict[str, str]
    translated_from: list[str]
    confirmed: bool


def list_rewordings(survey: Survey, user: User) -> list[Rewording]:
    others = list(_list_other_wordings(survey, user))
    outdated = survey.outdated_translations if survey.state != State.CLOSED else {}
    relatives, found = list_relatives(survey) if others else [], []
    for question in survey.get_questions() if others or outdated else ():
        elsewhere = {
            place: wording
            for place, wordings in others
            if (wording := wordings.get(question.key, question.wording)) != question.wording
        }
        keys = _list_text_keys([question.key])
        older = sorted({marks[key] for marks in outdated.values() for key in keys if key in marks})
        if elsewhere or older:
            linked = find_same_wordings(question, relatives).issuperset(elsewhere.values())
            found.append(Rewording(question, elsewhere, older, confirmed=linked and not older))
    return found


def count_unconfirmed(survey: Survey, user: User) -> int:
    return sum(not rewording.confirmed for rewording in list_rewordings(survey, user))


def sign_rewordings(rewordings: list[Rewording]) -> str:
    return make_version({"rewordings": rewordings})


@revises
def decide_rewordings(
    survey: Survey,
    user: User,
    same: Collection[str],
    different: Collection[str],
    version: str | None = None,
) -> None:
    """Record, by key, which questions are still the same. In a draft, the others get new keys.

    With the `version` of the rewordings that the user read, refuse if they have changed since.
    """
    listed = list_rewordings(survey, user)
    if version not in (None, sign_rewordings(listed)):
        raise Refused("stale", "The wordings have changed since you read them. Look again.", 412)
    rewordings = {rewording.question.key: rewording for rewording in listed}
    if unknown := sorted({*same, *different} - rewordings.keys()):
        raise ValidationError(f"No reworded question has the key {unknown[0][:40]!r}.")
    if both := sorted({*same} & {*different}):
        raise ValidationError(f"{both[0]!r} cannot be both the same and a different question.")

    confirmed = {
        key: [rewording.question.wording, *rewording.elsewhere.values()]
        for key, rewording in rewordings.items()
        if key in same
    }
    kept = {key: each for key, each in survey.same_wordings.items() if key not in different}
    edit = check_edit(survey, _find_changes(survey, same, different))
    with survey_transaction(survey.pk):
        edit.save(user)
        Survey.objects.filter(pk=survey.pk).update(same_wordings=kept | confirmed)
        for keys, verdict in ((same, "the same"), (different, "different")):
            if keys:
                record(survey, user, f"called reworded questions {verdict}", join_first([*keys]))


def _list_other_wordings(survey: Survey, user: User) -> Iterator[tuple[str, dict[str, str]]]:
    """Yield the name and the wordings by key of each earlier wave or other arm that the user sees.

    A key is listed only under the latest wave that has it. Arms are compared by key alone, so they
    are listed only while a draft's keys can still change. They are meant to differ in method, so
    only another text or help counts.
    """
    waves, seen = list_visible_waves(survey, user) if survey.previous_wave_id else [], set[str]()
    for wave in reversed(waves):
        if wave.wave < survey.wave:
            wordings = {q.key: q.wording for q in wave.get_questions() if q.key not in seen}
            seen.update(wordings)
            yield f"Wave {wave.wave}", wordings
    ours = {(question.key, question.prompt) for question in survey.get_questions()}
    for arm in list_arms(survey) if survey.state == State.DRAFT else ():
        if arm.survey != survey and has_role(user, arm.survey, Role.VIEWER):
            theirs = arm.survey.get_questions()
            yield str(arm), {q.key: q.wording for q in theirs if (q.key, q.prompt) not in ours}


def _list_text_keys(question_keys: Collection[str]) -> set[str]:
    """List the keys of the translations that are still right if these questions are the same.

    Unrelated questions and items are left out. The same question may now rest on another birthday,
    and the old one's translation would then be wrong.
    """
    return {f"questions.{key}.{part}" for key in question_keys for part in ("text", "help")}


def _find_changes(
    survey: Survey, same: Collection[str], different: Collection[str]
) -> dict[str, Any]:
    if survey.state == State.CLOSED:
        return {}
    still_right = _list_text_keys(same)
    changes: dict[str, Any] = {
        "outdated_translations": {
            tag: {key: older for key, older in marks.items() if key not in still_right}
            for tag, marks in survey.outdated_translations.items()
        }
    }
    if survey.state == State.DRAFT:
        items = [
            item | {"key": ""} if item["key"] in different else item for item in survey.questions
        ]
        keyed = assign_keys(items, list_used_keys(list_relatives(survey)))
        keys = {old["key"]: new["key"] for old, new in zip(survey.questions, keyed, strict=True)}
        changes["questions"] = [rename_references(item, keys.__getitem__) for item in keyed]
    return changes
