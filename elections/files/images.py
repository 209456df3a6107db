"""Making a picture of our own from an uploaded one. Only its pixels are taken over."""

import hashlib
import io
from contextlib import suppress
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError
from PIL.WebPImagePlugin import WebPImageFile

from elections import throttles
from elections.errors import Refused
from elections.limits import MAX_JPEG_PIXELS, MAX_PICTURE_BYTES, MAX_PICTURE_PIXELS
from elections.models import Picture

UPLOADS = throttles.Rate("pictures", 600, 10)

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
_PHOTOGRAPHS = ("JPEG", "MPO")
"""Some cameras write an MPO, which is a JPEG with further pictures after it."""
_LONGEST_SIDE = 640
_SMALL_PNG = 100_000
_UNKNOWN = (
    "This is not a JPEG, PNG, WebP or GIF picture, or it is damaged. If it is an SVG, a HEIC or a "
    "PDF, save it as PNG or JPEG first."
)
_DAMAGED = "The picture is damaged or incomplete. Save it again, or choose another."
_TOO_MANY_PIXELS = (
    f"The picture is larger than the limit of {MAX_PICTURE_PIXELS // 10**6} megapixels, or "
    f"{MAX_JPEG_PIXELS // 10**6} for a JPEG. Scale it down first."
)


def reencoded(file: "UploadedFile[bytes]") -> Picture:
    """An upright PNG or JPEG with no metadata, which is not yet stored."""
    if (file.size or 0) > MAX_PICTURE_BYTES:
        raise Refused(f"The picture is larger than the limit of {MAX_PICTURE_BYTES // 10**6} MB.")
    try:
        source = _opened(file.read())
        is_photograph = source.format in _PHOTOGRAPHS
        most = MAX_JPEG_PIXELS if is_photograph else MAX_PICTURE_PIXELS
        if source.width * source.height > most:
            raise Image.DecompressionBombError
        image = _pixels(source)
    except UnidentifiedImageError:
        raise Refused(_UNKNOWN) from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise Refused(_TOO_MANY_PIXELS) from None
    except Exception as error:  # Each decoder has errors of its own.
        raise Refused(_DAMAGED) from error
    kind, data = _encoded(image, is_photograph)
    digest = hashlib.sha256(data).hexdigest()
    return Picture(digest, data, f"image/{kind}", image.width, image.height)


class _FirstFrame(WebPImageFile):
    """Lets go of the decoder, which holds the picture twice, before Pillow makes its own copy."""

    def load_prepare(self) -> None:
        vars(self).pop("_decoder", None)
        super().load_prepare()


def _opened(data: bytes) -> Image.Image:
    image = Image.open(io.BytesIO(data), formats=_FORMATS)
    return _FirstFrame(io.BytesIO(data)) if image.format == "WEBP" else image


def _pixels(image: Image.Image) -> Image.Image:
    """Scaled down and upright, in RGB, or in RGBA if any of it is transparent."""
    image.draft(None, (_LONGEST_SIDE, _LONGEST_SIDE))
    if image.mode.startswith("I"):  # Converting 16 bits of grey would cut them off at 255.
        image = image.point(lambda grey: grey / 257).convert("L")
    # Converting to the same mode would make a copy at full size.
    if image.mode != "RGBA" and (image.has_transparency_data or image.mode in ("1", "P")):
        image = image.convert("RGBA")
    image.load()
    image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE), Image.Resampling.LANCZOS)
    with suppress(Exception):  # Damaged metadata is no reason to refuse sound pixels.
        ImageOps.exif_transpose(image, in_place=True)
    is_transparent = image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255)
    mode = "RGBA" if is_transparent else "RGB"
    return Image.frombytes(mode, image.size, _in_srgb(image).convert(mode).tobytes())


def _in_srgb(image: Image.Image) -> Image.Image:
    """A colour profile is left out like all metadata, so it is applied first."""
    if profile := image.info.get("icc_profile"):
        mode = "RGBA" if image.mode == "RGBA" else "RGB"
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode=mode)
                or image
            )
    return image


def _encoded(image: Image.Image, is_photograph: bool) -> tuple[str, bytes]:
    """PNG keeps transparency and a logo's sharp edges. Every mail program shows either kind."""
    if not is_photograph:
        png = _saved(image, "png")
        if image.mode == "RGBA" or len(png) <= _SMALL_PNG:
            return "png", png
    return "jpeg", _saved(image, "jpeg", quality=85, optimize=True)


def _saved(image: Image.Image, kind: str, **options: Any) -> bytes:
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()
