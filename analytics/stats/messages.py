"""What each warning code means, in words for someone who knows no statistics."""

WARNINGS = {
    "too_few_yes": (
        "Fewer yeses arrived than chance alone should have sent. Some people may have said no "
        "when their coins or die told them to say yes, so the true share may be higher than shown."
    ),
    "too_many_yes": (
        "Fewer noes arrived than chance alone should have sent. Some people may have said yes "
        "when their coins or die told them to say no, so the true share may be lower than shown."
    ),
}
