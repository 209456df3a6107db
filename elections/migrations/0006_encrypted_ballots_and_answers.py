"""Encrypt the ballots of elections that are not yet sealed, each under a key of its own."""

import hmac
import secrets
from typing import Any

import django.db.models.deletion
import django.utils.timezone
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db import migrations, models


def convert(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("elections", model).objects.using(schema_editor.connection.alias)

    encrypted = []
    for election in rows("Election").filter(state__in=("open", "closing")):
        key = rows("BallotKey").create(election=election, key=secrets.token_hex(32)).key
        contests = rows("Contest").filter(election=election).order_by("number")
        sizes = [contest.candidates.count() for contest in contests]
        ballots = rows("Ballot").filter(election=election).values_list("slot", "rankings")
        for tracker, rankings in ballots.iterator():
            slot, content = locked(key, tracker, b"".join(map(marks, rankings, sizes)))
            encrypted.append(
                rows("Ballot").model(slot=slot, election=election, content=content, rankings=0)
            )
    rows("Ballot").all().delete()  # Emptying the table wipes all its pages.
    rows("Ballot").bulk_create(encrypted, batch_size=200)
    # It is not known whether these were chosen. If one moves to a roll, it is safer to ask.
    defaults = rows("Contest").filter(election__access="open", stored_settings__rule="fb1")
    defaults.update(rule_is_default=True)
    # PostgreSQL will not alter a table while checks on its changed rows wait for the commit.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def marks(ranking: list[list[int]], candidates: int) -> bytes:
    places = {c: rank for rank, place in enumerate(ranking, 1) for c in place}
    return bytes(places.get(c, 0) for c in range(candidates))


def locked(key: str, tracker: str, data: bytes) -> tuple[str, bytes]:
    nonce = secrets.token_bytes(12)
    content = AESGCM(bytes.fromhex(key)).encrypt(nonce, bytes.fromhex(tracker) + data, None)
    return hmac.digest(key.encode(), tracker.encode(), "sha256")[:16].hex(), nonce + content


class Migration(migrations.Migration):
    dependencies = [
        ("elections", "0005_mail_pauses_and_kinds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Answer",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="Of the form as it was shown.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("digest", models.CharField(help_text="Of what was filled in.", max_length=64)),
                (
                    "asked_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                (
                    "content",
                    models.BinaryField(
                        help_text="Encrypted. Null while the request runs, and empty once it is old.",
                        null=True,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="BallotKey",
            fields=[
                (
                    "election",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="elections.election",
                    ),
                ),
                ("key", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="DeletedElection",
            fields=[
                ("id", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("title", models.CharField(max_length=200)),
                ("time_zone", models.CharField(max_length=64)),
                ("entries", models.JSONField()),
                ("fingerprints", models.JSONField()),
            ],
        ),
        migrations.RenameField(model_name="ballot", old_name="tracker", new_name="slot"),
        migrations.AddField(
            model_name="ballot",
            name="content",
            field=models.BinaryField(
                default=b"", help_text="The tracker and the ranks, encrypted."
            ),
        ),
        migrations.AddField(
            model_name="ballotbox",
            name="stored_traits",
            field=models.JSONField(help_text="Read it as `traits`.", null=True),
        ),
        migrations.AddField(
            model_name="contest",
            name="rule_is_default",
            field=models.BooleanField(default=False, help_text="Nobody has chosen the rule."),
        ),
        migrations.AddField(
            model_name="contest",
            name="spare_descriptions",
            field=models.JSONField(
                default=dict, help_text="By name, of candidates who were taken off the draft."
            ),
        ),
        migrations.AddField(
            model_name="election",
            name="may_have_closed",
            field=models.BooleanField(
                default=False,
                editable=False,
                help_text="Its deadline came between backup and restore.",
            ),
        ),
        migrations.AlterField(
            model_name="ballot",
            name="slot",
            field=models.CharField(
                help_text="A hash of the tracker.", max_length=64, primary_key=True, serialize=False
            ),
        ),
        migrations.CreateModel(
            name="DetachedCode",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                (
                    "election",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="detached_codes",
                        to="elections.election",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="election",
            name="deleted",
            field=models.BooleanField(
                default=False,
                editable=False,
                help_text="It is gone, but for rows that are being cleared.",
            ),
        ),
        migrations.AddField(
            model_name="pendingfile",
            name="size",
            field=models.PositiveIntegerField(default=0, help_text="In bytes, as it came."),
        ),
        migrations.RunPython(convert),
        migrations.RemoveField(
            model_name="ballot",
            name="rankings",
        ),
    ]
