"""The most that an organiser may put on a ballot or a roll."""

MAX_CONTESTS = 50
MAX_CANDIDATES = 200
MAX_NAME_LENGTH = 200
MAX_DESCRIPTION_LENGTH = 5_000
MAX_STATEMENT_LENGTH = 2_000
