"""Making sure that every process of an installation has the same secret key."""

from django.core.exceptions import ImproperlyConfigured
from django.utils.crypto import salted_hmac

from elections.models import KeyPrint


def fingerprint(key: str | None = None) -> str:
    """Tells keys apart, and says nothing else about them."""
    return salted_hmac("credence.fingerprint", "", secret=key, algorithm="sha256").hexdigest()


def check() -> None:
    """With another key, this process would call every voter's code wrong."""
    stored, _ = KeyPrint.objects.get_or_create(pk=1, defaults={"digest": fingerprint()})
    if stored.digest != fingerprint():
        raise ImproperlyConfigured(
            "This database was set up with another secret key, and voters' codes depend on it. Set "
            "CREDENCE_SECRET_KEY to the text of the secret-key file in the first machine's data "
            "folder. If that key is lost, docs/operating.md says how to start with a new one."
        )
