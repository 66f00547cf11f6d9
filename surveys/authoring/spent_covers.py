"""No two waves may hide answers behind the same unrelated question or list item.

A person's answer to it stays the same, so their two reports would show whether their true answers
agree. A survey remembers what its other waves used, even once those are deleted.
"""

from dataclasses import replace
from hashlib import sha256

from surveys.common.lists import join_first
from surveys.definition.covers import STOCK_QUESTIONS, StockQuestion, name_cover
from surveys.definition.mechanisms.registry import find_form
from surveys.definition.questions import Question
from surveys.experiments.arms import list_joined_surveys
from surveys.models import Survey


def list_used_covers(survey: Survey) -> list[str]:
    """List what the next wave must avoid. Nobody knows who drew which arm, so every arm counts."""
    questions = [q for each in list_joined_surveys(survey) for q in each.get_questions()]
    own = {_digest(text) for question in questions for text in question.cover_texts}
    return sorted(own | _find_spent(survey))


def _list_spent_texts(survey: Survey) -> dict[str, list[str]]:
    """List, by question's key, the texts that another wave has already used."""
    spent = _find_spent(survey)
    return {
        question.key: texts
        for question in survey.get_questions()
        if (texts := [text for text in question.cover_texts if _digest(text) in spent])
    }


def list_spent_stock(survey: Survey) -> list[StockQuestion]:
    spent = _find_spent(survey)
    return [each for each in STOCK_QUESTIONS if _digest(min(each.texts)) in spent]


def renew_stock_questions(draft: Survey) -> dict[str, Question]:
    """Move questions from spent stock birthdays to unused ones, while any are left.

    Return the changed questions by key. The stock questions all have the same chances, so only the
    wording changes.
    """
    used, spent = list_used_covers(draft), _list_spent_texts(draft)
    fresh = (each for each in STOCK_QUESTIONS if _digest(min(each.texts)) not in used)
    renewed = {}
    for question in draft.get_questions():
        if not ((method := question.method) and question.key in spent):
            continue
        form, own = find_form(method), method.texts.items()
        from_stock = any(own <= each.methods.get(form, {}).items() for each in STOCK_QUESTIONS)
        if from_stock and (stock := next(fresh, None)):
            texts = {name: str(stock.methods[form][name]) for name in method.texts}
            renewed[question.key] = replace(question, method=replace(method, texts=texts))
    return renewed


def warn_of_spent_covers(survey: Survey) -> str:
    spent = _list_spent_texts(survey)
    found = [
        f"question {number} ({_quote_first(texts)})"
        for number, question in enumerate(survey.get_questions(), 1)
        if (texts := spent.get(question.key))
    ]
    if not found:
        return ""
    return (
        f"Another wave has used the unrelated questions or list items of {join_first(found, 8)}. "
        "A person's two reports would show whether their true answer has changed. Before you open "
        "this wave, write others that rest on other people or facts. Then confirm that it is the "
        "same question, and the waves are still compared."
    )


def _quote_first(texts: list[str]) -> str:
    first = f"“{texts[0][:80]}”"
    return f"{first} and {len(texts) - 1} more" if len(texts) > 1 else first


def _find_spent(survey: Survey) -> set[str]:
    return {digest for each in list_joined_surveys(survey) for digest in each.used_covers}


def _digest(text: str) -> str:
    """Digest a cover, so that a deleted wave's wording need not be kept."""
    return sha256(name_cover(text).encode()).hexdigest()[:16]
