"""Starting Django, for the commands that need it."""

import os

import click

from credence import starting


@starting.loading()
def start_django(check_key: bool = True) -> None:
    """Load the settings and bring the database up to date."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.db import DatabaseError, connection

    os.environ["DJANGO_SETTINGS_MODULE"] = "credence.settings"
    try:
        django.setup()
        from credence import migrating, secret_key

        migrating.bring_up_to_date()
        if check_key:
            secret_key.check()
        connection.close()  # A server's main thread would hold it, unused, for good.
    except (ImproperlyConfigured, OSError) as error:
        raise click.ClickException(str(error)) from None
    except DatabaseError as error:
        raise click.ClickException(f"The database cannot be used: {error}") from None
