"""Mail to voters: what is queued, what it says, and sending it."""
