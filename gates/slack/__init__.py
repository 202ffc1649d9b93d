"""Asking people in Slack: `outbox` sends what is pending, and `listener` records their answers."""

from gates.slack.diagnosis import diagnose

__all__ = ["diagnose"]
