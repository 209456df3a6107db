"""From counts to seats, in a whole election. The app and `verify` share all of it."""
