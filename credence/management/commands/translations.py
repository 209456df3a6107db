"""`manage.py translations`: bring the catalogues up to date with the source, and compile them."""

import re
from contextlib import chdir
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.core.management.commands import makemessages
from django.utils.translation import to_locale

from credence import paths

SOURCES = ("credence", "elections", "rules", "templates")


class Extraction(makemessages.Command):
    """In order of the English text, so that moving code changes no catalogue."""

    msgmerge_options = [*makemessages.Command.msgmerge_options, "--no-fuzzy-matching"]
    msguniq_options = [*makemessages.Command.msguniq_options, "--sort-output"]

    def find_files(self, root: str) -> list[Any]:
        find = super().find_files
        return [file for folder in SOURCES for file in find(folder)]

    def write_po_file(self, potfile: str, locale: str) -> None:
        """Leave out the time of the extraction, which would differ at every run."""
        template = Path(potfile)
        text = re.sub(r'(?m)^"POT-Creation-Date: .*\n', "", template.read_text("utf-8"))
        template.write_text(text, "utf-8")
        super().write_po_file(potfile, locale)


def locales() -> list[str]:
    """The folders of the languages that have a catalogue."""
    return [to_locale(code) for code, _ in settings.LANGUAGES if code != "en"]


def extract() -> None:
    """Update each catalogue from the source under the working directory."""
    options = {"no_location": True, "no_obsolete": True, "no_wrap": True, "verbosity": 0}
    call_command(Extraction(), locale=locales(), **options)


class Command(BaseCommand):
    help = "Adds newly marked strings to each catalogue, and compiles them. Needs GNU gettext."
    requires_system_checks = ()

    def handle(self, *args: Any, **options: Any) -> None:
        with chdir(paths.ROOT):
            extract()
        with chdir(settings.LOCALE_PATHS[0]):
            call_command("compilemessages", locale=locales(), verbosity=0)
