"""Gather a contest's settings in one column, and rename Staged to Pending."""

from typing import Any

import django.db.models.deletion
from django.db import migrations, models

COLUMNS = ("seats", "excludes", "rule", "phi", "unranked")


def gather(apps: Any, schema_editor: Any) -> None:
    contests = apps.get_model("elections", "Contest").objects.using(schema_editor.connection.alias)
    for row in list(contests.values("pk", *COLUMNS)):
        contests.filter(pk=row.pop("pk")).update(stored_settings=row)
    run_deferred_checks(schema_editor.connection)


def scatter(apps: Any, schema_editor: Any) -> None:
    contests = apps.get_model("elections", "Contest").objects.using(schema_editor.connection.alias)
    for pk, stored in list(contests.values_list("pk", "stored_settings")):
        contests.filter(pk=pk).update(**{name: stored[name] for name in COLUMNS})
    run_deferred_checks(schema_editor.connection)


def run_deferred_checks(connection: Any) -> None:
    """PostgreSQL will not alter a table while checks on its changed rows wait for the commit."""
    if connection.vendor == "postgresql":
        connection.check_constraints()


class Migration(migrations.Migration):
    dependencies = [("elections", "0001_initial")]

    operations = [
        migrations.RenameModel("Staged", "Pending"),
        migrations.AlterField(
            "pending",
            "election",
            models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="pending",
                to="elections.election",
            ),
        ),
        migrations.AddField(
            "contest",
            "stored_settings",
            models.JSONField(default=dict, help_text="Read it as `settings`."),
        ),
        # Going backwards, the column needs a default until it is filled.
        migrations.AlterField(
            "contest", "unranked", models.CharField(max_length=10, default="last")
        ),
        migrations.RunPython(gather, scatter),
        *(migrations.RemoveField("contest", name) for name in COLUMNS),
    ]
