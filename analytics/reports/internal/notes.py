"""What a reader must know before believing a figure."""

from analytics.models import Sample
from analytics.reports.internal.source import ReportSource


def write_notes(source: ReportSource) -> list[str]:
    notes = []
    if source.scores:
        notes.append("A score is the mean share of favourable answers, or yeses, to its questions.")
    notes.append("The true figure very likely (95%) lies in its range.")
    if source.earlier_wave:
        notes.append("Changes are in points, and one without a mark may be chance.")
    if any(question.private for question in source.questions):
        notes.append(
            "Chance covers each private answer, so for those questions quote the range: "
            "the figure is only a best guess."
        )
    if any(question.is_list for question in source.questions):
        notes.append(
            "In a list, people said only how many statements apply. That leaves wide ranges, so "
            "quote the range."
        )
    if source.largest_noise or any(result.noise for result in source.everyone.questions):
        notes.append(
            "A little random noise in each count covers people's answers. The ranges allow for it."
        )
    if source.has_groups:
        notes.append("In a small group, even a large gap can go unseen.")
    notes.append("The figures say nothing of those who did not take part.")
    return notes


def warn_of_sample(source: ReportSource) -> str:
    if source.groups.sample != Sample.EXPLORATION or not source.groups.tables:
        return ""
    return (
        "While the holdout lasts, the groups hold only the exploration half. "
        "The overall figures use everyone."
    )
