"""The roll: reading lists of voters, keeping it, and its codes."""
