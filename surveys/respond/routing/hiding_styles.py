"""Styles that hide what does not apply, in the form without a script.

Styles can neither read a typed number nor clear an answer. So a question that waits for a number
is always shown, and so is one that has an answer, which would otherwise be sent unseen. Each such
question says in words whom it is for, which also serves browsers that know no `:has()`.
"""

from django.utils.safestring import SafeString

from surveys.definition.gates import Requirement
from surveys.respond.form import Form, FormField
from surveys.respond.form_sections import arrange_sections

_ANSWERED = ':has(:checked:not([value=""]),.typed input:not(:placeholder-shown))'
_NOTE = ".only-if{display:block;margin-bottom:.3rem}"


def write_hiding_styles(form: Form) -> SafeString:
    """Write the styles. They are safe because they hold keys and values, and no owner's text."""
    if not any(field.needs for field in form.fields):
        return SafeString("")
    asked = {field.key: field for field in form.fields if field.is_asked}
    met = {
        requirement: _select_met(source, requirement)
        for requirement in {each for field in asked.values() for each in field.needs or ()}
        if (source := asked.get(requirement.source.key))
        and source.question.answer_type.control != "text"
    }
    # For each question's key, a selector that matches the form while the question does not apply.
    closed = {
        key: f":not({selector})"
        for key, field in asked.items()
        if (selector := "".join(met.get(each, "") for each in field.needs or ()))
    }
    rules = [_NOTE]
    for key, unmet in closed.items():
        rules.append(f"form{unmet} #q-{key}:not({_ANSWERED}){{display:none}}")
        rules.append(f"form{unmet} #q-{key}-if *{{color:var(--danger)}}")
    for frame, members in _list_frames(form):
        keys = [field.key for field in members]
        if keys and closed.keys() >= set(keys):
            unmet = "".join(dict.fromkeys(closed[key] for key in keys))
            rules.append(f"form{unmet} {frame}:has(#q-{keys[0]}):not({_ANSWERED}){{display:none}}")
    return SafeString("".join(rules))


def _select_met(source: FormField, requirement: Requirement) -> str:
    inputs = ",".join(f'[value="{value}"]' for value in source.find_inputs(requirement))
    return f":has(#q-{source.key} :is({inputs}):checked)"


def _list_frames(form: Form) -> list[tuple[str, list[FormField]]]:
    """List a selector for each section, block and grid, with the fields in it."""
    sections = arrange_sections(form)
    blocks = [block for section in sections for block in section.blocks]
    return [
        *(("> div", section.fields) for section in sections),
        *((".block", block.fields) for block in blocks),
        *((".grid", run) for block in blocks for run in block.runs if len(run) > 1),
    ]
