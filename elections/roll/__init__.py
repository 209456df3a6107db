"""The roll: reading lists of voters, keeping it, and handing out its codes."""
