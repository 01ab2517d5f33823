"""Accounts, roles and API tokens."""

from axes.utils import reset
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest
from django.utils.http import urlsafe_base64_encode

from studyplatform.problems import InputError, quote
from surveys.actions.audit import lock, record
from surveys.links import link
from surveys.models import ApiToken, Membership, Study, User
from surveys.models.studies import ROLES
from surveys.tokens import hashed, new_token


@transaction.atomic
def create_account(*, actor: User | None, username: str, is_admin: bool = False, password: str | None = None) -> User:
    """Without a password, the account waits for its owner to follow a `password_link`."""
    user = User(username=username.strip(), is_admin=is_admin)
    user.set_password(password)
    try:
        user.clean_fields()
    except ValidationError:
        raise InputError("An account's name has up to 150 letters, digits and @ . + - _, with no spaces.") from None
    user.clean()
    if User.objects.filter(username__iexact=user.username).exists():
        raise InputError(f"There is already an account {quote(user.username)}.")
    user.save()
    record(None, actor, "account created", f"{user.username}{' (admin)' * is_admin}")
    return user


@transaction.atomic
def password_link(*, actor: User | None, user: User, request: HttpRequest | None = None) -> str:
    """An invitation or a reset. Setting the password, or logging in, ends the link."""
    record(None, actor, "password link made", user.username)
    reset(username=user.username)
    uid = urlsafe_base64_encode(str(user.pk).encode())
    return link("welcome", uid, default_token_generator.make_token(user), request=request)


@transaction.atomic
def change_account(*, actor: User | None, user: User, is_admin: bool, is_active: bool) -> None:
    if user == actor and not (is_admin and is_active):
        raise InputError("You cannot remove your own access. Ask another admin.")
    user.is_admin, user.is_active = is_admin, is_active
    user.save(update_fields=["is_admin", "is_active"])
    state = ("admin" if is_admin else "researcher") if is_active else "disabled"
    record(None, actor, "account changed", f"{user.username}: {state}")


@transaction.atomic
def set_role(*, study: Study, actor: User | None, user: User, role: str) -> None:
    """An empty role removes the person from the study."""
    if role and role not in ROLES:
        raise InputError(f"A role is one of {', '.join(ROLES)}.")
    lock(study)
    owners = list(study.memberships.filter(role="owner").values_list("user", flat=True))
    if owners == [user.pk] and role != "owner":
        raise InputError("A study needs an owner. Make someone else one first.")
    study.memberships.filter(user=user).delete()
    if role:
        Membership.objects.create(study=study, user=user, role=role)
    record(study, actor, "role changed", f"{user.username}: {role or 'removed'}")


@transaction.atomic
def create_token(*, user: User, name: str) -> str:
    token = new_token()
    made = ApiToken.objects.create(user=user, name=name.strip()[:100] or "Unnamed", token_hash=hashed(token))
    record(None, user, "token created", made.name)
    return token


@transaction.atomic
def revoke_token(*, token: ApiToken) -> None:
    record(None, token.user, "token revoked", token.name)
    token.delete()
