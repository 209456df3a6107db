"""Showing what is written of candidates."""

from django import template

from elections.display.markdown import as_html

register = template.Library()
register.filter("markdown", as_html)
