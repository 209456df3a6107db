"""Organisers' accounts, and who may run which election."""
