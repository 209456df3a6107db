"""Mail to voters and organisers: what is queued, what it says, and sending it."""
