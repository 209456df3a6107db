"""Algorithms on matrices of margins. They know nothing of names, ballots or documents."""
