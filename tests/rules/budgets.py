"""A budget that runs out after so many looks, whatever the computer's speed."""

import math

from rules.budget import Budget


class Rationed(Budget):
    """Running out stops it, so that the budgets made from it run out too."""

    def __init__(self, looks=math.inf):
        super().__init__()
        self._ration, self.looks = looks, 0

    @property
    def remaining(self):
        self.looks += 1
        if self.looks > self._ration:
            self.stop()
        return super().remaining
