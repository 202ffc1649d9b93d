"""Checking a document outside any job."""
