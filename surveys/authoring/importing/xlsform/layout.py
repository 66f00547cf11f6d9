"""Finds a place for a form's groups and notes, since Twocoin has only flat sections and help."""

from collections.abc import Sequence

from surveys.authoring.importing.xlsform.languages import OWN, Wording
from surveys.authoring.importing.xlsform.outline import AskedRow, Outline
from surveys.authoring.importing.xlsform.rows import GROUP, NOTE, REPEAT, NoMatch, XlsRow, cite
from surveys.authoring.importing.xlsform.wording import REFERENCE, Writer, join_wordings
from surveys.definition.questions import MAX_SECTION, MAX_TEXT
from surveys.translations.texts import SURVEY_TEXTS


class Layout:
    """Gives the questions their `section` and `help`, and lists what it moves."""

    def __init__(self, outline: Outline, writer: Writer, asked: Sequence[AskedRow]) -> None:
        self.outline, self.writer, self.changes, self.asked = outline, writer, writer.changes, asked
        # The groups and notes that have found a place.
        self.carried: list[XlsRow] = []
        # The introduction and the closing message, if notes make them.
        self.survey_texts: dict[str, Wording] = {}
        self._headings: dict[XlsRow, Wording] = {}
        self._place_groups()
        self._start_sections()
        self._place_notes()

    def count_section_groups(self, row: XlsRow) -> int:
        """Count the row's groups, from the outermost to the innermost that has a heading."""
        return max((n for n, each in enumerate(row.groups, 1) if self._headings[each]), default=0)

    def _place_groups(self) -> None:
        filled = {group for each in self.asked for group in each.row.groups}
        for row in (row for row in self.outline.form.rows if row.type in (GROUP, REPEAT)):
            if row not in filled:
                self.changes.leave_out(row, "none of its questions is asked")
                continue
            self.carried.append(row)
            self._headings[row] = self.writer.write(row, row.label)
            if row.type == REPEAT:
                self.changes.add(row, "Its questions are asked once, and not repeated.")
            if not self._headings[row]:
                self.changes.add(row, "It has no label, so it starts no section.")
            if row.hint:
                self.changes.add(row, "Its hint is left out.")

    def _start_sections(self) -> None:
        """Start a section at each group and after it, since a section lasts until the next."""
        draft = self.outline.draft
        title = draft.title if draft else self.outline.form.title
        in_section = draft and any(question.section for question in draft.get_questions())
        current: tuple[XlsRow, ...] | None = None if in_section else ()
        for asked in self.asked:
            row = asked.row
            if (groups := row.groups[: self.count_section_groups(row)]) == current:
                continue
            current = groups
            if not (heading := join_wordings([self._headings[each] for each in groups], ": ")):
                heading = {OWN: title}
                self.changes.add(
                    row, f"To end the section before it, it starts one: {cite(title)}."
                )
            asked.texts["section"] = self.writer.fit(
                row, heading, MAX_SECTION, "Its section's heading"
            )

    def _place_notes(self) -> None:
        helps: dict[AskedRow, list[Wording]] = {asked: [] for asked in self.asked}
        texts: dict[str, list[Wording]] = {}
        first_rows: dict[str, XlsRow] = {}
        for row in (row for row in self.outline.form.rows if row.type == NOTE):
            try:
                place = self._find_place(row)
            except NoMatch as cause:
                self.changes.leave_out(row, cause)
                continue
            self.carried.append(row)
            markdown = isinstance(place, str)
            parts = [
                self.writer.write(row, each, markdown=markdown) for each in (row.label, row.hint)
            ]
            if isinstance(place, str):
                texts.setdefault(place, []).extend(parts)
                first_rows.setdefault(place, row)
                self.changes.add(row, f"This note goes into the {place.replace('_', ' ')}.")
            else:
                helps[place] += parts
                self.changes.add(row, f"This note goes into the help of row {place.row.number}.")
        for name, parts in texts.items():
            if joined := join_wordings(parts, "\n\n"):
                most, what = SURVEY_TEXTS[name][1], f"The {name.replace('_', ' ')}"
                self.survey_texts[name] = self.writer.fit(first_rows[name], joined, most, what)
        for asked, parts in helps.items():
            row = asked.row
            hint = self.writer.write(row, row.hint) if row.label else {}
            joined = join_wordings([*parts, hint], " ")
            asked.texts["help"] = self.writer.fit(row, joined, MAX_TEXT, "Its help")

    def _find_place(self, note: XlsRow) -> AskedRow | str:
        """Find the question, or name the survey's text, that has the same readers as the note."""
        texts = [*note.label.values(), *note.hint.values()]
        if not texts:
            raise NoMatch("it is a note without words")
        if any(map(REFERENCE.search, texts)):
            raise NoMatch("it is a note that quotes an answer")
        conditions = _list_conditions(note)
        following = next((each for each in self.asked if each.row.number > note.number), None)
        if not (conditions or self.outline.draft):
            if following is None:
                return "closing_message"
            in_section = any(self._headings.get(group) for group in note.groups)
            if following is self.asked[0] and not in_section:
                return "introduction"
        if not following or following.row.groups[: len(note.groups)] != note.groups:
            raise NoMatch("it is a note that no question follows in its group")
        if conditions != _list_conditions(following.row):
            own = f", {cite(note.relevant)}," if note.relevant else ""
            raise NoMatch(f"it is a note whose condition{own} is not that of the next question")
        return following


def _list_conditions(row: XlsRow) -> set[str]:
    return {each.relevant for each in (*row.groups, row)} - {"", "true()"}
