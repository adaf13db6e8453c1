import gc

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

from leadcheck.cli import configure

configure()
application = get_wsgi_application()
get_resolver().url_patterns  # noqa: B018 - import the views now, not during the first request
gc.freeze()
