"""Pictures to upload."""

import io

from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def upload(data):
    return SimpleUploadedFile("picture.png", data)


def square(colour="red"):
    return upload(saved(Image.new("RGB", (8, 8), colour)))
