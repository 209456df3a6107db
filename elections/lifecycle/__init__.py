"""Taking an election from a draft to its close. No state is gone back to."""
