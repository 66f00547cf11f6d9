"""Keep a warning readable in Twocoin's own words, whatever an owner's translation makes of it."""

from django import template
from django.template.base import NodeList, Parser, Token
from django.utils.html import format_html
from django.utils.safestring import SafeString

from surveys.common.direction import drop_isolates
from surveys.common.languages import is_rtl
from surveys.translations.activation import find_stand_in, use_built_in

register = template.Library()


class AlsoBuiltInNode(template.Node):
    def __init__(self, nodelist: NodeList) -> None:
        self.nodelist = nodelist

    def render(self, context: template.Context) -> SafeString:
        shown = self.nodelist.render(context)
        if (tag := find_stand_in()) is None:
            return shown
        with use_built_in(tag):
            built_in = self.nodelist.render(context)
        direction = "rtl" if is_rtl(tag) else "ltr"
        untranslated = built_in == drop_isolates(shown)
        return format_html(
            '{} <span class="built-in" lang="{}" dir="{}">{}</span>',
            "" if untranslated else shown,
            tag,
            direction,
            built_in,
        )


@register.tag
def also_built_in(parser: Parser, token: Token) -> AlsoBuiltInNode:
    """Under an owner's translation of the interface, repeat the content in a built-in language."""
    nodelist = parser.parse(("end_also_built_in",))
    parser.delete_first_token()
    return AlsoBuiltInNode(nodelist)
