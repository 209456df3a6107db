"""The Django app: models, one function for each change of state, pages, API and tasks."""
