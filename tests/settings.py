"""The real settings, in a folder that is thrown away, with tasks run in the calling thread."""

import os
import tempfile

_data = tempfile.TemporaryDirectory(prefix="credence-tests-")
os.environ.update(CREDENCE_DATA=_data.name, CREDENCE_URL="", REDIS_URL="", EMAIL_URL="")
os.environ.update(CREDENCE_SECRET_KEY="", DATABASE_URL=os.environ.get("TEST_DATABASE_URL", ""))

from credence.settings import *  # noqa: E402, F403
from credence.settings import DATA, DATABASES, MIDDLEWARE  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # A file, not memory: tests use threads, and look at the bytes on disk.
    DATABASES["default"]["TEST"] = {"NAME": DATA / "test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# A helper process would not see the test's database. Tests of a real server cover it.
MIDDLEWARE.remove("credence.aside.middleware.AsideMiddleware")
CELERY_TASK_ALWAYS_EAGER = CELERY_TASK_EAGER_PROPAGATES = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True
