from django import template

from classifier.display import period

register = template.Library()
register.filter("figure", period.shown)
