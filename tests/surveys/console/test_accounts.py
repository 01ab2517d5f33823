import re
from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.utils import timezone

from surveys.actions.accounts import create_account
from tests.support.studies import launch
from tests.support.visitor import Visitor, signed_in

pytestmark = pytest.mark.django_db
PASSWORD = "a long and unusual phrase"


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def log_in(name, password=PASSWORD):
    return Visitor().open("/console/login/").send(username=name, password=password)


def test_an_invitation_link_works_once_and_a_reset_makes_another():
    admin = signed_in(create_account(actor=None, username="admin", is_admin=True))
    for verb, password in [("invite", PASSWORD), ("reset", "another unusual phrase")]:
        link = re.search(
            r'id="password-link">(.*?)<', admin.open("/console/accounts/").send(do=verb, username="kim").html
        )[1]
        assert "Choose a password" in Visitor().open(link)
        assert "no studies yet" in Visitor().open(link).send(new_password1=password, new_password2=password)
        assert "has been used" in Visitor().open(link) and "no studies yet" in log_in("kim", password)
    admin.open("/console/accounts/").send(do="active", username="kim")
    assert "no studies yet" not in log_in("kim", password)
    assert "your own access" in admin.send(do="admin", username="admin")


def test_wrong_passwords_lock_one_account_for_a_while_and_store_no_address():
    for name in ("kim", "lee"):
        create_account(actor=None, username=name, password=PASSWORD)
    for _ in range(5):
        log_in("kim", "wrong")
    assert log_in("kim").status == 429 and "no studies yet" in log_in("lee")
    assert AccessAttempt.objects.get().ip_address is None
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert "no studies yet" in log_in("kim")


def test_roles_are_logged_and_a_study_keeps_an_owner(console, owner):
    launch(owner=owner)
    kim = signed_in(create_account(actor=None, username="kim"))
    console.open("/console/studies/small/team/").send(username="kim", role="analyst")
    assert "A small study" in kim.open("/console/")
    assert "needs an owner" in console.send(username="owner", role="editor")
    console.send(username="kim", role="")
    assert "A small study" not in kim.open("/console/") and "kim: removed" in console.open(
        "/console/studies/small/log/"
    )


def test_a_token_is_stored_hashed_and_can_be_revoked(console, owner):
    token = re.search(r'id="token">(.*?)<', console.open("/console/profile/").send(do="token", name="R").html)[1]
    headers = {"Authorization": f"Bearer {token}"}
    assert Visitor().client.get("/api/studies/", headers=headers).status_code == 200
    assert token not in repr(list(owner.tokens.values()))
    console.send(do=f"revoke:{owner.tokens.get().pk}")
    assert Visitor().client.get("/api/studies/", headers=headers).status_code == 401
