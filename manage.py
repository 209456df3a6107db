#!/usr/bin/env python3
"""Django's command line."""

import os
import sys

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "credence.settings")
    try:
        from django.core.management import execute_from_command_line
    except ImportError:
        sys.exit(
            "Django is not installed here. Run `pip install -r requirements.txt`, "
            "or run ./run once and use `.venv/bin/python manage.py`."
        )
    execute_from_command_line(sys.argv)
