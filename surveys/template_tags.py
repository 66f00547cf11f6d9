"""Filters and tags for owners' pages and the methods sheet."""

from django import template

from surveys.accounts.sharing import list_notices
from surveys.common.markup import escape_markdown, quote_markdown, strip_markdown
from surveys.definition.mechanisms import NAMED
from surveys.definition.mechanisms.base import format_epsilon, format_fraction, format_odds
from surveys.heartbeat import explain_blocked_worker, is_worker_behind

register = template.Library()
register.filter("epsilon", format_epsilon)
register.filter("odds_ratio", format_odds)
register.filter("design_name", lambda name: NAMED[name].noun)
register.filter("fraction", format_fraction)
register.filter("plain", escape_markdown)
register.filter("quoted", quote_markdown)
register.filter("words", strip_markdown)
register.simple_tag(is_worker_behind, name="worker_behind")
register.simple_tag(list_notices)
register.simple_tag(explain_blocked_worker)
