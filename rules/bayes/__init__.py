"""The decision-theoretic framework: a model gives a posterior, and a loss makes it a choice."""
