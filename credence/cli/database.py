"""Starting Django, for the commands that need it."""

import os

import click


def start_django() -> None:
    """Load the settings and bring the database up to date."""
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import call_command

    os.environ["DJANGO_SETTINGS_MODULE"] = "credence.settings"
    try:
        django.setup()
    except (ImproperlyConfigured, OSError) as error:
        raise click.ClickException(str(error)) from None
    call_command("migrate", verbosity=0, interactive=False)
