"""What to choose when majorities run in a cycle, and how repeated comparisons learn it.

Laslier and Laslier, *Reinforcement learning from comparisons* (2017).
"""
