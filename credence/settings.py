"""Django's settings, from the environment. docs/operating.md lists the variables."""

import sys
from importlib import resources

from csp.constants import NONE, SELF

from credence import environment, paths, service_urls
from credence.public_address import PublicAddress
from rules import __version__

DATA = paths.data_folder()
DATA.mkdir(mode=0o700, parents=True, exist_ok=True)
COMMAND = paths.COMMAND

DEBUG = environment.flag("CREDENCE_DEBUG")
SECRET_KEY = environment.secret_key(DATA)

# The address

_url = environment.text("CREDENCE_URL")
_address = PublicAddress.parse(_url or "http://localhost")
_https = _address.scheme == "https"
PUBLIC_URL = _address.origin if _url else ""
ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]", _address.host]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_COOKIE_SECURE = SESSION_COOKIE_SECURE = _https
PROXIES = environment.number("CREDENCE_PROXIES", default=int(_https), least=0)
if _https:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = True
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_SSL_HOST = _address.host_and_port
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    # Django advises HSTS for subdomains, and preloading. Either could lock people out of an
    # organisation's other sites, for longer than Credence is there.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
CSRF_FAILURE_VIEW = "elections.views.errors.csrf_failure"
# Browsers reject this header, with an error, on a shared plain-http address.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if _https else None
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# The application

INSTALLED_APPS = [
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "rest_framework",
    "rest_framework.authtoken",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "credence",
    "elections",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "elections.serving.language.LanguageMiddleware",
    "credence.large_requests.LargeRequestMiddleware",
    "credence.health_check.HealthCheckMiddleware",
    "credence.aside.middleware.AsideMiddleware",
    "elections.serving.once.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "elections.serving.later.TryAgainMiddleware",
]
ROOT_URLCONF = "credence.urls"
WSGI_APPLICATION = "credence.wsgi.application"
TEST_RUNNER = "tests.runner.PytestRunner"
LANGUAGE_CODE = "en-gb"
LANGUAGES = [("en", "English"), ("fr", "Français"), ("de", "Deutsch"), ("es", "Español")]
LOCALE_PATHS = [paths.ROOT / "elections" / "locale"]  # Named here, they come before Django's own.
LANGUAGE_COOKIE_NAME = "language"
TIME_ZONE = "UTC"
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_100  # A ballot of 50 contests of 200, with two for each row.
DATA_UPLOAD_MAX_NUMBER_FILES = 250  # A table with its pictures.
DATA_UPLOAD_MAX_MEMORY_SIZE = 32 * 2**20  # Without files. Voters' addresses have lower limits.

# In a wheel, templates/ and static/ lie inside the credence package, where Django finds them.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.ROOT / "templates"] if paths.IN_CHECKOUT else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.i18n",
                "django.templatetags.static",
                "elections.templatetags.candidates",
                "elections.templatetags.credence",
                "elections.templatetags.language",
                "elections.templatetags.stencil",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]
STATIC_URL = "static/"
STATICFILES_DIRS = [
    *([paths.ROOT / "static"] if paths.IN_CHECKOUT else []),
    ("fonts", str(resources.files("fontpkg_figtree") / "files")),
]
STATIC_ROOT = DATA / "static"
STATIC_ROOT.mkdir(exist_ok=True)
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "credence.static_files.Storage"},
}
WHITENOISE_USE_FINDERS = True
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"

# Accounts

AUTH_USER_MODEL = "elections.Organiser"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "dashboard"

# The database

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
if _database_url := environment.text("DATABASE_URL"):
    _database = service_urls.postgresql(_database_url)
else:
    # Left to create the file itself, SQLite would let every user of this computer read it.
    (DATA / paths.DATABASE).touch(mode=0o600)
    _database = {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA / paths.DATABASE,
        "OPTIONS": {
            # Take the write lock at the start. A transaction that reads first and writes later
            # fails at once if the lock is taken, instead of waiting for it.
            "transaction_mode": "IMMEDIATE",
            "timeout": 20,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA secure_delete=ON; "
                "PRAGMA temp_store=MEMORY; "
                # On macOS an ordinary sync leaves the data in the drive's cache.
                "PRAGMA fullfsync=ON; PRAGMA checkpoint_fullfsync=ON"
            ),
        },
    }
DATABASES = {"default": _database | {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True}}

# The queue

if _redis := environment.text("REDIS_URL"):
    CELERY_BROKER_URL = service_urls.redis(_redis)
    # Give up quickly on a broker that cannot be reached. The sweep sends the task later.
    CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, object] = {
        "max_retries": 0,
        "socket_connect_timeout": 2,
        "socket_timeout": 5,
    }
else:
    CELERY_BROKER_URL = "localhost"  # Unused, but kombu warns without a host.
    CELERY_BROKER_TRANSPORT = "credence.broker:Transport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(DATA / "queue"), "polling_interval": 0.1}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_PUBLISH_RETRY_POLICY = {"max_retries": 1}
CELERY_TASK_DEFAULT_QUEUE = "quick"
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
# Forking is quicker and shares memory, but only on Linux do the system's libraries survive it.
START_METHOD = environment.choice(
    "CREDENCE_START_METHOD", "fork" if sys.platform == "linux" else "spawn", ("fork", "spawn")
)
EQUAL_PRIORITY = environment.flag("CREDENCE_EQUAL_PRIORITY")

# Mail

_mail_url = environment.text("EMAIL_URL")
SENDS_MAIL = bool(_mail_url)
EMAIL_PER_MINUTE = environment.number("EMAIL_PER_MINUTE", default=60, least=1)
HOSTS_SENDER = f"credence@{_address.mail_domain}"
if SENDS_MAIL:
    _mail = service_urls.mail(_mail_url)
    vars().update(_mail)
    _user = _mail["EMAIL_HOST_USER"] or ""
    _sender = _user if "@" in _user else HOSTS_SENDER
    DEFAULT_FROM_EMAIL = environment.text("EMAIL_FROM") or _sender

# The API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["rest_framework.authentication.TokenAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "elections.api.errors.handle",
    "UNICODE_JSON": False,  # An error may quote text that is not valid Unicode.
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Credence API",
    "DESCRIPTION": (
        "Create an election, open it, cast ballots, close it and read the results. Organisers "
        f"send `Authorization: Token KEY`; `{COMMAND} organiser EMAIL --api-token` prints a key."
    ),
    "OAS_VERSION": "3.1.0",
    "VERSION": __version__,
    "ENUM_NAME_OVERRIDES": {
        f"{model}State": f"elections.api.shapes.{model.upper()}_STATES"
        for model in ("Count", "Election", "Mail")
    },
    "POSTPROCESSING_HOOKS": [
        "drf_spectacular.hooks.postprocess_schema_enums",
        "elections.api.errors.add_to_schema",
    ],
    "COMPONENT_SPLIT_REQUEST": True,
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "class": "credence.logs.Discreet",
            "format": "{asctime} {levelname} {name}: {message}",
            "style": "{",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "elections": {"level": "INFO"},
        "django": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}
