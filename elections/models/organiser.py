"""The only people who have accounts."""

from typing import Any, ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import PermissionsMixin
from django.db import models

from elections.addresses import identity


class Organisers(BaseUserManager["Organiser"]):
    def get_by_natural_key(self, username: str | None) -> "Organiser":
        if found := self.find(username or ""):
            return found
        raise self.model.DoesNotExist

    def find(self, email: str) -> "Organiser | None":
        """The account for an address, however its domain is spelt. Browsers may send Punycode."""
        if exact := self.filter(email=email.lower()).first():
            return exact
        namesakes = self.filter(email__startswith=email.lower().rpartition("@")[0] + "@")
        return next((each for each in namesakes if identity(each.email) == identity(email)), None)

    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "Organiser":
        organiser = self.model(email=email.lower(), **fields)
        organiser.set_password(password)
        organiser.save()
        return organiser

    def create_superuser(self, email: str, password: str | None = None) -> "Organiser":
        return self.create_user(email, password, is_superuser=True)


class Organiser(AbstractBaseUser, PermissionsMixin):
    """Runs elections, and signs in by email address. A superuser is also an operator."""

    email = models.EmailField("email address", unique=True)
    is_active = models.BooleanField("active", default=True)

    objects: ClassVar[Organisers] = Organisers()

    USERNAME_FIELD = EMAIL_FIELD = "email"

    def clean(self) -> None:
        self.email = self.email.lower()

    @property
    def is_staff(self) -> bool:
        """Only operators enter Django's admin."""
        return self.is_superuser
