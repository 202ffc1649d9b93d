"""Taking a job in: a new document, a correction or an edition."""
