"""Solving integer equations exactly, by lifting a solution modulo a prime. Dixon (1982)."""

import math
from collections.abc import Sequence

import numpy as np

from rules.arrays import Ints
from rules.budget import Budget
from rules.solvers.numerics.products import times

PRIMES = (33554393, 33554383, 33554371, 33554347, 33554341)
"""Below 2²⁵, so that 1,000 products of a residue and a margin add up within 64 bits."""


def null_vector(
    matrix: Ints, hint: Sequence[int], prime: int, budget: Budget
) -> tuple[list[int], list[int]] | None:
    """Whole numbers x with matrix @ x = 0, and the indexes of a basis of the matrix's rows.

    Where the equations leave a choice, the last entries of x are in proportion to the hint's. Gives
    None in the rare case that the prime hides some of the rank.
    """
    rows, columns, inverse = _invert(matrix, prime, budget)
    x = np.array(hint, object)
    x[columns] = 0
    if rows:
        square = matrix[np.ix_(rows, columns)]
        target = -times(matrix[rows], x, budget)
        numerators, denominator = _lift(square, inverse, target, prime, budget)
        x *= denominator
        x[columns] = numerators
    return None if times(matrix, x, budget).any() else (x.tolist(), rows)


def _invert(matrix: Ints, prime: int, budget: Budget) -> tuple[list[int], list[int], Ints]:
    """The rows and columns of a largest invertible part, and its inverse modulo the prime."""
    table = matrix % prime
    unused = np.ones(len(table), bool)
    rows, columns = [], []
    for column in range(table.shape[1]):
        budget.check()
        factors = table[:, column] % prime
        if not (usable := unused & (factors != 0)).any():
            continue
        row = int(usable.argmax())
        # The cleared column's place is reused for the inverse. Reducing the rest can wait.
        table[:, column] = 0
        table[row, column] = 1
        pivot = table[row] % prime * pow(int(factors[row]), -1, prime) % prime
        table -= np.outer(factors, pivot)
        table[row], unused[row] = pivot, False
        rows.append(row)
        columns.append(column)
    return rows, columns, table[np.ix_(rows, columns)] % prime


def _lift(
    square: Ints, inverse: Ints, target: np.ndarray, prime: int, budget: Budget
) -> tuple[list[int], int]:
    """The numerators and common denominator of x, where square @ x = target."""
    # Hadamard's bound on the determinants in Cramer's rule.
    lengths = np.linalg.norm(square.astype(float), axis=0)
    bound = (1 + int(np.abs(target).sum())) << math.ceil(np.log2(lengths).sum() + 1)
    solution, modulus = np.zeros(len(target), object), 1
    while modulus <= 2 * bound**2:
        budget.check()
        digits = inverse @ (target % prime).astype(np.int64) % prime
        target = (target - (square @ digits).astype(object)) // prime
        solution += digits.astype(object) * modulus
        modulus *= prime
    denominator = 1
    for residue in solution:
        budget.check()
        denominator *= _denominator(residue * denominator % modulus, modulus, bound)
    numerators = []
    for residue in solution:
        budget.check()
        numerators.append((residue * denominator + bound) % modulus - bound)
    return numerators, denominator


def _denominator(residue: int, modulus: int, bound: int) -> int:
    """Of the fraction with this residue whose terms are within the bound, by Euclid's algorithm."""
    before, now = (modulus, 0), (residue, 1)
    while now[0] > bound:
        whole = before[0] // now[0]
        before, now = now, (before[0] - whole * now[0], before[1] - whole * now[1])
    return abs(now[1])
