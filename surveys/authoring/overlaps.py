"""Find questions that seem to ask the same thing. It compares words, not meaning."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import combinations

from surveys.definition.gates import find_gates
from surveys.definition.mechanisms.base import format_odds
from surveys.definition.questions import Question

MAX_WARNINGS = 5
# English words that frame a question. Negations are here because a reversed question gives away
# as much as a repeated one.
_FRAME = re.compile(
    r"a|an|the|any|i|me|my|you|your|yourself|it|that|this|to|of|in|on|at|for|during|is|are|am|was"
    r"|were|be|been|do|does|did|have|has|had|ve|would|true|ever|once|never|not|no|t|don|didn|haven"
)
# "How often did you lie?" asks about the same secret as "Did you lie?".
_FRAME_OF_CHOICES = "how often many much times which what when these following"
_ENDING = re.compile(r"(?<=..)(ing|ed|es|s|e)$")
_DOUBLED = re.compile(r"([a-z])\1$")


def warn_of_overlaps(questions: Sequence[Question]) -> list[str]:
    shown = [(n, question) for n, question in enumerate(questions, 1) if not question.is_random]
    numbered = [(n, question, _list_topics(question)) for n, question in shown]
    covers = {q.key: [_find_stems(text) for text in q.cover_texts] for _, q in shown}
    gates, warnings = find_gates(questions), []
    for (first, a, topics_a), (second, b, topics_b) in combinations(numbered, 2):
        topic_a, topic_b = topics_a[0], topics_b[0]
        opening = f"Questions {first} and {second} may ask the same thing."
        if (a.hides_answer and not topic_a) or (b.hides_answer and not topic_b):
            continue
        if a.key in gates and b.key in gates and gates[a.key].excludes(gates[b.key]):
            continue  # Nobody is shown both, as with the two wordings of a split ballot.
        if a.hides_answer and b.hides_answer and (topic_a <= topic_b or topic_b <= topic_a):
            warnings.append(
                f"{opening} If so, they weaken each other's cover{_state_joint_odds(a, b)}. "
                "Consider keeping only one."
            )
        elif a.hides_answer != b.hides_answer:
            hidden, sent = (a, b) if a.hides_answer else (b, a)
            secret, topics = (topic_a, topics_b) if a.hides_answer else (topic_b, topics_a)
            if _gives_away(sent, topics, secret):
                warnings.append(
                    f"{opening} If so, the {sent.kind} question, sent as chosen, gives away "
                    f"the {hidden.kind} one. Remove the {sent.kind} question."
                )
            elif any(cover and _gives_away(sent, topics, cover) for cover in covers[hidden.key]):
                warnings.append(
                    f"Of questions {first} and {second}, the {sent.kind} one may ask what the "
                    "other hides its answer behind. If so, it takes that cover away. Change one."
                )
    if (rest := len(warnings) - MAX_WARNINGS) > 0:
        warnings[MAX_WARNINGS:] = [f"More pairs of questions overlap in the same way: {rest:,}."]
    return warnings


def _state_joint_odds(a: Question, b: Question) -> str:
    """Say how far two private answers shift the odds together. A list has no odds to multiply."""
    if not (a.private and b.private):
        return ""
    one, other = a.design.odds_ratio, b.design.odds_ratio
    both, alone = format_odds(one * other), format_odds(max(one, other))
    return (
        f": the two answers can shift the odds on one secret by {both} to 1, where one alone "
        f"shifts them by {alone} to 1"
    )


def _gives_away(sent: Question, topics: list[frozenset[str]], secret: frozenset[str]) -> bool:
    """Tell whether a question asks the secret. A direct one may also narrow it, or list it."""
    return topics[0] == secret if sent.background else any(secret <= topic for topic in topics)


def _list_topics(question: Question) -> list[frozenset[str]]:
    """List the topic of a question's text and, if it is direct, of its text with each choice."""
    topic = _find_topic(question)
    return [topic, *(topic | _find_stems(choice) for choice in question.choices if question.direct)]


def _find_topic(question: Question) -> frozenset[str]:
    plain = question.background or not question.answer_type.takes_yes
    return _find_stems(question.text) - (frozenset() if plain else _find_stems(_FRAME_OF_CHOICES))


def _find_stems(text: str) -> frozenset[str]:
    words = re.findall(r"\w+", unicodedata.normalize("NFKC", text).casefold())
    stems = (_ENDING.sub("", word) for word in words if not _FRAME.fullmatch(word))
    return frozenset(_DOUBLED.sub(r"\1", stem) for stem in stems)
