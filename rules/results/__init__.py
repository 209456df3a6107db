"""What a rule returns. A kind that only one rule returns is in that rule's module."""
