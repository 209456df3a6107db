"""Makes `manage.py test` run the same tests as `./run test`."""

import subprocess
import sys


class PytestRunner:
    def __init__(self, failfast=False, **options):
        self.options = ["-x"] if failfast else []

    def run_tests(self, labels):
        # In a process of its own, since this one has loaded the real settings.
        command = [sys.executable, "-m", "pytest", "--ds=tests.settings", *self.options, *labels]
        return subprocess.run(command).returncode
