"""Forms: they turn what was typed into arguments for the functions that change things."""
