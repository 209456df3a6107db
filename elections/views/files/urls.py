"""The addresses of uploads, and of the exports under a public election."""

from django.urls import URLPattern, path

from elections.views.files import uploading

uploads = [path("", uploading.upload, name="upload")]

exports: list[URLPattern] = []
