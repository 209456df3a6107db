"""The posterior under Mallows' model. `methods` chooses how it is computed."""
