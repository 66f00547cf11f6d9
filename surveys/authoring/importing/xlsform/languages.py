"""Finds the tag of each of a form's languages, and turns its texts into plain ones by tag."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from babel import Locale
from django.core.exceptions import ValidationError
from django.utils import translation

from surveys.authoring.importing.labels import fold_accents
from surveys.authoring.importing.xlsform.rows import UNNAMED, Option, ParsedForm, Text, cite
from surveys.common.languages import BUILT_IN, name_in_english, spell_tag
from surveys.common.lists import join_words

# A wording is one text in several languages, keyed by tag. The survey's own is under `OWN`.
Wording = dict[str, str]
OWN = ""
_USUAL = "en"


class Languages:
    """A form's languages. `given` has the tags that the owner chose, by the form's names."""

    def __init__(self, form: ParsedForm, given: Mapping[str, str], of_draft: str = "") -> None:
        self.of_draft = of_draft
        labelled = Counter(name for row in form.rows for name in row.label)
        texts = [text for row in form.rows for text in (row.label, row.hint)]
        lists = {row.list_name: row.options for row in form.rows}
        texts += [option.label for options in lists.values() for option in options]
        names = dict.fromkeys([*labelled, *(name for text in texts for name in text)])
        self.names = list(names)
        # The owner is asked about each name from which no tag can be read.
        self.untagged = [name for name in names if name != UNNAMED and not find_tag(name)]
        # The tag of each language that is imported, by the form's name for it.
        self.tags = {name: tag for name in names if (tag := given.get(name) or find_tag(name))}
        self.own = self._choose_own(form.default_language, labelled)
        if self.own == UNNAMED:
            self.untagged.insert(0, UNNAMED)
            assumed = of_draft or _USUAL
            if UNNAMED not in self.tags and assumed not in self.tags.values():
                self.tags[UNNAMED] = assumed
        else:
            self.tags.pop(UNNAMED, None)
        self.assumed = self.own == UNNAMED and not given.get(UNNAMED)
        # Two sheets may spell one language differently. But two columns of the same text cannot
        # share a tag, so the later one is left out.
        for together in dict.fromkeys(map(tuple, texts)):
            taken = {self.tags.get(self.own): self.own} if self.own in together else {}
            for name in (name for name in together if name in self.tags):
                if taken.setdefault(self.tags[name], name) != name:
                    del self.tags[name]
        self.left_out = [name for name in names if name not in (*self.tags, UNNAMED, self.own)]
        # Columns without a language stand in for the form's default, as they do in ODK.
        spellings = [name for name, tag in self.tags.items() if tag == self.tags.get(self.own)]
        default = [] if form.default_language in labelled else [form.default_language]
        self._own_names = [self.own, *spellings, UNNAMED, *default]

    def _choose_own(self, default: str, labelled: Counter[str]) -> str:
        """Prefer the draft's language, then the form's default, then the one with most labels."""
        for tag in filter(None, [self.of_draft, self.tags.get(default) or find_tag(default)]):
            if name := next((each for each in labelled if self.tags.get(each) == tag), None):
                return name
        fullest = max(labelled, key=labelled.__getitem__, default=default)
        return default if default != UNNAMED and default in labelled else fullest

    def get_own_tag(self) -> str:
        if self.own not in self.tags:
            named = self.own != UNNAMED
            which = cite(self.own) if named else "the columns that name none"
            raise ValidationError(
                f"Twocoin cannot tell the language of {which}. Choose it, or give its tag in the "
                "columns' names, as in “label::Kiswahili (sw)”."
            )
        return self.tags[self.own]

    @property
    def others(self) -> list[str]:
        """The tags of the translations."""
        own = (self.tags.get(self.own), self.of_draft)
        return [tag for tag in dict.fromkeys(self.tags.values()) if tag not in own]

    def word(self, text: Text) -> Wording:
        """Key a text by tag. If the survey's own language lacks it, use the first that has it."""
        if not text:
            return {}
        own = next(text[name] for name in (*self._own_names, *text) if name in text)
        others = self.others
        found = {tag: text[n] for n, tag in self.tags.items() if n in text and tag in others}
        return {OWN: own} | found

    def lacks_own(self, text: Text) -> bool:
        return bool(text) and not text.keys() & {*self._own_names, ""}

    def find_yes(self, options: Sequence[Option]) -> int | None:
        """Return the place of the yes, if two choices say just what Twocoin's Yes and No do."""
        if len(options) != 2:
            return None
        first, second = (option.label for option in options)
        shared = [name for name in first if name in second]
        pairs = [(fold_accents(first[name]), fold_accents(second[name])) for name in shared]
        if not any(is_built_in(tag) for name, tag in self.tags.items() if name in first):
            names = options[0].name.lower(), options[1].name.lower()
            # An unnamed language may well be a built-in one, with other words than yes and no.
            if first.keys() <= self.tags.keys():
                pairs.append(names)
        for pair in pairs:
            if pair in (known := _list_yes_and_no()) or pair[::-1] in known:
                return int(pair not in known)
        return None

    def list_notes(self) -> Iterator[str]:
        own = self.get_own_tag()
        if self.assumed and not self.of_draft:
            yield f"The form names no language, so it is taken to be {name_in_english(own)}."
        if self.of_draft not in ("", own):
            yield (
                f"Your draft is in {name_in_english(self.of_draft)}, which the form does not have, "
                f"so the questions are added in {name_in_english(own)}."
            )
        for name in self.left_out:
            yield (
                f"The language {cite(name)} is left out, because it has no tag of its own. Choose "
                "one, or give it in the columns' names, as in “label::Kiswahili (sw)”."
            )
        tags = dict.fromkeys(self.tags.values())
        if foreign := [name_in_english(tag) for tag in tags if not is_built_in(tag)]:
            yield (
                f"Twocoin's buttons and explanations are not built in for {join_words(foreign)}. "
                "After saving, translate them under Languages. The checklist says what is missing."
            )


def is_built_in(tag: str) -> bool:
    return tag.partition("-")[0] in BUILT_IN


def find_tag(name: str) -> str | None:
    """Read “Kiswahili (sw)”, “Swahili” or “sw”. A word of three letters may be a name or a tag."""
    name = unicodedata.normalize("NFKC", name[:200])
    if (code := re.search(r"\(\s*([\w-]+)\s*\)\s*$", name)) and (tag := spell_tag(code[1])):
        return tag
    is_tag = re.fullmatch(r"[A-Za-z]{2}([-_]\w+)*", name)
    return _list_tags_by_name().get(fold_accents(name)) or (spell_tag(name) if is_tag else None)


@cache
def _list_tags_by_name() -> dict[str, str]:
    """Key every tag by its language's English name, and each built-in one by its own too."""
    english = {fold_accents(name): spell_tag(code) for code, name in Locale("en").languages.items()}
    own = {fold_accents(name): tag for tag, name in BUILT_IN.items()}
    return {name: tag for name, tag in (english | own).items() if tag}


@cache
def _list_yes_and_no() -> set[tuple[str, str]]:
    pairs = set()
    for tag in BUILT_IN:
        with translation.override(tag):
            yes, no = translation.gettext("Yes"), translation.gettext("No")
        pairs.add((fold_accents(yes), fold_accents(no)))
    return pairs
