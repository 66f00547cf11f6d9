from django import template

from analytics.wording import format_percent, format_range

register = template.Library()
register.filter("percent", format_percent)
register.filter("percent_range", format_range)
