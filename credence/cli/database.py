"""Starting Django, for the commands that need it."""

import os

import click


def start_django(check_key: bool = True) -> None:
    """Load the settings and bring the database up to date."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import OperationalError

    os.environ["DJANGO_SETTINGS_MODULE"] = "credence.settings"
    try:
        django.setup()
        from credence import secret_key

        _migrate()
        if check_key:
            secret_key.check()
    except (ImproperlyConfigured, OSError) as error:
        raise click.ClickException(str(error)) from None
    except OperationalError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None


def _migrate() -> None:
    """Machines that start together take turns. The lock goes with the connection."""
    from django.core.management import call_command
    from django.db import connection

    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(hashtextextended('migrate', 0))")
    call_command("migrate", verbosity=0, interactive=False)
    connection.close()
