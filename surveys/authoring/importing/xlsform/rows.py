"""A form as pyxform understands it, and the list of what an import changes in it."""

from dataclasses import dataclass, field

from django.template.defaultfilters import pluralize

from surveys.common.lists import join_first

# A text is keyed by the form's name for each language, or by `UNNAMED` if its column has none.
Text = dict[str, str]
UNNAMED = "default"
NOTE, GROUP, REPEAT = "note", "group", "repeat"


@dataclass(frozen=True)
class Option:
    """One row of the sheet `choices`. A choice filter reads its other `columns`."""

    name: str
    label: Text
    columns: dict[str, str] = field(default_factory=dict)
    has_media: bool = False


@dataclass(frozen=True, eq=False)
class XlsRow:
    """One row of the sheet `survey`. `groups` are those that it lies in, from the outermost."""

    number: int
    name: str = ""
    type: str = ""
    written_type: str = ""
    groups: tuple["XlsRow", ...] = ()
    label: Text = field(default_factory=dict)
    hint: Text = field(default_factory=dict)
    kind: str = ""
    relevant: str = ""
    constraint: str = ""
    choice_filter: str = ""
    required: bool = False
    # Whether the form works out its answer, or does not let people change it.
    filled_in: bool = False
    appearance: tuple[str, ...] = ()
    parameters: dict[str, str] = field(default_factory=dict)
    list_name: str = ""
    options: tuple[Option, ...] = ()
    or_other: bool = False
    # The columns that the row fills in, but for which Twocoin has no use.
    unread: tuple[str, ...] = ()

    @property
    def place(self) -> str:
        return f"Row {self.number}" + (f" ({self.name[:64]})" if self.name else "")


@dataclass(frozen=True)
class ParsedForm:
    title: str
    default_language: str
    rows: list[XlsRow]
    lists: list[str]
    unread_settings: list[str]
    other_sheets: list[str]


class NoMatch(Exception):
    """Twocoin cannot take this exactly. The message is the cause, to follow the word “because”."""


class Changes:
    """The sentences that tell the owner what each row loses or gains."""

    def __init__(self) -> None:
        self._sentences: dict[XlsRow, dict[str, None]] = {}
        self._lost_conditions: set[int] = set()

    def add(self, row: XlsRow, sentence: str) -> None:
        self._sentences.setdefault(row, {})[sentence] = None

    def leave_out(self, row: XlsRow, cause: object) -> None:
        """Replace all that was listed for the row, which no longer matters."""
        self._sentences[row] = {f"Left out, because {cause}.": None}

    def lose_condition(self, row: XlsRow, column: str, written: str, cause: object) -> None:
        self._lost_conditions.add(row.number)
        self.add(row, f"Its {column} {cite(written)} is left out, because {cause}.")

    def list_by_row(self) -> list[str]:
        rows = sorted(self._sentences, key=lambda row: row.number)
        return [f"{row.place}: {' '.join(self._sentences[row])}" for row in rows]

    def warn_of_conditions(self) -> list[str]:
        if not (rows := [str(number) for number in sorted(self._lost_conditions)]):
            return []
        return [
            f"Some routing is left out, in row{pluralize(rows)} {join_first(rows, 12)}. So "
            "people will be offered questions or choices that the form would have hidden from them."
        ]


def cite(text: str, most: int = 150) -> str:
    line = " ".join(text.split())
    return f"“{line if len(line) <= most else line[: most - 1] + '…'}”"
