"""Choosing or removing a picture on a form."""

from typing import Any

from django import forms

from elections.files import images
from elections.forms.fields import as_field_error
from elections.lifecycle import pictures
from elections.limits import MAX_PICTURE_BYTES
from elections.models import Picture


class PictureField(forms.FileField):
    """An uploaded picture, re-encoded."""

    widget = forms.FileInput(
        {"accept": "image/jpeg,image/png,image/webp,image/gif", "data-max-bytes": MAX_PICTURE_BYTES}
    )
    default_error_messages = {"empty": "The file is empty."}

    def __init__(self, label: str) -> None:
        hint = f"JPEG, PNG, WebP or GIF, up to {MAX_PICTURE_BYTES // 10**6} MB."
        super().__init__(label=label, help_text=hint, required=False)

    def clean(self, data: Any, initial: Any = None) -> Picture | None:
        with as_field_error():
            return images.reencoded(file) if (file := super().clean(data, initial)) else None


class WithPicture(forms.Form):
    """A form with the fields `picture` and `remove_picture`."""

    def __init__(self, data: Any, files: Any, initial: dict[str, Any], has_picture: bool) -> None:
        super().__init__(data, files or None, initial=initial)
        if not has_picture:
            del self.fields["remove_picture"]

    def picture_change(self, field: str) -> dict[str, Any]:
        """The new digest under this name, or nothing. Call it within the change to the draft."""
        picture = self.cleaned_data["picture"]
        is_changed = picture or self.cleaned_data.get("remove_picture")
        return {field: pictures.keep(picture)} if is_changed else {}
