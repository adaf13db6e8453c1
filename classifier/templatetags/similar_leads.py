from django import template

from classifier.services.checking import similar

register = template.Library()
register.simple_tag(similar.similar_to)
