"""A totals-only staff survey of 40 questions, with departments and teams."""

import numpy as np

from tests.helpers import AGREEMENT, fill, run_jobs

TOTALS_ONLY = {"release": "tables", "results": "after_close"}
THEMES = {"Demands": 0.35, "Control": 0.6, "Support": 0.7, "Role": 0.85, "Change": 0.5}
# No size is a number that a page could hold for another reason.
TEAMS = {
    "Compilers": ("Engineering", 113),
    "Firmware": ("Engineering", 104),
    "Exports": ("Sales", 107),
    "Retail": ("Sales", 102),
    "Contracts": ("Legal", 3),
}
SCALES = [
    {"key": f"{theme.lower()}{number}", "text": f"Statement {number} about {theme.lower()} at work"}
    | {"kind": "direct", "type": "scale", "choices": AGREEMENT, "score": theme}
    | {"reverse": theme == "Demands", "section": theme if number == 1 else ""}
    for theme in THEMES
    for number in range(1, 8)
]
OTHERS = [
    {"key": "shouted", "text": "Were you shouted at?", "good": "no", "section": "In confidence"},
    {"key": "tabs", "text": "Do you prefer tabs over spaces?"},
    {"key": "editor", "text": "Your editor", "kind": "direct", "choices": ["Vim", "Emacs", "Code"]},
    {"key": "dept", "text": "Your department", "kind": "background", "section": "About you"}
    | {"choices": ["Engineering", "Sales", "Legal"]},
    {"key": "team", "text": "Your team", "kind": "background", "choices": list(TEAMS)}
    | {"within": "dept", "parents": [dept for dept, _ in TEAMS.values()]},
]
LONG, SHORT = SCALES + OTHERS, SCALES[:2] + SCALES[7:9] + OTHERS


def answer(survey, seed=0, lift=0, copies=1):
    """Close it with each team's answers. `lift` is added to every favourable share."""
    random, responses = np.random.default_rng(seed), []
    scales = [question for question in survey.get_questions() if question.type == "scale"]
    for place, (team, (dept, size)) in enumerate(TEAMS.items()):
        for _ in range(size):
            answers = {"team": place, "dept": survey.get_question("dept").choices.index(dept)}
            answers["shouted"] = int(random.random() < (0.5 if team == "Retail" else 0.27))
            answers |= {"tabs": int(random.integers(2)), "editor": int(random.integers(3))}
            for question in scales:
                share = THEMES[question.score] + lift - 0.25 * (team == "Retail")
                point = int(random.choice([3, 4] if random.random() < share else [0, 1, 2]))
                answers[question.key] = 4 - point if question.reverse else point
            responses.append((answers, copies))
    fill(survey, responses)
    run_jobs()
    return survey


def ask_for_link(api, survey, **target):
    return api.post(f"/api/v1/surveys/{survey.slug}/report-links/", target)


def make_link(api, survey, **target):
    response = ask_for_link(api, survey, **target)
    assert response.status_code == 201, response.text
    return response.json()
