"""Language tags (BCP 47): their one spelling, their names and their direction."""

import re
from functools import lru_cache

from babel import Locale, UnknownLocaleError
from babel.core import get_global

# Twocoin's own sentences are translated into these languages.
BUILT_IN = {
    "en": "English",
    "es": "Español",
    "fr": "Français",
    "de": "Deutsch",
    "pt": "Português",
    "ar": "العربية",
}
MAX_TAG = 35
_TAG = re.compile(
    r"(?P<language>[a-z]{2,3})(?:-(?P<script>[a-z]{4}))?(?:-(?P<region>[a-z]{2}|[0-9]{3}))?"
    r"(?P<rest>(?:-(?:[a-z0-9]{5,8}|[0-9][a-z0-9]{3}))*(?:-x(?:-[a-z0-9]{1,8})+)?)"
)
_PRIVATE_USE = re.compile("q[a-t][a-z]")
# Babel has a direction only for the languages whose names it has, but a script for thousands.
_RTL_SCRIPTS = frozenset(
    {"Adlm", "Arab", "Aran", "Gara", "Hebr", "Hung", "Mand", "Mend", "Nkoo", "Rohg", "Samr"}
    | {"Syrc", "Syre", "Syrj", "Syrn", "Thaa", "Yezi"}
)


def spell_tag(text: str) -> str | None:
    """Spell `pt_br` as `pt-BR`. Return None if the text is not the tag of a known language."""
    parts = _TAG.fullmatch(text.lower().replace("_", "-")) if len(text) <= MAX_TAG else None
    if parts is None:
        return None
    language, script, region = parts["language"], parts["script"] or "", parts["region"] or ""
    known = (get_global("likely_subtags"), get_global("language_aliases"), Locale("en").languages)
    if not (any(language in each for each in known) or _PRIVATE_USE.fullmatch(language)):
        return None
    return "-".join(filter(None, [language, script.title(), region.upper()])) + parts["rest"]


@lru_cache(maxsize=256)
def _split(tag: str) -> tuple[str, str, str]:
    """Return the language, the script that it is most likely written in, and any region."""
    parts = _TAG.fullmatch(tag.lower())
    if parts is None:
        return tag, "", ""
    language, _, implied = get_global("language_aliases").get(parts[1], parts[1]).partition("_")
    region = (parts["region"] or "").upper()
    likely = get_global("likely_subtags")
    usual = likely.get(f"{language}_{region or implied}") or likely.get(language, "_")
    return language, (parts["script"] or usual.split("_")[1]).title(), region


def identify_writing(tag: str) -> tuple[str, str]:
    """Return the language and script, which tags such as `zh-TW` and `zh-Hant` share."""
    return _split(tag)[:2]


def is_rtl(tag: str) -> bool:
    return _split(tag)[1] in _RTL_SCRIPTS


@lru_cache(maxsize=256)
def find_locale(tag: str) -> Locale | None:
    """Return Babel's data for this language in this script, if it has any."""
    language, script, region = _split(tag)
    for candidate in (f"{language}-{script}-{region}", f"{language}-{script}"):
        try:
            locale = Locale.parse(candidate, sep="-")
        except (ValueError, UnknownLocaleError):
            continue
        if identify_writing(str(locale).replace("_", "-")) == (language, script):
            return locale
    return None


def name_in_itself(tag: str) -> str:
    """Give a language's own name, such as Kiswahili, or its English name if that is unknown."""
    if tag in BUILT_IN:
        return BUILT_IN[tag]
    locale = find_locale(tag)
    name = _name(tag, locale) if locale and locale.language in locale.languages else None
    return name[0].upper() + name[1:] if name else name_in_english(tag)


def name_in_english(tag: str) -> str:
    return _name(tag, Locale("en")) or tag


def _name(tag: str, locale: Locale) -> str | None:
    first, *rest = tag.split("-")
    name = locale.languages.get(first) or locale.languages.get(_split(tag)[0])
    details = [locale.scripts.get(part) or locale.territories.get(part) or part for part in rest]
    return f"{name} ({', '.join(details)})" if name and details else name


def list_named_languages() -> dict[str, str]:
    """Return the English name of each language that Babel knows, by its tag."""
    names = {code.replace("_", "-"): name for code, name in Locale("en").languages.items()}
    return {tag: name for tag, name in names.items() if tag not in ("und", "mul", "zxx")}
