import re

from django.test import Client

from elections.models import Organiser
from elections.organisers import accounts
from tests.elections.steps import typed_into, words

DETAILS = {"email": "First@Example.org", "password": "a long phrase"}


def test_the_set_up_link_makes_one_operator_and_signs_them_in(client):
    link = accounts.set_up_path()
    assert client.get(link).status_code == 200
    assert not Organiser.objects.exists()
    assert "Look at the example" in words(client.post(link, DETAILS, follow=True))
    again = Client().post(link, DETAILS | {"email": "second@example.org"})
    assert "no longer works" in words(again)
    assert list(Organiser.objects.values_list("email", "is_superuser")) == [
        ("first@example.org", True)
    ]
    assert accounts.set_up_path() is None


def test_a_guessed_set_up_link_makes_nobody(client):
    assert client.post("/set-up/guess/", DETAILS).status_code == 404
    assert not Organiser.objects.exists()


def test_the_sign_in_page_never_gives_the_set_up_link_away(client):
    page = client.get("/", follow=True)
    assert "not set up yet" in words(page)
    assert accounts.set_up_path().split("/")[2] not in page.text


def test_a_weak_password_is_refused_and_the_address_kept(client):
    page = client.post(accounts.set_up_path(), DETAILS | {"password": "1234"})
    assert "too short" in words(page)
    assert typed_into(page, "email") == DETAILS["email"]


def test_a_sign_in_link_survives_a_mail_scanner_and_works_once(client):
    link = accounts.sign_in_path(accounts.invite("new@example.org"))
    Client().get(link, follow=True)
    form = client.get(link).url
    assert "Your elections" in words(client.post(form, DETAILS, follow=True))
    assert "no longer works" in words(Client().get(link, follow=True))


def test_an_address_signs_in_in_any_letter_case(client, owner):
    def attempt(password):
        details = {"username": "OWNER@example.org", "password": password}
        return words(client.post("/sign-in/", details, follow=True))

    assert "do not match an account" in attempt("wrong")
    assert "Your elections" in attempt("a long phrase")


def test_an_operator_invites_an_organiser_from_the_admin(client):
    client.force_login(Organiser.objects.create_superuser("operator@example.org"))
    fields = {"email": "New@example.org", "is_active": "on"}
    page = client.post("/admin/elections/organiser/add/", fields, follow=True)
    link = re.search(r"http://testserver(/welcome/\S+/)", words(page))[1]
    assert "Sign in as new@example.org" in words(Client().get(link, follow=True))


def test_an_operator_cannot_lock_themselves_out(client):
    operator = Organiser.objects.create_superuser("operator@example.org")
    client.force_login(operator)
    base = "/admin/elections/organiser/"
    client.post(f"{base}{operator.pk}/change/", {"email": operator.email})
    client.post(f"{base}{operator.pk}/delete/", {"post": "yes"})
    client.post(base, {"action": "delete_selected", "_selected_action": operator.pk, "post": "yes"})
    assert list(Organiser.objects.values_list("is_active", "is_superuser")) == [(True, True)]
