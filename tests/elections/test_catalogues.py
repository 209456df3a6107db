"""The catalogues hold every marked string, and what is compiled is what is written."""

import gettext
import io
import re
import shutil
import subprocess
from collections import Counter
from contextlib import chdir

import pytest
from django.conf import settings
from django.test import override_settings

from credence import paths
from credence.management.commands import translations
from tests.server import need

ADVICE = "Run `manage.py translations`, translate what it adds, and run it again."
PLACEHOLDER = r"%\(\w+\)\w|\{\w*\}"
MARKUP = r'<[^>]*>|["<>&%{}]'

pytestmark = [pytest.mark.any_database, pytest.mark.parametrize("locale", translations.locales())]


@pytest.fixture(autouse=True)
def _real_commits():
    """These tests need no database."""


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """The catalogues' folder, in a copy of the source that they were brought up to date with."""
    need(shutil.which("xgettext"), "GNU gettext")
    root = tmp_path_factory.mktemp("source")
    for folder in translations.SOURCES:
        shutil.copytree(paths.ROOT / folder, root / folder, ignore=shutil.ignore_patterns("__pyc*"))
    with chdir(root), override_settings(LOCALE_PATHS=[root / "elections" / "locale"]):
        translations.extract()
    return root / "elections" / "locale"


def file(locale, kind, folder=settings.LOCALE_PATHS[0]):
    return folder / locale / "LC_MESSAGES" / f"django.{kind}"


def run(program, *arguments):
    need(shutil.which(program), "GNU gettext")
    return subprocess.run([program, *arguments], capture_output=True, check=True).stdout


def entries(compiled):
    return gettext.GNUTranslations(io.BytesIO(compiled))._catalog


def test_every_marked_string_is_translated(locale, extracted):
    fresh = file(locale, "po", extracted)
    assert run("msgattrib", "--untranslated", fresh).decode() == "", ADVICE
    assert run("msgattrib", "--only-fuzzy", fresh).decode() == ""
    assert fresh.read_text() == file(locale, "po").read_text(), ADVICE


def test_the_compiled_catalogue_is_up_to_date(locale):
    compiled = run("msgfmt", "--check-format", "-o", "-", file(locale, "po"))
    assert entries(file(locale, "mo").read_bytes()) == entries(compiled), ADVICE


def test_translations_keep_their_placeholders_markup_and_plural_forms(locale):
    header, *blocks = re.sub(r'"\n"', "", file(locale, "po").read_text()).split("\n\n")
    plurals = int(re.search(r"nplurals=(\d)", header)[1])
    assert blocks
    for block in blocks:
        english = re.findall(r'^msgid\S* "(.*)"$', block, re.M)
        forms = re.findall(r'^msgstr\S* "(.*)"$', block, re.M)
        assert len(forms) == (plurals if english[1:] else 1), block
        singular, general = parts(english[0]), parts(english[-1])
        # A singular may spell its number out, or not, whichever the English does.
        assert singular & general <= parts(forms[0]) <= singular | general, block
        assert all(parts(form) == general for form in forms[1:]), block
        assert all(forms), block


def parts(text):
    """Quotes count too, since one more would end the attribute that a translation stands in."""
    markup = re.findall(MARKUP, re.sub(PLACEHOLDER, "", text))
    return Counter({*re.findall(PLACEHOLDER, text)}) + Counter(markup)
