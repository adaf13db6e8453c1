from django.contrib import admin
from django.contrib.auth import views as auth
from django.urls import include, path, re_path
from django.views.i18n import set_language

from classifier.api import api, no_such_endpoint
from classifier.services.site import setup

admin.autodiscover()

urlpatterns = [
    path("api/v1/", api.urls),
    re_path(r"^api/v1/", no_such_endpoint),
    path("", include("classifier.views.urls")),
    path("admin/", admin.site.urls),
    path("sign-in/", auth.LoginView.as_view(extra_context={"needs_setup": setup.is_needed}), name="login"),
    path("sign-out/", auth.LogoutView.as_view(), name="logout"),
    path(
        "password/",
        auth.PasswordChangeView.as_view(template_name="registration/password.html"),
        name="password_change",
    ),
    path(
        "password/done/",
        auth.PasswordChangeDoneView.as_view(template_name="registration/password.html"),
        name="password_change_done",
    ),
    path("language/", set_language, name="set_language"),
]
