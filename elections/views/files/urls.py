"""The addresses of uploads, and of the exports under a public election."""

from django.urls import path

from elections.files.exports import ALL_NAMES
from elections.views.files import exporting, uploading

uploads = [
    path("", uploading.upload, name="upload"),
    path("<uuid:key>/", uploading.preview, name="upload-preview"),
]

_DOWNLOADS = "results/<int:number>/downloads/"
exports = [
    path(_DOWNLOADS, exporting.downloads, name="downloads"),
    *(
        path(_DOWNLOADS + name, exporting.download, {"name": name}, name="export")
        for name in ALL_NAMES
    ),
]
