"""Holding live documents to today's rules and sources. It changes no text."""
