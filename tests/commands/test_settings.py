"""What each environment variable comes to, however it is written."""

import re
import runpy
import sqlite3
import traceback
from contextlib import closing
from email import message_from_bytes, policy
from types import SimpleNamespace

import pytest
import yaml
from django.core.exceptions import ImproperlyConfigured
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address
from django.test import Client
from kombu import Connection
from kombu.exceptions import OperationalError

from credence import paths, secret_key
from elections import codes
from elections.links import Link
from elections.models import Election, Organiser
from tests.server import ROOT
from tests.services import RedisWithTLS

_MANUAL = (ROOT / "docs/operating.md").read_text()
DOCUMENTED = re.findall(r"^\| `([A-Z_]+)` \|", _MANUAL, re.M)
KEY = "$" + "k" * 50


@pytest.fixture
def load(monkeypatch, tmp_path):
    """Gives the settings that these variables lead to."""

    def loaded(**variables):
        given = dict.fromkeys(DOCUMENTED, "") | {"CREDENCE_DATA": str(tmp_path)} | variables
        for name, value in given.items():
            monkeypatch.setenv(name, value)
        return SimpleNamespace(**runpy.run_path(ROOT / "credence/settings.py"))

    return loaded


@pytest.fixture
def serving(load, settings, db):
    """Gives a client of a server with this public address."""

    def client(url):
        for name, value in vars(load(CREDENCE_URL=url)).items():
            if name.startswith(("ALLOWED_HOSTS", "CSRF_", "PUBLIC_URL", "SECURE_")):
                setattr(settings, name, value)
        return Client(enforce_csrf_checks=True)

    return client


# The public address


@pytest.mark.parametrize("host", ["10.0.0.5:8000", "[fd00::5]:8000", "web_1", ""])
def test_only_the_health_check_answers_to_any_host(serving, host):
    client = serving("https://vote.test")
    assert client.get("/health/?web", HTTP_HOST=host).json()["ok"]
    assert client.options("/health/?web", HTTP_HOST=host).status_code == 200
    assert client.get("/health/", HTTP_HOST=host).status_code == 503
    for path in ("/", "/sign-in/", "/health/x", "/api/v1/elections/"):
        assert client.get(path, HTTP_HOST=host, secure=True).status_code == 400


def test_hsts_covers_one_host(serving):
    page = serving("https://vote.test").get("/sign-in/", HTTP_HOST="vote.test", secure=True)
    assert page["Strict-Transport-Security"] == "max-age=31536000"


@pytest.mark.parametrize(
    ("written", "host", "mail_domain"),
    [
        ("https://straße.example", "xn--strae-oqa.example", "xn--strae-oqa.example"),
        ("https://BÜCHER.example。:8443/", "xn--bcher-kva.example:8443", "xn--bcher-kva.example"),
        ("https://example.ΟΔΟΣ", "example.xn--pxavbq", "example.xn--pxavbq"),
        ("https://xn--ls8h.example", "xn--ls8h.example", "xn--ls8h.example"),
        (" HTTPS://Vote.Example.ORG.:443/\n", "vote.example.org", "vote.example.org"),
        ("https://[2001:DB8:0::1]", "[2001:db8::1]", "[IPv6:2001:db8::1]"),
        ("https://[2001:db8::1]:80", "[2001:db8::1]:80", "[IPv6:2001:db8::1]"),
        ("https://192.0.2.7", "192.0.2.7", "[192.0.2.7]"),
    ],
)
def test_the_address_is_spelt_as_browsers_do(load, serving, written, host, mail_domain):
    origin, client = f"https://{host}", serving(written)
    assert client.get("/sign-in/", HTTP_HOST=host)["Location"] == f"{origin}/sign-in/"
    token = client.get("/sign-in/", HTTP_HOST=host, secure=True).cookies["csrftoken"].value
    for passed_on in (host, "127.0.0.1:8000"):  # A proxy may give its own Host.
        headers = {"Host": passed_on, "Origin": origin, "X-CSRFToken": token}
        assert client.post("/sign-in/", headers=headers, secure=True).status_code == 200
    loaded = load(CREDENCE_URL=written, EMAIL_URL="smtp://mail.test")
    assert origin == loaded.PUBLIC_URL
    sent = EmailMessage(from_email=loaded.DEFAULT_FROM_EMAIL).message().as_bytes()
    sender = message_from_bytes(sent, policy=policy.default)["From"]
    assert sender == sanitize_address(sender, "utf-8") == f"credence@{mail_domain}"


@pytest.mark.parametrize(
    ("url", "typed"),
    [
        ("https://xn--strae-oqa.example:8443/v/abc/", "straße.example:8443/v/abc"),
        ("https://xn--ls8h.example/v/abc/", "xn--ls8h.example/v/abc"),
        ("http://[fd00::1]:8000/v/abc/", "[fd00::1]:8000/v/abc"),
    ],
)
def test_voters_are_shown_the_name_that_they_know(url, typed):
    assert Link(url).short == typed


# Passwords and mistakes


@pytest.mark.parametrize(
    ("written", "meant"),
    [(f"12{mark}hush", f"12{mark}hush") for mark in "/#?@[]%;:,$+ ℀é"] + [("a%2Fb%25", "a/b%")],
)
def test_a_password_may_hold_any_character(load, written, meant):
    account = f"me%40example.org:{written}@straße.test"
    loaded = load(
        DATABASE_URL=f"postgres://{account}:6432/votes?sslmode=verify-full",
        REDIS_URL=f"rediss://{account}/2",
        EMAIL_URL=f"smtp+tls://{account}",
    )
    database, queue = loaded.DATABASES["default"], Connection(loaded.CELERY_BROKER_URL)
    assert {
        (database["USER"], database["PASSWORD"], database["HOST"]),
        (queue.userid, queue.password, queue.hostname),
        (loaded.EMAIL_HOST_USER, loaded.EMAIL_HOST_PASSWORD, loaded.EMAIL_HOST),
    } == {("me@example.org", meant, "xn--strae-oqa.test")}
    assert (database["PORT"], queue.virtual_host, loaded.EMAIL_PORT) == (6432, "2", 587)
    assert database["OPTIONS"] == {"connect_timeout": 5, "sslmode": "verify-full"}


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("postgresql:///votes", ""),
        ("postgres://me:hush@[fd00::1]:5432/votes", "fd00::1"),
        ("postgres://me:hush@a.test:5432,b.test:5433/votes", "a.test,b.test"),
    ],
)
def test_the_other_ways_to_name_a_database(load, url, host):
    database = load(DATABASE_URL=url).DATABASES["default"]
    assert (database["HOST"], database["NAME"]) == (host, "votes")


SCHEMES = {"DATABASE_URL": "postgres", "REDIS_URL": "rediss", "EMAIL_URL": "smtp"}
BROKEN = ["me:hush/1", "me:hush@host:port/1", "me:hush@[host/1", "me:1?hush=a@host/1", "me:hush@"]
MISTAKES = [
    *((name, f"{scheme}://{rest}") for name, scheme in SCHEMES.items() for rest in BROKEN),
    *((name, value) for name in SCHEMES for value in ("me:hush@host", "ftp://me:hush@host/1")),
    ("REDIS_URL", "redis://:hush@host/first"),
    ("REDIS_URL", "rediss://:hush@host?ssl_cert_reqs=requierd"),
    ("REDIS_URL", "rediss://:hush@host?ssl_ca_certs=/no/such/file"),
    *(
        ("CREDENCE_URL", f"https://{rest}")
        for rest in (
            *("me:hush@vote.test", "me:1#hush@vote.test", "me:hush/@vote.test", "me:[hush@a.test"),
            *("vote.test/hush", "vote.test?hush", "vote.test:hush", "vote.test:0", "*", ".test"),
            *("a_b.test", "2001:db8::1", "[fe80::1%eth0]", "192.168.01.7", "a\u200d.test", ""),
        )
    ),
    *(("EMAIL_PER_MINUTE", value) for value in ("hush", "0", "1.5", "$PATH")),
    *(("CREDENCE_PROXIES", value) for value in ("hush", "-1")),
    *((f"CREDENCE_{name}", "hush") for name in ("DEBUG", "EQUAL_PRIORITY", "START_METHOD")),
    ("CREDENCE_SECRET_KEY", "hush"),
]


@pytest.mark.parametrize(("name", "value"), MISTAKES)
def test_a_mistake_is_named_and_never_quoted(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"{name} must") as refusal:
        load(**{name: value})
    assert "hush" not in "".join(traceback.format_exception(refusal.value))


def test_a_dollar_sign_is_a_character_like_any_other(load, tmp_path):
    loaded = load(CREDENCE_SECRET_KEY=KEY, EMAIL_URL="smtp://mail.test", EMAIL_FROM="$a@b.test")
    assert (KEY, "$a@b.test") == (loaded.SECRET_KEY, loaded.DEFAULT_FROM_EMAIL)
    assert not (tmp_path / "secret-key").exists()


@pytest.mark.parametrize("checked_before", [True, False])
def test_codes_made_with_the_data_folders_key_are_not_lost(
    load, settings, db, tmp_path, checked_before
):
    settings.DATA, settings.SECRET_KEY = tmp_path, paths.secret_key(tmp_path)
    election = Election.objects.create(owner=Organiser.objects.create_user("a@example.org"))
    codes.Batch(election, [election.voters.create(name="Ash")], codes.BY_ORGANISER).store()
    if checked_before:  # `manage.py runserver` alone never does.
        secret_key.check()
    settings.SECRET_KEY = load(CREDENCE_SECRET_KEY=KEY).SECRET_KEY
    file = re.escape(str(tmp_path / "secret-key"))
    with pytest.raises(ImproperlyConfigured, match=f"in {file}. Unset CREDENCE_SECRET_KEY"):
        secret_key.check()
    with pytest.raises(ImproperlyConfigured, match=f"in {file}, unset it"):
        load(CREDENCE_SECRET_KEY="$short")
    settings.SECRET_KEY = load().SECRET_KEY
    secret_key.check()


# The services


def test_rediss_checks_the_certificate_and_the_name_in_it(load):
    def connect(host, options=""):
        url = load(REDIS_URL=f"rediss://{host}:{redis.port}{options}").CELERY_BROKER_URL
        with Connection(url) as queue:
            return queue.ensure_connection(max_retries=0).default_channel.client.ping()

    with RedisWithTLS() as redis:
        trusted = f"?ssl_ca_certs={redis.certificate}"
        with pytest.raises(OperationalError, match=r"self.signed certificate"):
            connect("127.0.0.1")
        with pytest.raises(OperationalError, match="Hostname mismatch"):
            connect("localhost", trusted)
        assert connect("127.0.0.1", trusted)
        assert connect("localhost", "?ssl_cert_reqs=none")


def test_sqlite_syncs_through_the_drives_cache(load):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(load().DATABASES["default"]["OPTIONS"]["init_command"])
        names = ("synchronous", "fullfsync", "checkpoint_fullfsync")
        assert [database.execute(f"PRAGMA {name}").fetchone()[0] for name in names] == [2, 1, 1]


def test_every_variable_is_documented_and_reaches_the_containers():
    source = "".join(file.read_text() for file in (ROOT / "credence").glob("*.py"))
    read = set(re.findall(r'"((?:CREDENCE_|DATABASE_|REDIS_)[A-Z_]+)"', source))
    assert {"CREDENCE_URL"} < read <= set(DOCUMENTED)
    services = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
    for name in set(DOCUMENTED) - {"CREDENCE_DATA"}:  # The image has its own folder.
        for service in ("web", "worker"):
            value = services[service]["environment"][name]
            assert value.startswith(f"${{{name}:") or name in ("DATABASE_URL", "REDIS_URL")
