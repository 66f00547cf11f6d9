"""The editor's menu of methods, and their inputs. To owners, a list is one more such method."""

from collections.abc import Container
from typing import Any

from surveys.definition.covers import STOCK_QUESTIONS, StockQuestion
from surveys.definition.mechanisms import METHOD_FORMS
from surveys.definition.mechanisms.own_method import ChanceSetting
from surveys.definition.mechanisms.registry import CHANCES, TEXTS, find_form
from surveys.definition.questions import LIST, Question


def describe_menu(spent: Container[StockQuestion]) -> dict[str, Any]:
    """Describe the methods and the stock questions, for the template and for its script."""
    methods = {
        form: {
            "title": method.title,
            "explanation": method.explanation,
            "inputs": method.list_settings(),
            "chances": {chance.name: chance.label for chance in method.takes_chances},
        }
        for form, method in METHOD_FORMS.items()
    }
    stock = [
        {"person": each.person, "spent": each in spent, "methods": each.methods}
        for each in STOCK_QUESTIONS
    ]
    return {"methods": methods, "stock": stock}


def describe_method(question: Question, chosen: str) -> dict[str, Any]:
    """Give the entry in a card's menu, which may have been `chosen`, and each input's value."""
    given = question.method.to_json() if question.method else {}
    if question.is_list:
        chosen = LIST
    elif question.method and not chosen:
        chosen = find_form(question.method)
    return {
        "method": chosen,
        "method_texts": [(text, given.get(name, "")) for name, text in TEXTS.items()],
        "method_chances": [(name, _list_uses(name), given.get(name, "")) for name in CHANCES],
    }


def _list_uses(name: str) -> list[tuple[ChanceSetting, str]]:
    """List each meaning of a chance with the entries that give it that meaning."""
    forms: dict[ChanceSetting, list[str]] = {}
    for form, method in METHOD_FORMS.items():
        for chance in method.takes_chances:
            if chance.name == name:
                forms.setdefault(chance, []).append(form)
    return [(chance, " ".join(each)) for chance, each in forms.items()]
