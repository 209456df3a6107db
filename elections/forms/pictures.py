"""Choosing or removing a picture on a form."""

from typing import Any

from django import forms

from elections.files import candidate_pictures, images
from elections.forms.fields import SeveralFiles, as_field_error
from elections.lifecycle import pictures
from elections.limits import MAX_PICTURE_BYTES
from elections.models import Picture
from rules.formats.text import quoted
from rules.limits import MAX_FILE_BYTES

_KINDS = "image/jpeg,image/png,image/webp,image/gif"


class PictureField(forms.FileField):
    """An uploaded picture, re-encoded."""

    widget = forms.FileInput({"accept": _KINDS, "data-max-bytes": MAX_PICTURE_BYTES})
    default_error_messages = {"empty": "The file is empty."}

    def __init__(self, label: str, hint: str = "") -> None:
        hint = hint or f"JPEG, PNG, WebP or GIF, up to {MAX_PICTURE_BYTES // 10**6} MB."
        super().__init__(label=label, help_text=hint, required=False)

    def clean(self, data: Any, initial: Any = None) -> Picture | None:
        with as_field_error():
            return images.reencoded(file) if (file := super().clean(data, initial)) else None


class PicturesField(PictureField):
    """Several at once, by the names of their files."""

    widget = SeveralFiles(
        {
            "accept": _KINDS,
            "data-max-bytes": MAX_FILE_BYTES,
            "data-max-files": candidate_pictures.MOST_AT_ONCE,
        }
    )

    def clean(self, data: Any, initial: Any = None) -> Any:
        if len(data or ()) > candidate_pictures.MOST_AT_ONCE:
            raise forms.ValidationError(
                f"Choose at most {candidate_pictures.MOST_AT_ONCE} pictures at a time."
            )
        found = {}
        for file in data or ():
            with as_field_error(f"{quoted(file.name)}: "):
                found[file.name] = images.reencoded(file)
        return found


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
