"""Behind a pooler, one transaction's session is another client's in the next."""

import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from credence import service_urls
from tests.commands.test_serve import run_an_election
from tests.server import Server
from tests.services import PgBouncer, Postgres

UPGRADE = """
import django
from django.db import connection, migrations, models
from django.db.migrations.loader import MigrationLoader

import credence.celery

django.setup()
from credence import migrating

# After today's migrations, one writes a row with a foreign key, and the next alters its table.
write, alter = migrations.Migration("write", "auth"), migrations.Migration("alter", "auth")
write.operations = [migrations.RunSQL(
    "INSERT INTO django_content_type (id, app_label, model) VALUES (999, 'a', 'b');"
    "INSERT INTO auth_permission (name, content_type_id, codename) VALUES ('a', 999, 'b')"
)]
alter.operations = [migrations.AddField("permission", "extra", models.IntegerField(null=True))]
load = MigrationLoader.load_disk

def load_more(loader):
    load(loader)
    write.dependencies = [max(key for key in loader.disk_migrations if key[0] == "auth")]
    alter.dependencies = [("auth", "write")]
    loader.disk_migrations |= {("auth", "write"): write, ("auth", "alter"): alter}

MigrationLoader.load_disk = load_more
migrating.bring_up_to_date()
ask = connection.cursor().execute
print("locks", *ask(
    "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()"
).fetchone())
print("applied", *ask("SELECT name FROM django_migrations WHERE name = 'alter'").fetchone())
"""


@pytest.fixture(scope="module")
def postgres():
    with Postgres() as running:
        yield running


def test_an_election_a_backup_and_a_restore_behind_pgbouncer(postgres, tmp_path):
    with PgBouncer(postgres) as pooler:
        server = Server(tmp_path / "first", DATABASE_URL=pooler.url, REDIS_URL="")
        with ThreadPoolExecutor() as pool:
            # It starts together with the server, on an empty database.
            invited = pool.submit(server.run, "organiser", "other@example.org", timeout=120)
            with server:
                assert "/welcome/" in invited.result()
                election = run_an_election(server)
                server.run("backup", tmp_path / "backup", timeout=120)
        assert "Traceback" not in server.output
        with psycopg.connect(postgres.url, autocommit=True) as direct:
            direct.execute("CREATE DATABASE second")
            second = pooler.url.removesuffix("postgres") + "second"
            restored = Server(tmp_path / "second", DATABASE_URL=second)
            restored.run("restore", tmp_path / "backup", timeout=120)
            assert not direct.execute("SELECT FROM pg_locks WHERE locktype = 'advisory'").fetchall()
        with (
            psycopg.connect(second) as pooled,
            closing(sqlite3.connect(tmp_path / "backup")) as file,
        ):
            for database in (pooled, file):
                elections = database.execute("SELECT id, state FROM elections_election").fetchall()
                assert elections == [(election["id"], "closed")]


def test_no_cursor_outlives_its_transaction():
    assert service_urls.postgresql("postgres://db.test/credence")["DISABLE_SERVER_SIDE_CURSORS"]


def test_an_upgrade_that_writes_and_then_alters_works_and_leaves_no_lock_in_its_session(
    postgres, tmp_path
):
    with psycopg.connect(postgres.url, autocommit=True) as direct:
        direct.execute("CREATE DATABASE upgraded")
    url = postgres.url.removesuffix("postgres") + "upgraded"
    server = Server(tmp_path, [sys.executable, "-c"], DATABASE_URL=url)
    assert server.run(UPGRADE).split() == ["locks", "0", "applied", "alter"]
