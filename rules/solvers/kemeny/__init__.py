"""Finding an order of least cost, and proving it."""
