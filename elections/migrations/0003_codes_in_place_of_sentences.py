"""Store codes where there were sentences. A sentence that is already stored is kept as written."""

from typing import Any

from django.db import migrations, models

FROM_THE_ANALYSIS = ("depends-on-unranked", "depends-on-phi", "spoiler", "model-misfit")


def convert(apps: Any, schema_editor: Any) -> None:
    def rows(model: str) -> Any:
        return apps.get_model("elections", model).objects.using(schema_editor.connection.alias)

    convert_counts(rows("Count"))
    convert_boxes(rows("BallotBox"))
    # A preview of an upload lasts an hour at most, and its files are still with the organiser.
    rows("Pending").filter(election=None).delete()
    # PostgreSQL will not alter a table while checks on its changed rows wait for the commit.
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.connection.check_constraints()


def convert_counts(counts: Any) -> None:
    for pk, text in list(counts.exclude(stage_text="").values_list("pk", "stage_text")):
        counts.filter(pk=pk).update(stage={"code": "as-written", "detail": text})
    for pk, number in list(counts.exclude(declined="").values_list("pk", "contest__number")):
        counts.filter(pk=pk).update(declined_in=number)
    # An analysis held a copy of the official count as well.
    for pk in list(counts.filter(purpose="analysis").values_list("pk", flat=True)):
        if old := counts.get(pk=pk).document:
            warnings = [each for each in old["warnings"] if each["code"] in FROM_THE_ANALYSIS]
            explanation = old["explanation"] | {"warnings": warnings}
            new = {"explanation": explanation, "comparisons": old["comparisons"]}
            counts.filter(pk=pk).update(document=new)


def convert_boxes(boxes: Any) -> None:
    columns = "pk", "repairs", "inconsistency", "contest__stored_settings"
    for pk, repairs, message, settings in list(boxes.values_list(*columns)):
        warning = {
            "code": "consistency-unknown" if message.startswith("Time ran out") else "inconsistent",
            "rule": settings["rule"],
            "candidates": [],
            "margins": [],
            "message": message,
        }
        if repairs or message:
            boxes.filter(pk=pk).update(
                repairs=[{"code": "as-written", "text": text} for text in repairs],
                warnings=[warning] if message else [],
            )


class Migration(migrations.Migration):
    dependencies = [("elections", "0002_contest_settings")]

    operations = [
        migrations.RemoveConstraint("count", "count_once"),
        migrations.RenameField("count", "stage", "stage_text"),
        migrations.AddField(
            "count",
            "stage",
            models.JSONField(
                null=True, blank=True, help_text="What it is doing, or why it stopped."
            ),
        ),
        migrations.AddField(
            "count",
            "declined_in",
            models.PositiveSmallIntegerField(default=0, help_text="That contest's number."),
        ),
        migrations.AlterField(
            "count",
            "declined",
            models.TextField(blank=True, help_text="Whose decline led to a recount."),
        ),
        migrations.AddField(
            "ballotbox",
            "warnings",
            models.JSONField(default=list, help_text="How several files' results disagree."),
        ),
        migrations.AlterField(
            "count",
            "has_whole_document",
            models.BooleanField(
                default=False,
                help_text="Whether it has ever finished. Until then, each rule is stored as it ends.",
            ),
        ),
        migrations.AlterField(
            "logentry",
            "text",
            models.TextField(blank=True, help_text="Only where release 0.1.0 wrote the entry."),
        ),
        migrations.AlterField(
            "logentry",
            "facts",
            models.JSONField(default=dict, help_text="The fields of the action's event."),
        ),
        migrations.RunPython(convert),
        migrations.RemoveField("count", "stage_text"),
        migrations.RemoveField("ballotbox", "inconsistency"),
        migrations.AddConstraint(
            "count",
            models.UniqueConstraint(
                "contest", "purpose", "phi", "declined", "declined_in", name="count_once"
            ),
        ),
    ]
