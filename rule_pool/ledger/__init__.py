"""The append-only, hash-chained record that is the only authority on what happened."""
