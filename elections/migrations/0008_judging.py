import django.db.models.deletion
from django.db import migrations, models

import elections.models.job


class Migration(migrations.Migration):
    dependencies = [
        ("elections", "0007_whole_ballots"),
    ]

    operations = [
        migrations.CreateModel(
            name="Board",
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
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="Rises with what a fit reads."
                    ),
                ),
                (
                    "edition",
                    models.CharField(help_text="Made anew when the entries change.", max_length=32),
                ),
                ("looks", models.BinaryField(help_text="A 32-bit number for each entry.")),
            ],
        ),
        migrations.AddField(
            model_name="contest",
            name="least_looks",
            field=models.PositiveSmallIntegerField(
                db_default=1,
                default=1,
                help_text="At each entry, if it is judged. The chair may change it.",
            ),
        ),
        migrations.AddField(
            model_name="election",
            name="judged_as",
            field=models.CharField(
                blank=True,
                db_default="",
                default="",
                editable=False,
                help_text="Its only contest's kind, if that is “jury” or “pairs”.",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Acknowledgement",
            fields=[
                (
                    "digest",
                    models.CharField(
                        help_text="Keyed by its sender.",
                        max_length=64,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "election",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="acknowledgements",
                        to="elections.election",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Fit",
            fields=[
                (
                    "board",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="fit",
                        serialize=False,
                        to="elections.board",
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("idle", "Idle"), ("queued", "Queued"), ("running", "Running")],
                        default="idle",
                        max_length=10,
                    ),
                ),
                (
                    "attempt",
                    models.PositiveIntegerField(default=0, help_text="Rises with each claim."),
                ),
                (
                    "setbacks",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Since it last finished."
                    ),
                ),
                ("heartbeat", models.FloatField(default=0)),
                ("fitted_at", models.DateTimeField(null=True)),
                ("rests_until", models.FloatField(default=0)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        default=0, help_text="The board's, that it read."
                    ),
                ),
                (
                    "keenest",
                    models.PositiveIntegerField(
                        default=0, help_text="The most ballots from one rater."
                    ),
                ),
                (
                    "edition",
                    models.CharField(
                        blank=True, help_text="Made anew with each guide.", max_length=32
                    ),
                ),
                (
                    "judges",
                    models.JSONField(
                        default=list, help_text="The voters whom the assessment is about."
                    ),
                ),
                ("assessment", elections.models.job.DocumentField(default=dict)),
                ("guide", models.BinaryField(default=b"")),
            ],
        ),
        migrations.CreateModel(
            name="Bar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="elections.candidate",
                    ),
                ),
                (
                    "voter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="elections.voter",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("voter"), models.F("candidate"), name="one_bar_an_entry"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Judgement",
            fields=[
                (
                    "voter",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="elections.voter",
                    ),
                ),
                (
                    "aside",
                    models.BooleanField(default=False, help_text="The chair does not count it."),
                ),
                (
                    "holding",
                    models.PositiveSmallIntegerField(
                        help_text="The entry that was dealt.", null=True
                    ),
                ),
                ("dealt_at", models.FloatField(default=0)),
                ("work", models.TextField(help_text="The ranking, skips and conflicts, in JSON.")),
                (
                    "election",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="judgements",
                        to="elections.election",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(models.F("election"), models.F("dealt_at"), name="dealt_lately")
                ],
            },
        ),
        migrations.CreateModel(
            name="Newcomer",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("place", models.PositiveSmallIntegerField()),
                ("content", models.BinaryField()),
                (
                    "election",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="newcomers",
                        to="elections.election",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("election"), models.F("place"), name="one_newcomer_a_place"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.PositiveSmallIntegerField()),
                ("text", models.TextField()),
                (
                    "voter",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="elections.voter",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        models.F("voter"), models.F("entry"), name="one_note_an_entry"
                    )
                ],
            },
        ),
    ]
