"""What pages and the API share in answering: once only, from a copy, aside, or later."""
