"""Making sure that every process of an installation has the same secret key."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

from credence import paths
from elections.models import Code, KeyPrint


def fingerprint(key: str | None = None) -> str:
    """Tells keys apart, and says nothing else about them."""
    return salted_hmac("credence.fingerprint", "", secret=key, algorithm="sha256").hexdigest()


def check() -> None:
    """With another key, this process would call every voter's code wrong."""
    file = settings.DATA / paths.SECRET_KEY
    in_folder = fingerprint(paths.secret_key(settings.DATA)) if file.exists() else None
    first = fingerprint()
    # Up to 0.3.0, a key that starts with $ was passed over, so any codes were made with the file's.
    if in_folder and settings.SECRET_KEY.startswith("$") and Code.objects.exists():
        first = in_folder
    stored, _ = KeyPrint.objects.get_or_create(pk=1, defaults={"digest": first})
    if stored.digest == fingerprint():
        return
    if stored.digest == in_folder:
        raise ImproperlyConfigured(
            "This database was set up with another secret key than CREDENCE_SECRET_KEY, and "
            f"voters' codes depend on it. That key is in {file}. Unset CREDENCE_SECRET_KEY, or "
            "set it to the text of that file."
        )
    raise ImproperlyConfigured(
        "This database was set up with another secret key, and voters' codes depend on it. Set "
        "CREDENCE_SECRET_KEY to the text of the secret-key file in the first machine's data "
        "folder. If that key is lost, docs/operating.md says how to start with a new one."
    )
