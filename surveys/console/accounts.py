"""Accounts, passwords, tokens and each study's team."""

from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.views import PasswordResetConfirmView
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse, reverse_lazy

from studyplatform.problems import InputError, quote
from surveys.actions import accounts as actions
from surveys.console.desk import Desk, StudyDesk, console_view, study_view
from surveys.models import AuditEvent, User
from surveys.models.studies import ROLES


class Welcome(PasswordResetConfirmView):
    template_name = "console/welcome.html"
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("studies")


@console_view
def profile(desk: Desk) -> HttpResponse:
    verb, token = desk.text("do"), ""
    form = PasswordChangeForm(desk.user, desk.request.POST if verb == "password" else None)
    form.fields["old_password"].widget.attrs.pop("autofocus")
    if form.is_valid():
        update_session_auth_hash(desk.request, form.save())
        return desk.done("Your password is changed.")
    if verb == "token":
        token = actions.create_token(user=desk.user, name=desk.text("name"))
    for each in desk.user.tokens.all():
        if verb == f"revoke:{each.pk}":
            actions.revoke_token(token=each)
            return desk.done("The token is revoked.")
    return desk.render("profile", form=form, token=token, tokens=desk.user.tokens.order_by("pk"))


@console_view
def accounts(desk: Desk) -> HttpResponse:
    if not desk.user.is_admin:
        raise PermissionDenied
    verb, name, link = desk.text("do"), desk.text("username"), ""
    with desk.attempt():
        if verb == "invite":
            actions.create_account(actor=desk.user, username=name, is_admin="admin" in desk.request.POST)
        if desk.posted:
            user = get_object_or_404(User, username=User.normalize_username(name.strip()))
            if verb not in ("invite", "reset"):
                admin, active = user.is_admin != (verb == "admin"), user.is_active != (verb == "active")
                actions.change_account(actor=desk.user, user=user, is_admin=admin, is_active=active)
                return desk.done(f"{user.username} is changed.")
            link = actions.password_link(actor=desk.user, user=user, request=desk.request)
    return desk.render("accounts", page=desk.paged(User.objects.order_by("username")), link=link, name=name)


@console_view
def site_log(desk: Desk) -> HttpResponse:
    if not desk.user.is_admin:
        raise PermissionDenied
    return desk.render("log", page=desk.paged(AuditEvent.objects.select_related("actor", "study").order_by("-pk")))


@study_view("analyst")
def team(desk: StudyDesk) -> HttpResponse:
    """Admins can set roles too, so that a study whose owner has left gets another. The log shows it."""
    if not desk.user.is_admin:
        desk.require("owner")
    if desk.posted:
        with desk.attempt():
            name = desk.text("username").strip()
            if not (user := User.objects.filter(username__iexact=name, is_active=True).first()):
                raise InputError(f"There is no account {quote(name)}. An admin can invite them.")
            actions.set_role(study=desk.study, actor=desk.user, user=user, role=desk.text("role"))
            return desk.done("The team is changed.", reverse("studies") if user == desk.user else "")
    members = desk.study.memberships.select_related("user").order_by("user__username")
    return desk.render("team", members=members, roles=ROLES)
