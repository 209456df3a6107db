"""Models of how voters err. Each owns its parameters, its wording and its analyses."""
