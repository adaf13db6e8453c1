"""Users, each with one role in place of Django's groups and permissions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import Group, User
from django.utils.translation import gettext_lazy as _

from classifier.services.site.roles import Role, assigned_role, set_role


def _role_field() -> forms.Field:
    return forms.TypedChoiceField(
        label=_("Role"),
        choices=Role.choices,
        coerce=lambda value: Role(int(value)),
        help_text=_("Operators check leads. Reviewers also label them and see whole phone numbers."),
    )


class AddForm(auth_forms.UserCreationForm):
    role = _role_field()


class ChangeForm(auth_forms.UserChangeForm):
    role = _role_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["role"] = assigned_role(self.instance)

    def clean(self) -> None:
        super().clean()
        stays_admin = self.cleaned_data.get("role") == Role.ADMIN and self.cleaned_data.get("is_active")
        others = User.objects.filter(is_superuser=True, is_active=True).exclude(pk=self.instance.pk)
        if not stays_admin and not others.exists():
            raise forms.ValidationError(_("The site needs at least one active administrator."))


class PasswordForm(auth_forms.AdminPasswordChangeForm):
    # Django's own text is partly untranslated, and speaks of ways to sign in that leadcheck does not have.
    usable_password_help_text: Any = _("If disabled, the password is lost and this user cannot sign in.")


admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):
    form, add_form, change_password_form = ChangeForm, AddForm, PasswordForm
    add_form_template = "admin/change_form.html"  # Django's own adds a sentence that it has not translated
    fieldsets = (
        (None, {"fields": ("username", "password", "role", "is_active", "first_name", "last_name")}),
    )
    add_fieldsets = ((None, {"fields": ("username", "password1", "password2", "role")}),)
    list_display = ("username", "role_name", "is_active", "last_login")
    list_filter = ("is_active",)

    @admin.display(description=_("Role"))
    def role_name(self, user: User) -> str:
        return str(assigned_role(user).label)

    def save_model(self, request: Any, obj: User, form: Any, change: bool) -> None:
        set_role(obj, form.cleaned_data["role"])

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return False  # histories name them; clear "active" instead
