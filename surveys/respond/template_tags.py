"""Tags for respondents' pages: who is asking, and the pictures beside questions."""

import base64
from collections.abc import Mapping
from typing import Any

from django import template
from django.conf import settings
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import mark_safe

from surveys.respond.assets import LOGO, load_assets

register = template.Library()


@register.simple_tag
def institution_style(inline: bool = False) -> str:
    """Link to the styles of the institution's name, or put them `inline` in a single file."""
    if not settings.INSTITUTION_NAME:
        return ""
    style = load_assets()["institution.css"]
    if inline:
        return format_html("<style>{}</style>", mark_safe(style.document.plain.decode()))
    return format_html(
        '<link rel="stylesheet" href="{}" integrity="{}">', style.url, style.integrity
    )


@register.simple_tag
def institution(inline: bool = False) -> str:
    if not settings.INSTITUTION_NAME:
        return ""
    logo, source = settings.INSTITUTION_LOGO, ""
    if logo and inline:
        source = f"data:image/png;base64,{base64.b64encode(logo.png).decode()}"
    elif logo:
        source = load_assets()[LOGO].url
    context = {"name": settings.INSTITUTION_NAME, "logo": logo, "source": source}
    return render_to_string("respond/parts/institution.html", context)


@register.simple_tag(takes_context=True)
def picture(context: Mapping[str, Any], text: str) -> str:
    """Show the picture that stands beside this text of the context's `question`, if any does.

    A page without a `picture_folder`, such as a preview or a paper form, holds its pictures itself.
    """
    if not (question := context.get("question")):
        return ""
    for each in question.pictures:
        if text == (each.beside or question.text):
            folder = context["picture_folder"]
            source = f"{folder}{each.name}" if folder else each.image
            return format_html('<img class="picture" src="{}" alt="{}">', source, each.alt)
    return ""
