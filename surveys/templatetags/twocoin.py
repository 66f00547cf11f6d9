from django import template

from surveys.designs import format_epsilon

register = template.Library()
register.filter("epsilon", format_epsilon)
