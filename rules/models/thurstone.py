"""Thurstone's model, as the rest of the program needs it."""

from rules.models.model import Model


class ThurstoneModel(Model):
    assumption = "each ballot orders noisy impressions of the candidates' true qualities"
