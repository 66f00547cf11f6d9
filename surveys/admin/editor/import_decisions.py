"""What an import asks its owner: kinds, an XLSForm's ranges and languages, and what owners see."""

import json
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django import forms
from django.http import QueryDict

from surveys.admin.editor.fields import list_other_languages
from surveys.admin.editor.policy_choice import POLICY_ANSWERS
from surveys.authoring.importing.policy_conflicts import PolicyConflict, Visibility
from surveys.authoring.importing.source import Source
from surveys.authoring.importing.xlsform.conversion import convert_form
from surveys.authoring.importing.xlsform.file import FormFile
from surveys.authoring.importing.xlsform.languages import OWN
from surveys.authoring.importing.xlsform.outline import OMIT, AskableRow, Outline
from surveys.authoring.importing.xlsform.rows import UNNAMED, XlsRow
from surveys.common.languages import BUILT_IN
from surveys.common.lists import join_first
from surveys.definition.questions import BACKGROUND, DIRECT, PRIVATE
from surveys.models import Survey

_KINDS = {
    PRIVATE: "Private, with coins",
    BACKGROUND: "Background, without coins, to compare groups",
    DIRECT: "Direct, without coins",
}
_SHORT_KINDS = _KINDS | {BACKGROUND: "Background, without coins", OMIT: "Leave out"}
_DROP = "drop"


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


class KindsForm(forms.Form):
    """Asks for each kind that the list does not give. No answer is chosen beforehand."""

    use_required_attribute = False

    def __init__(self, source: Source, data: QueryDict) -> None:
        super().__init__(data, label_suffix="")
        self._names: dict[str, str] = {}
        for place, question in source.undecided.items():
            # The name follows the question, so that editing the list cannot shift an answer.
            self._names[place] = name = f"kind-{digest(question)[:16]}"
            self.fields[name] = forms.ChoiceField(
                label=question["text"],
                help_text=" · ".join(question["choices"]),
                choices=_KINDS,
                widget=forms.RadioSelect,
                required=False,
            )

    def list_kinds(self) -> dict[str, str]:
        self.full_clean()
        return {place: self.cleaned_data.get(name, "") for place, name in self._names.items()}


@dataclass(frozen=True)
class KindRow:
    """One question in the table of kinds. `group` is the field of a group that starts with it."""

    candidate: AskableRow
    text: str
    answers: str
    kind: forms.BoundField
    ends: list[forms.BoundField]
    group: forms.BoundField | None


class XlsFormDecisions(forms.Form):
    """Asks about an XLSForm. A question takes its own kind, else its group's, else the rest's."""

    use_required_attribute = False

    def __init__(self, file: FormFile, draft: Survey | None, data: QueryDict) -> None:
        # The prefix follows the file, so that no answer given for one form holds for another.
        super().__init__(
            data, prefix=f"form-{digest(json.dumps(vars(file)))[:12]}", label_suffix=""
        )
        self.outline = outline = Outline(file, draft)
        self.seen = self.add_prefix("rest") in data
        self._ask_languages()
        self.full_clean()
        outline.use_languages({name: self._get(each) for each, name in self._languages.items()})
        self._ask_kind("rest", "All questions that get no kind below", "Choose…", [*_KINDS])
        for candidate in outline.candidates.values():
            self._ask_about(candidate)
        self.full_clean()
        for candidate in outline.candidates.values():
            self._decide(candidate)

    def _get(self, name: str) -> Any:
        return self.cleaned_data.get(name, "")

    def _ask_languages(self) -> None:
        languages = self.outline.languages
        self._languages = {f"language-{n}": name for n, name in enumerate(languages.untagged)}
        choices = [*BUILT_IN.items(), *list_other_languages()] if self._languages else []
        for field, name in self._languages.items():
            assumed = dict(choices).get(languages.tags.get(name, ""))
            unset = "Choose…" if name == languages.own else "Leave it out"
            self.fields[field] = forms.ChoiceField(
                label="The form's language" if name == UNNAMED else f"Which language is “{name}”?",
                choices=[("", f"Not named, so {assumed}" if assumed else unset), *choices],
                required=False,
            )

    def _ask_kind(self, name: str, label: str, unset: str, kinds: list[str]) -> None:
        choices = [("", unset), *((kind, _SHORT_KINDS[kind]) for kind in kinds)]
        self.fields[name] = forms.ChoiceField(label=label, choices=choices, required=False)

    def _ask_about(self, candidate: AskableRow) -> None:
        row, key = candidate.row, candidate.key
        if group := _find_group(row):
            label = self.outline.languages.word(group.label)[OWN]
            self._ask_kind(f"group-{group.number}", label, "As all the rest", [*_SHORT_KINDS])
        usual = "As its group" if group else "As all the rest"
        unset = f"As in the file: {row.kind}" if row.kind else usual
        self._ask_kind(f"kind-{key}", key, unset, [*candidate.list_kinds(), OMIT])
        for end, label in (("min", "From"), ("max", "to")) if candidate.needs_range else ():
            self.fields[f"{end}-{key}"] = forms.IntegerField(label=label, required=False)

    def _decide(self, candidate: AskableRow) -> None:
        key, group = candidate.key, _find_group(candidate.row)
        usual = (group and self._get(f"group-{group.number}")) or self._get("rest")
        ends = {end: self._get(f"{end}-{key}") for end in ("min", "max")}
        given = {end: value for end, value in ends.items() if isinstance(value, int)}
        candidate.decide(self._get(f"kind-{key}"), usual, given or None)

    def convert(self) -> Source | None:
        """Return None while an answer is missing. A range is asked for once, and may stay empty."""
        unasked = not self.seen and any(c.needs_range for c in self.outline.candidates.values())
        if self.errors or self.outline.undecided or unasked:
            return None
        return convert_form(self.outline)

    def list_languages(self) -> list[forms.BoundField]:
        return [self[name] for name in self._languages]

    def list_rows(self) -> list[KindRow]:
        word, rows, last = self.outline.languages.word, [], None
        for each in self.outline.candidates.values():
            row, group = each.row, _find_group(each.row)
            options = [] if each.needs_range else each.find_answers().options
            labels = [word(option.label).get(OWN, option.name) for option in options]
            is_number = options and not row.options
            rows.append(
                KindRow(
                    each,
                    word(row.label or row.hint).get(OWN, row.name),
                    f"{labels[0]} to {labels[-1]}" if is_number else join_first(labels, 6),
                    self[f"kind-{each.key}"],
                    [self[f"{end}-{each.key}"] for end in ("min", "max") if each.needs_range],
                    self[f"group-{group.number}"] if group and group is not last else None,
                )
            )
            last = group
        return rows


def _find_group(row: XlsRow) -> XlsRow | None:
    """Return the innermost of the row's groups that has a label."""
    return next((group for group in reversed(row.groups) if group.label), None)


class VisibilityForm(forms.Form):
    """Asks whether the survey's privacy or the conditions give way. Neither is preselected."""

    use_required_attribute = False

    def __init__(self, conflict: PolicyConflict, draft: Survey | None, data: QueryDict) -> None:
        # An answer holds only for the conflict that it was given for.
        super().__init__(data, prefix=f"policy-{digest(conflict.messages)[:12]}")
        self.conflict = conflict
        choices = (
            [] if draft else [(p.name, POLICY_ANSWERS[p.name].label) for p in conflict.policies]
        )
        if conflict.droppable:
            start = "Keep" if draft else "Perhaps: keep"
            keep = f"{start} “{conflict.policy.label}”, and leave these conditions out."
            choices.append((_DROP, keep))
        self.fields["way"] = forms.ChoiceField(
            choices=choices, widget=forms.RadioSelect, required=False
        )

    def read(self) -> Visibility | None:
        if not (self.is_valid() and (way := self.cleaned_data["way"])):
            return None
        if way == _DROP:
            return Visibility(drop_conditions=True)
        return Visibility(POLICY_ANSWERS[way].fields)
