"""Evidence: research under the Read-Gate, and checking claims against their sources."""
