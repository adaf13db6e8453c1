"""The `leadcheck` command with one more endpoint, which makes one ORM query. Serving processes import it too."""

import django

from leadcheck import cli


def add_endpoint():
    from django.urls import path
    from ninja import NinjaAPI

    from classifier.models import Settings
    from leadcheck import urls

    bare = NinjaAPI(urls_namespace="bare")
    bare.post("/call")(lambda request: {"alpha": Settings.objects.get(pk=1).alpha})
    # Under the API's prefix, so that it skips the same middleware.
    urls.urlpatterns.insert(0, path("api/v1/bare/", bare.urls))


cli.configure()
django.setup()
add_endpoint()
if __name__ == "__main__":
    cli.main()
