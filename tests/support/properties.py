"""How many examples a property test tries."""

from hypothesis import settings


def tries(in_full):
    """All of them, or the share that the profile sets: a fifth under `make quick`."""
    return max(2, in_full * settings.default.max_examples // 100)
