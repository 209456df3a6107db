"""The decision-theoretic framework: a model gives a posterior, and a loss turns it into a choice."""
