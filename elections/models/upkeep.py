"""What the processes of one installation agree through."""

from datetime import timedelta

from django.db import models
from django.utils import timezone


class Lease(models.Model):
    """The right of one process to do a named duty until a time."""

    name = models.CharField(primary_key=True, max_length=30)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    @classmethod
    def take(cls, name: str, duration: timedelta) -> bool:
        """Whether this process got the lease, which nobody else then does for a while."""
        now = timezone.now()
        cls.objects.get_or_create(name=name, defaults={"expires": now})
        return bool(cls.objects.filter(name=name, expires__lte=now).update(expires=now + duration))


class Allowance(models.Model):
    """How much of a rate limit has been used, until a time. The key is a keyed hash."""

    key = models.CharField(primary_key=True, max_length=64)
    used = models.PositiveIntegerField(default=0)
    expires = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return "An allowance"


class KeyPrint(models.Model):
    """The one row that says which secret key this database's codes were hashed with."""

    digest = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "The secret key's fingerprint"
