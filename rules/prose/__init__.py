"""The parts that sentences are made from. Nothing here knows of rules or elections."""
