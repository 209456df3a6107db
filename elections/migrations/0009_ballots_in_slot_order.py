"""On SQLite, keep loose ballots in the order of their slots and not in the order of casting.

Otherwise the table and the index of its key lie in different orders, and the close must write a
page for nearly every ballot that it deletes. Django cannot state this in a model, and forgets it
whenever it alters the table.
"""

from typing import Any

from django.db import migrations

_DEFINITIONS = (
    "SELECT sql FROM sqlite_master WHERE tbl_name = 'elections_ballot' AND sql IS NOT NULL "
    "ORDER BY type DESC"
)


def drop_row_numbers(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor != "sqlite":
        return
    with schema_editor.connection.cursor() as cursor:
        table, *indexes = (sql for (sql,) in cursor.execute(_DEFINITIONS).fetchall())
        cursor.execute("ALTER TABLE elections_ballot RENAME TO numbered")
        cursor.execute(f"{table.removesuffix(' WITHOUT ROWID')} WITHOUT ROWID")
        cursor.execute("INSERT INTO elections_ballot SELECT * FROM numbered ORDER BY slot")
        cursor.execute("DROP TABLE numbered")
        for index in indexes:
            cursor.execute(index)


class Migration(migrations.Migration):
    dependencies = [("elections", "0008_judging")]

    operations = [migrations.RunPython(drop_row_numbers, migrations.RunPython.noop)]
