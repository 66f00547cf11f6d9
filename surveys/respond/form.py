"""One person's copy of a survey's questions: what was drawn for it, and what was entered in it."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from surveys.definition.answer_types import NOT_APPLICABLE, SKIP
from surveys.definition.gates import Requirement
from surveys.definition.nesting import Nesting, find_nestings
from surveys.definition.questionnaire import Questionnaire
from surveys.definition.questions import Question
from surveys.respond.cover import Cover, measure_cover
from surveys.respond.routing.draws import UNDRAWN, Draw
from surveys.respond.routing.needs import (
    Needs,
    Wanted,
    drop_implied,
    find_needs,
    list_answers,
    write_for_script,
)
from surveys.respond.routing.on_paper import Jump, find_jumps, number_questions

_SKIPPED = bytes([SKIP])
# With more choices than this in sight at once, a question gets a search box.
MOST_UNSEARCHED = 50


@dataclass(frozen=True)
class Form:
    """The questions as one person meets them.

    `own` is true where people throw their own coins, on paper or on a page with no script.
    When such a page is refused, it is shown again with what was `entered`, by the inputs' names,
    and with the keys of the questions that are `missing` a valid answer.
    """

    questions: Questionnaire
    own: bool = False
    draw: Draw = UNDRAWN
    entered: Mapping[str, Sequence[str]] = field(default_factory=dict)
    missing: Sequence[str] = ()

    @cached_property
    def fields(self) -> list["FormField"]:
        needs = find_needs(self.questions, self.draw)
        nestings, numbers = find_nestings(self.questions), number_questions(self.questions)
        return [
            FormField(self, question, key, needs.get(key), nestings.get(key), numbers.get(key))
            for key, question in self.questions.by_key.items()
        ]

    @cached_property
    def jumps(self) -> dict[str, list[Jump]]:
        return find_jumps(self.questions, self.draw)

    @cached_property
    def applying(self) -> dict[str, "FormField"]:
        """The fields that apply after what was entered, by key. Only their answers count."""
        needs, fields = find_needs(self.questions, UNDRAWN), {}
        codes: dict[str, bytes] = {}
        for each in self.fields:
            if all(need.is_met(codes.get(need.source.key, _SKIPPED)) for need in needs[each.key]):
                fields[each.key], codes[each.key] = each, each.read_codes() or _SKIPPED
        return fields

    def list_unwanted(self) -> list["FormField"]:
        """List the fields that have an answer but do not apply. Only a script could clear them."""
        return [each for each in self.fields if each.key not in self.applying and each.is_filled]

    def list_faulty(self) -> list[str]:
        """List the keys of the questions whose answers make the ballot box refuse the form."""
        codes = {key: (each.read_codes() or [None])[0] for key, each in self.applying.items()}

        def is_faulty(each: FormField) -> bool:
            if (code := codes[each.key]) is None:
                return True
            if each.nesting and (outer_code := codes.get(each.question.within)) is not None:
                return not each.nesting.allows(outer_code, code)
            return code == SKIP and each.question.required

        return [key for key, each in self.applying.items() if is_faulty(each)]


@dataclass(frozen=True, eq=False)
class FormField:
    """One question of a form, as the templates need it."""

    form: Form
    question: Question
    key: str
    # The earlier answers that show the question, or None if the draw has ruled it out.
    needs: Needs | None
    nesting: Nesting | None
    number: int | None

    @property
    def name(self) -> str:
        return f"answer.{self.key}"

    @property
    def entered(self) -> Sequence[str]:
        return self.form.entered.get(self.name, ())

    @property
    def missing(self) -> bool:
        return self.key in self.form.missing

    @property
    def focused(self) -> bool:
        return self.missing and self.key == self.form.missing[0]

    @property
    def jumps(self) -> Sequence[Jump]:
        return self.form.jumps.get(self.key, ())

    @property
    def is_asked(self) -> bool:
        return self.needs is not None and not self.question.is_random

    @property
    def half(self) -> int | None:
        """The drawn half. A question may have none, and on the survey page the script draws it."""
        return self.form.draw.values.get(self.key) if self.question.has_halves else None

    @property
    def insists(self) -> bool:
        """Whether the browser may refuse to send the form without this answer."""
        return self.question.required and not self.needs

    @property
    def rule(self) -> str:
        return write_for_script(self.needs or ())

    @property
    def weights(self) -> str:
        """A random question's weights, for the page's script."""
        return json.dumps(self.question.draw_weights)

    @property
    def wanted(self) -> list[Wanted]:
        return [Wanted(requirement) for requirement in drop_implied(self.needs or ())]

    @cached_property
    def options(self) -> list[tuple[str, str]]:
        """Each input's value and label. With no script to pad the request, values are padded."""
        asked = self.question.report_type.for_half(1 if self.half is None else self.half)
        inputs = asked.list_inputs(self.question.required, padded=self.form.own)
        if self.form.draw.swaps and self.question.mechanism.swaps_answers:
            inputs[0], inputs[1] = inputs[1], inputs[0]
        if label := self.question.not_applicable:
            inputs.insert(sum(bool(value) for value, _ in inputs), (self.not_applicable, label))
        return inputs

    @cached_property
    def not_applicable(self) -> str:
        """The value of the "not applicable" input, which is padded like the others."""
        if self.form.own and self.question.answer_type.control == "radio":
            return "x" * len(self.question.answer_type.list_inputs(True, padded=True)[0][0])
        return NOT_APPLICABLE

    @property
    def groups(self) -> list[tuple[int, str, list[tuple[str, str]]]]:
        """Each of the outer question's codes and labels, with the options that lie under it."""
        if not (nesting := self.nesting):
            return []
        return [
            (parent, heading, [self.options[code] for code in offered])
            for parent, heading in enumerate(nesting.outer.choices)
            if (offered := nesting.list_offered(parent))
        ]

    @property
    def is_searchable(self) -> bool:
        offered = max(Counter(self.question.parents).values(), default=len(self.question.choices))
        return not self.form.own and offered > MOST_UNSEARCHED

    @property
    def statements(self) -> list[tuple[str, str]]:
        """A list's statements. One that the script shows to only one half comes with that half.

        The sensitive one stands in the middle, where it draws the least attention.
        """
        statements = [(item, "") for item in self.question.items]
        if self.half != 0:
            own = (self.question.text, "1" if self.half is None else "")
            statements.insert(len(statements) // 2, own)
        return statements

    @property
    def extra_answer(self) -> str | None:
        """The value that only half 1 can choose, where the script has yet to draw the half."""
        if not self.question.has_halves or self.half is not None:
            return None
        short, long = (self.question.answer_type.for_half(half).values for half in (0, 1))
        return next((str(value) for value in long if value not in short), None)

    @property
    def title(self) -> str:
        """The question's name in a list of faults.

        It must not ask a sensitive question on its own, or show a list's statement to half 0.
        """
        if covers := self.question.cover_texts:
            return f"{covers[0 if self.question.is_list else self.half or 0]} …"
        return self.question.text

    @property
    def widget(self) -> str:
        return "respond/widgets/nested.html" if self.nesting else self.question.widget

    @property
    def cover(self) -> Cover | None:
        if not (self.question.mechanism.thrown and self.question.choices):
            return None
        return measure_cover(self.question.coins, len(self.question.choices))

    def find_inputs(self, requirement: Requirement) -> list[str]:
        """Find the values of this field's inputs that meet a requirement on its answer."""
        answers, read = set(list_answers(requirement)), self.question.answer_type.read_input
        return [
            value
            for value, _ in self.options
            if (NOT_APPLICABLE if value == self.not_applicable else read(value)) in answers
        ]

    @property
    def is_filled(self) -> bool:
        return not self.question.is_random and self.read_answer() is not None

    def read_answer(self) -> object:
        if self.question.is_random:
            return self.form.draw.values.get(self.key)
        entered = [value.strip() for value in self.entered if value.strip()]
        if entered == [self.not_applicable]:
            return NOT_APPLICABLE
        if not entered:
            return None
        answer = self.question.answer_type.read_form(entered)
        return answer if self.half is None else [self.half, answer]

    def read_codes(self) -> bytes | None:
        """Return the answer's stored codes, or None if what was entered is not a valid answer."""
        try:
            return self.question.encode(self.read_answer())
        except ValueError:
            return None
