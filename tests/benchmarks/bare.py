"""The `leadcheck` command with a bare endpoint: one ORM query. Serving processes import this too."""

import django

from leadcheck import cli


def add_endpoint():
    from django.urls import include, path
    from ninja import NinjaAPI

    from classifier.models import Settings
    from leadcheck import urls

    bare = NinjaAPI(urls_namespace="bare")
    bare.post("/call")(lambda request: {"alpha": Settings.objects.get(pk=1).alpha})
    # Under the API's prefix it skips the pages' middleware, as the API does.
    routes = bare.urls[0]
    urls.urlpatterns[:0] = [path(prefix, include(routes)) for prefix in ("api/v1/bare/", "bare/")]


django.setup()
add_endpoint()
if __name__ == "__main__":
    cli.main()
