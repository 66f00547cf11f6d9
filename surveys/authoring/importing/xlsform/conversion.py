"""Turns a form's rows into questions. Every row is either carried over or listed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.core.exceptions import ValidationError

from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.answers import OfferedAnswers
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.authoring.importing.xlsform.languages import OWN, Wording, is_built_in
from surveys.authoring.importing.xlsform.layout import Layout
from surveys.authoring.importing.xlsform.outline import (
    OMIT,
    AskableRow,
    AskedRow,
    Outline,
    spell_key,
)
from surveys.authoring.importing.xlsform.routing import Routing, Rule, nest
from surveys.authoring.importing.xlsform.rows import REPEAT, Changes, NoMatch, cite
from surveys.authoring.importing.xlsform.wording import Writer
from surveys.common.lists import join_first
from surveys.definition.answer_types import WholeNumber, YesNo
from surveys.definition.questions import MAX_TEXT, PRIVATE
from surveys.models import Survey
from surveys.validators import clean_tag

_THE_REST = "*"
_MOST_NAMED = 10


def convert_by_key(file: FormFile, draft: Survey | None, **given: Mapping[str, Any]) -> Source:
    """Convert a form with the `kinds`, `ranges` and `languages` that the API was given.

    A name that the form lacks is refused. Otherwise a question whose key is misspelt would take
    the kind of the rest, and might lose its coins.
    """
    kinds, ranges, tags = (given.get(name, {}) for name in ("kinds", "ranges", "languages"))
    outline = Outline(file, draft)
    _check_names("languages", tags, outline.languages.names, "language")
    outline.use_languages({name: clean_tag(tag) for name, tag in tags.items()})
    candidates = {each.key: each for each in outline.candidates.values()}
    unasked = [spell_key(row.name) for row in outline.form.rows if row not in outline.candidates]
    _check_names("kinds", kinds, [*candidates, *unasked, _THE_REST], "key")
    integers = [key for key, each in candidates.items() if each.bounds]
    _check_names("ranges", ranges, integers, "integer")
    for key, each in candidates.items():
        each.decide(kinds.get(key, ""), kinds.get(_THE_REST, ""), ranges.get(key))
    return convert_form(outline)


def _check_names(field: str, given: Iterable[str], known: Sequence[str], noun: str) -> None:
    if unknown := [name for name in given if name not in known]:
        has = f" It has {join_first(known, _MOST_NAMED)}." if known else ""
        raise ValidationError({field: f"The form has no {noun} {cite(unknown[0], 60)}.{has}"})


def convert_form(outline: Outline) -> Source:
    if undecided := [f"{each.key} (row {each.row.number})" for each in outline.undecided]:
        names = join_first(undecided, _MOST_NAMED)
        raise ValidationError(
            f"Name the kind of {names}: “private” for coins, or “direct” or “background” to have "
            "true answers sent. Put it in a column named “kind” in the sheet “survey”, or in "
            "`kinds`, where * stands for the rest."
        )
    return _Conversion(outline).run()


class _Conversion:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.changes = Changes()
        self.routing = Routing(self.changes)
        self.writer = Writer(outline.languages, self.changes)

    def run(self) -> Source:
        outline, asked = self.outline, list(self._list_asked())
        if not asked:
            first = "No row of this form is a question that Twocoin can ask."
            raise ValidationError([first, *self.changes.list_by_row()[: 10 * _MOST_NAMED]])
        language = outline.languages.get_own_tag()
        layout = Layout(outline, self.writer, asked)
        questions = {each.row.place: self._describe(each, layout) for each in asked}
        for row in (*(each.row for each in asked), *layout.carried):
            if columns := join_first([cite(name) for name in row.unread], _MOST_NAMED):
                self.changes.add(row, f"What it has under {columns} is left out.")
        fields = {"title": outline.form.title[:200], "language": language}
        fields |= {name: wording[OWN] for name, wording in layout.survey_texts.items()}
        return Source(
            questions,
            {} if outline.draft else fields,
            [*self.changes.warn_of_conditions(), *outline.languages.list_notes()],
            [*self.changes.list_by_row(), *self._list_other_parts(asked)],
            self._translate(asked, layout.survey_texts, language),
        )

    def _list_asked(self) -> Iterator[AskedRow]:
        for row, cause in self.outline.left_out.items():
            self.changes.leave_out(row, cause)
        routed = {each for row in self.outline.candidates for each in (*row.groups, row)}
        for row in sorted(routed, key=lambda row: row.number):
            self.routing.read(row)
            if candidate := self.outline.candidates.get(row):
                try:
                    self.routing.check_shown(row)
                    self.routing.asked[row.name] = asked = self._ask(candidate)
                    yield asked
                except NoMatch as error:
                    self.changes.leave_out(row, error)

    def _ask(self, candidate: AskableRow) -> AskedRow:
        row, kind = candidate.row, candidate.kind
        if kind == OMIT:
            raise NoMatch("you chose to omit it")
        answers = self._find_answers(candidate)
        try:
            asked = AskedRow(row, candidate.key, kind, answers.find_type(kind), answers)
        except NoMatch as cause:
            if candidate.own_kind:
                raise ValidationError(f"{row.place}: {cause}. Choose another kind.") from None
            raise NoMatch(
                f"it cannot be {kind}: {cause}. Give it a kind of its own to ask it"
            ) from None
        if row.choice_filter:
            try:
                nest(asked, self.routing)
            except NoMatch as cause:
                self.changes.lose_condition(row, "choice filter", row.choice_filter, cause)
        parents = [asked.within.labels[place] for place in asked.parents] if asked.within else []
        asked.labels = self.writer.write_choices(row, asked.answers.options, parents)
        if not (text := self.writer.write(row, row.label or row.hint)):
            raise NoMatch("it has no label")
        asked.texts["text"] = self.writer.fit(row, text, MAX_TEXT, "Its label")
        for sentence in _list_differences(asked):
            self.changes.add(row, sentence)
        return asked

    def _find_answers(self, candidate: AskableRow) -> OfferedAnswers:
        row, given = candidate.row, candidate.given_range
        if given and given.fault:
            raise ValidationError(f"{row.place}: {given.fault}.")
        if given:
            self.changes.add(row, f"It takes the range that you gave, {given.min} to {given.max}.")
        if row.constraint and (given or not (candidate.bounds and candidate.bounds.whole)):
            but = ", apart from its range" if candidate.bounds and not given else ""
            self.changes.add(row, f"Its constraint {cite(row.constraint)} is left out{but}.")
        return candidate.find_answers()

    def _describe(self, asked: AskedRow, layout: Layout) -> dict[str, Any]:
        row, shared = asked.row, layout.count_section_groups(asked.row)
        of_section, section_whole = self.routing.combine(row.groups[:shared])
        own, own_whole = self.routing.combine([*row.groups[shared:], row])
        # A question within another is already hidden from people whose answer has no choices.
        if asked.within and own.get(asked.within, frozenset()) >= set(asked.parents):
            own = {source: places for source, places in own.items() if source is not asked.within}
        applies = section_whole and own_whole and all(each.type != REPEAT for each in row.groups)
        required = row.required and asked.kind == PRIVATE and applies
        if row.required and not required:
            cause = "it may not apply" if asked.kind == PRIVATE else "it has no coins"
            self.changes.add(row, f"It is no longer required, because {cause}.")
        item = {"key": asked.key, "kind": asked.kind, "type": asked.type, "required": required}
        item |= {name: wording[OWN] for name, wording in asked.texts.items() if wording}
        conditions = {"show_if": own, "section_if": of_section if "section" in item else {}}
        written = {name: _write_rule(rule) for name, rule in conditions.items() if rule}
        return item | asked.describe_answers() | written

    def _list_other_parts(self, asked: list[AskedRow]) -> Iterator[str]:
        form, used = self.outline.form, {each.row.list_name for each in asked}
        for sentence, names in (
            ("Lists of choices that no question uses", [n for n in form.lists if n not in used]),
            ("Settings that are left out", form.unread_settings),
            ("Sheets that are left out", form.other_sheets),
        ):
            if names:
                yield f"{sentence}: {join_first([cite(name) for name in names], 5 * _MOST_NAMED)}."

    def _translate(
        self, asked: list[AskedRow], survey_texts: dict[str, Wording], own: str
    ) -> dict[str, dict[str, Any]]:
        translations: dict[str, dict[str, Any]] = {}
        for tag in self.outline.languages.others:
            questions = {each.key: _translate_question(each, tag) for each in asked}
            texts = {name: wording[tag] for name, wording in survey_texts.items() if tag in wording}
            translations[tag] = texts | {"questions": questions}
        is_own_language = self.outline.languages.of_draft in ("", own)
        # In a language that is not built in, Yes and No are among the sentences to translate.
        for each in (each for each in reversed(asked) if each.type == YesNo.name):
            yes, no = each.labels[::-1] if each.answers.yes else each.labels
            for name in yes.keys() & no.keys():
                if not is_built_in(tag := name or own) and (name or is_own_language):
                    words = {"Yes": yes[name], "No": no[name]}
                    translations.setdefault(tag, {})["interface"] = words
        return translations


def _list_differences(asked: AskedRow) -> Iterator[str]:
    row = asked.row
    if asked.key != spell_key(row.name):
        yield f"Its key is “{asked.key}”."
    if asked.answers.type == WholeNumber.name and asked.type != WholeNumber.name:
        yield f"Its numbers become choices, since it is a {asked.kind} question."
    if row.or_other:
        yield "It offers “Other”, but the text that specifies it is left out."
    if row.parameters.get("randomize") == "true":
        yield "Its choices are no longer shuffled."
    if row.type == "range":
        yield "It is asked without a slider."
    if any(option.has_media for option in asked.answers.options):
        yield "The pictures and sounds of its choices are left out."


def _translate_question(asked: AskedRow, tag: str) -> dict[str, Any]:
    texts = {name: wording[tag] for name, wording in asked.texts.items() if tag in wording}
    labels = {label[OWN]: label[tag] for label in asked.labels if tag in label}
    return {**texts, "choices": labels} if labels and asked.has_choices else texts


def _write_rule(rule: Rule) -> dict[str, Any]:
    return {source.key: source.name_answers(places) for source, places in rule.items()}
