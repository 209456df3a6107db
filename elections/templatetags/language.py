"""What templates need for the reader's language, besides Django's own tags."""

from django import template
from django.conf import settings
from django.utils import translation

from elections.serving.language import is_translated

register = template.Library()


@register.simple_tag
def page_language() -> str:
    """The code of the language in use, as `settings.LANGUAGES` has it."""
    return translation.get_supported_language_variant(translation.get_language() or "en")


@register.simple_tag(takes_context=True)
def offered_languages(context: template.Context) -> list[tuple[str, str]]:
    """Each language's code and its own name for itself. Empty on a page that is not translated."""
    request = context.get("request")
    return list(settings.LANGUAGES) if request and is_translated(request) else []
