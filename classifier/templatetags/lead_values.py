from django import template

from classifier.display import activity, lead_values

register = template.Library()
register.simple_tag(activity.activity_rows)
register.simple_tag(lead_values.fixed_values)
register.simple_tag(lead_values.site_values)
