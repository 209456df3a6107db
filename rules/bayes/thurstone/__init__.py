"""Thurstone's model: a ballot orders noisy impressions of the candidates' true qualities."""
