"""A result document, arranged for templates. Nothing here counts anything."""
