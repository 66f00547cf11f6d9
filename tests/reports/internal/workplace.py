"""A made-up workplace of 400 people in 7 departments and 21 teams, and its 35 questions."""

import csv
import io
import random
from statistics import NormalDist

OFTEN = ["Never", "Seldom", "Sometimes", "Often", "Always"]
NOT_APPLICABLE = "not_applicable"
# A minus marks a reversed question, and a star one that may not apply.
SCORES = {
    "Workload": [
        "-I take work home to keep up",
        "-My deadlines cannot be met",
        "-I skip breaks because there is too much to do",
        "-Urgent requests push aside my planned work",
        "-*I am called on outside my shifts",
    ],
    "Autonomy": [
        "I decide in which order I do my tasks",
        "I can try a better way of doing things",
        "I can move my hours when life requires it",
        "-I wait for approval of small decisions",
        "My judgement is trusted",
    ],
    "Management": [
        "My manager has time for me when I need it",
        "My manager's feedback helps me to improve",
        "My manager stands up for our team",
        "-I hear from my manager only when something is wrong",
        "*My yearly review is worth the time",
    ],
    "Teamwork": [
        "Colleagues step in when I am stuck",
        "We share what we know",
        "Handovers in my team are complete",
        "-I am left alone with problems that belong to all of us",
        "We settle disagreements openly",
    ],
    "Respect": [
        "-I am bullied at work",
        "-People talk over me in meetings",
        "-*Customers are abusive to me",
        "Credit goes to those who did the work",
        "I can admit a mistake without fear",
    ],
    "Clarity": [
        "I know what good work looks like in my job",
        "I know who decides what",
        "-I get instructions that contradict each other",
        "I see how my work helps the organization",
        "Our priorities last long enough to act on",
    ],
    "Change": [
        "I hear of changes before they reach me",
        "The reasons for a change are explained",
        "We are asked before our work is reorganized",
        "*I am trained on new systems in time",
        "Something comes of surveys like this one",
    ],
}
ITEMS = [
    {
        "key": f"{score.lower()}{number}",
        "text": text.lstrip("-*"),
        "score": score,
        "reverse": text.startswith("-"),
        "not_applicable": "Does not apply to me" * ("*" in text),
    }
    for score, texts in SCORES.items()
    for number, text in enumerate(texts, 1)
]
HEADCOUNTS = {
    "Engineering": {"Platform": 30, "Mobile": 24, "Testing": 16},
    "Operations": {"Warehouse": 36, "Dispatch": 26, "Fleet": 18},
    "Sales": {"Field sales": 26, "Key accounts": 18, "Bids": 14},
    "Support": {"Helpdesk": 28, "Complaints": 20, "Returns": 16},
    "Finance": {"Payroll": 14, "Ledger": 18, "Purchasing": 12},
    "Marketing": {"Brand": 16, "Events": 14, "Web shop": 16},
    "People": {"Recruiting": 14, "Training": 12, "Wellbeing": 12},
}
DEPARTMENTS = list(HEADCOUNTS)
TEAMS = {team: department for department, teams in HEADCOUNTS.items() for team in teams}
USUAL = dict(zip(SCORES, (0.55, 0.66, 0.62, 0.78, 0.84, 0.72, 0.42), strict=True))
# Operations is overloaded, one team is disrespected, and Support gets a better manager.
UNUSUAL = {
    ("Operations", "Workload"): (0.18, 0.16, 0.2),
    ("Support", "Management"): (0.1, 0.62, 0.74),
    ("Support", "Workload"): (0.3, 0.28, 0.3),
    ("Engineering", "Autonomy"): (0.9, 0.9, 0.9),
    ("Field sales", "Respect"): (0.8, 0.35, 0.5),
}
QUESTIONS = [
    *({"kind": "direct", "type": "scale", "choices": OFTEN} | item for item in ITEMS),
    {"key": "dept", "text": "Your department", "kind": "background", "choices": DEPARTMENTS},
    {"key": "team", "text": "Your team", "kind": "background", "choices": list(TEAMS)}
    | {"within": "dept", "parents": list(TEAMS.values())},
]


def write_sheet():
    columns = dict.fromkeys(name for question in QUESTIONS for name in question)
    writer = csv.DictWriter(sheet := io.StringIO(), list(columns))
    writer.writeheader()
    for question in QUESTIONS:
        lists = {name: "|".join(question.get(name, ())) for name in ("choices", "parents")}
        writer.writerow(question | lists | {"reverse": "yes" if question.get("reverse") else ""})
    return sheet.getvalue().encode()


def invent_people(wave):
    """Each person's answers, as they are submitted."""
    chance = random.Random(wave)
    return [
        _invent_answers(team, wave, chance)
        for teams in HEADCOUNTS.values()
        for team, people in teams.items()
        for _ in range(people)
    ]


def _invent_answers(team, wave, chance):
    answers = {"dept": DEPARTMENTS.index(TEAMS[team]), "team": list(TEAMS).index(team)}
    moods = {score: chance.gauss(0, 0.6) for score in SCORES}
    for place, item in enumerate(ITEMS):
        score = item["score"]
        shares = UNUSUAL.get((team, score)) or UNUSUAL.get((TEAMS[team], score))
        middle = NormalDist().inv_cdf(shares[wave - 1] if shares else USUAL[score])
        feeling = middle + moods[score] + chance.gauss(0, 0.8) + (place * 3 % 5 - 2) / 6
        liking = sum(feeling > edge for edge in (-1.4, -0.6, 0, 1))
        answers[item["key"]] = 4 - liking if item["reverse"] else liking
        if item["not_applicable"] and chance.random() < 0.15:
            answers[item["key"]] = NOT_APPLICABLE
        elif chance.random() < 0.02:
            answers[item["key"]] = None
    return answers
