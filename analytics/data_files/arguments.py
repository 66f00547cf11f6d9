"""The command line of `twocoin analyze`, and the design that it gives each answer."""

import argparse
import csv
from functools import partial
from typing import Any, NoReturn

from analytics.data_files.cells import read_probability
from surveys.common.quoting import quote
from surveys.definition.mechanisms import (
    NAMED,
    ChoiceDesign,
    Design,
    FieldDesign,
    ListDesign,
    Mechanism,
)
from surveys.definition.mechanisms.field import MODELS

SUMMARY = "Analyses already randomized answers in a data file, with no server or database."
_DESIGN_NAMES = (*NAMED, *MODELS, "choices", "list")
_TAKES = {
    **{name: (*model.chances, *model.optional) for name, model in MODELS.items()},
    "choices": ("choices", "forced"),
    "list": ("treated", "items"),
    **dict.fromkeys(NAMED, ("choices",)),
}


class UsageError(Exception):
    pass


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


class _AppendWithPlace(argparse.Action):
    """Note a flag and its value, with the number of answers that were named before it."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, value: object, flag: object = None
    ) -> None:
        namespace.design_flags.append((len(namespace.answer), self.dest, value))


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="twocoin analyze",
        description=SUMMARY,
        epilog="Example: twocoin analyze study.csv --answer copied --design die --by year",
        allow_abbrev=False,
    )
    parser.add_argument("file", metavar="FILE", help="a .csv, .xlsx, .sav or .dta file")
    add = partial(parser.add_argument, action="append", default=[])
    add(
        "--answer",
        required=True,
        metavar="COL",
        help="a column of randomized answers; repeat it for more, and their associations",
    )
    add("--by", metavar="COL", help="compare the groups that this column names")
    add(
        "--regress",
        action="extend",
        type=_split_names,
        metavar="COL,COL",
        help="fit a logistic regression on these columns; age^2 is the square of age",
    )
    add(
        "--numeric",
        action="extend",
        type=_split_names,
        metavar="COL,COL",
        help="in the regression, use the codes of these labelled columns as numbers",
    )
    add(
        "--outcome",
        metavar="COL",
        help="regress this direct yes/no column, with the true answer as the last predictor",
    )
    parser.add_argument(
        "--always-no",
        action="store_true",
        help="from 3 to 6 answers, estimate who always says no, and correct each share",
    )
    parser.add_argument("--json", action="store_true", help="print JSON instead of tables")
    _add_design_flags(parser)
    _add_file_flags(parser)
    return parser


def _add_design_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "the design",
        "Every answer needs one. F is a chance, such as 0.2 or 1/6. A column's name gives each row "
        "its own. If the answers differ in design, give each its flags after its --answer.",
    )
    parser.set_defaults(design_flags=[])
    add = partial(group.add_argument, action=_AppendWithPlace, default=argparse.SUPPRESS)
    add(
        "--design",
        type=str.lower,
        choices=_DESIGN_NAMES,
        metavar="NAME",
        help=", ".join(_DESIGN_NAMES),
    )
    for flag, meaning in {
        "--forced-yes": "the chance of having to say yes",
        "--forced-no": "the chance of having to say no",
        "--p": "; ".join(f"{name}: {m.about_p}" for name, m in MODELS.items() if m.about_p),
        "--unrelated-share": "estimated if it is not given and p takes two values",
    }.items():
        add(flag, type=_read_chance_or_column, metavar="F|COL", help=meaning)
    add("--opposite", metavar="COL", help="crosswise: 1 where the unrelated share was 1 - p, or 0")
    add("--choices", type=_split_names, metavar="A,B,C", help="all choices of such a question")
    add("--forced", type=_read_chance, metavar="F", help="the chance that each choice is forced")
    add("--treated", metavar="COL", help="list: the column that is 1 or yes for the long list")
    add("--items", type=int, metavar="J", help="list: its statements, without the sensitive one")


def _add_file_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the file")
    add = partial(group.add_argument, action="append", default=[])
    add(
        "--yes",
        metavar="VALUE",
        help="the value that means yes, for answers not coded yes/no, Y/N, true/false or 1/0",
    )
    add("--missing", metavar="VALUE", help="a code for no answer, such as -99; repeat it for more")
    add("--keep", metavar="VALUE", help="a real value that looks like NA, -99 or a total")
    add(
        "--where",
        type=_split_condition,
        metavar="COL=VALUE",
        help="use only these rows; repeat it for more columns, or for other values of one",
    )
    add("--count", metavar="COL", help="the number of people that each row stands for")
    add("--weight", metavar="COL", help="sampling weights")
    group.add_argument("--unweighted", action="store_true", help="ignore an SPSS file's own weight")
    group.add_argument("--encoding", metavar="NAME", help="such as windows-1250 or shift_jis")
    group.add_argument("--sheet", metavar="NAME", help="the workbook's sheet to read")


def _read_chance(text: str) -> float:
    chance = read_probability(text)
    if chance is None or not 0 <= chance <= 1:
        raise argparse.ArgumentTypeError(
            f"{quote(text)} is not a probability. Give a decimal or a fraction from 0 to 1, "
            "such as 0.25 or 1/6."
        )
    return chance


def _read_chance_or_column(text: str) -> float | str:
    is_name = any(map(str.isalpha, text)) and text.lower() not in ("nan", "inf")
    return text if is_name and read_probability(text) is None else _read_chance(text)


def _split_condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not equals or not column.strip() or column.endswith(("!", "<", ">")):
        raise argparse.ArgumentTypeError(f"{quote(text)} is not of the form COL=VALUE.")
    return column.strip(), value.strip()


def _split_names(text: str) -> list[str]:
    """Split at commas, except inside quotation marks, as in a CSV file."""
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    if names := [name.strip() for row in rows for name in row if name.strip()]:
        return names
    raise argparse.ArgumentTypeError("Name at least one column.")


def read_options(options: argparse.Namespace) -> dict[str, Any]:
    """Turn the parsed flags into the arguments of `analyze_file`, whose keywords they share."""
    where: dict[str, list[str]] = {}
    for column, value in options.where:
        where.setdefault(column, []).append(value)
    keywords: dict[str, Any] = vars(options) | {"design": _choose_designs(options), "where": where}
    for flag in ("by", "count", "weight", "outcome"):
        if len(keywords[flag]) > 1:
            advice = " To allow for several at once, use --regress." if flag == "by" else ""
            raise UsageError(f"--{flag} takes one column.{advice}")
        keywords[flag] = next(iter(keywords[flag]), None)
    taken = {"file", "json", "answer", "design_flags"}
    return {name: value for name, value in keywords.items() if name not in taken}


def _choose_designs(options: argparse.Namespace) -> list[Mechanism]:
    """Return each answer's design.

    If flags follow more than one --answer, each belongs to the answer before it. Otherwise they
    hold for all answers, as do flags that come before the first.
    """
    apart = len({place for place, _, _ in options.design_flags if place}) > 1
    designs = []
    for number, answer in enumerate(options.answer, 1):
        given: dict[str, Any] = {}
        for place, flag, value in options.design_flags:
            if apart and place not in (0, number):
                continue
            if flag in given:
                raise UsageError(
                    f"{_spell(flag)} is given twice for {quote(answer)}. If answers differ in "
                    "design, put each one's flags after its --answer. If rows do, give the name "
                    "of the column that holds their chance."
                )
            given[flag] = value
        try:
            designs.append(_build_design(_take_name(given, answer), given))
        except ValueError as error:
            raise UsageError(str(error)) from None
    return designs


def _take_name(given: dict[str, Any], answer: str) -> str:
    """Remove the design's name from the flags, and check that it takes the others."""
    forces = {"forced_yes", "forced_no"} & given.keys()
    name: str = given.pop("design", "forced" if forces else "choices" if "forced" in given else "")
    if not name:
        raise UsageError(
            f"Say how {quote(answer)} was randomized, for example with --design two-coin, or with "
            "--design direct if it was not. For Twocoin's own rows, the Export tab has the command."
        )
    for flag in given:
        if flag in _TAKES[name]:
            continue
        if flag in forces:
            raise UsageError("Give either --design or --forced-yes and --forced-no, not both.")
        takers = ", ".join(design for design, flags in _TAKES.items() if flag in flags)
        raise UsageError(
            f"{_spell(flag)} does not go with --design {name}. It is for --design {takers}."
        )
    return name


def _build_design(name: str, given: dict[str, Any]) -> Mechanism:
    if name in NAMED:
        design, choices = NAMED[name], given.get("choices")
        if not choices:
            return design
        return ChoiceDesign(choices, (design.forced_yes + design.forced_no) / len(choices), name)
    if name == "choices":
        if len(given) < 2:
            raise UsageError("Give both --choices and --forced, the chance of each being forced.")
        return ChoiceDesign(**given)
    if name == "list":
        if len(given) < 2:
            raise UsageError(
                "--design list needs --treated COL, which says who had the long list, and "
                "--items J, the length of the short one."
            )
        return ListDesign(**given)
    if name == "forced" and len(given) < 2:
        raise UsageError("Give both --forced-yes and --forced-no. One of them may be 0.")
    if name != "forced" and "p" not in given:
        raise UsageError(f"--design {name} needs --p: a chance, or the column that holds it.")
    field = FieldDesign(name, **given)
    if field.has_two_samples and not field.columns:
        other = "--unrelated-share, or " if name == "unrelated" else ""
        raise UsageError(
            f"With one value of p, --design {name} cannot tell the share from its second unknown. "
            f"Give {other}--p COL, naming a column with a value for each of two samples."
        )
    if field.columns:
        return field
    if name == "forced":
        return Design(**given)
    field.find_false_rates()  # Refuses a design that says nothing, before any file is read.
    return field


def _spell(flag: str) -> str:
    return f"--{flag.replace('_', '-')}"
