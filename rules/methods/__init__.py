"""The rules, a module each. `rules.registry` lists them. STV is in `rules.stv`."""
