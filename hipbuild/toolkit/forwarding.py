"""Headers that only forward to another, written into each toolkit."""


def forwarding_headers() -> dict[str, str]:
    """Return each header's text by its path under include/."""
    return {}
