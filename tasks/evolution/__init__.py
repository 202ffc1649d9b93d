"""Changing the pool on evidence: calibration, proposals and their replay."""
