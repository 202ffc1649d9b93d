"""Proxy variables, put in the form that every HTTP library here reads alike."""

import os

_PROXIES = ("http_proxy", "https_proxy", "all_proxy")
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def tidy_proxies() -> None:
    for name in [name for name in os.environ if name.lower() in _PROXIES]:
        if os.environ[name].startswith("socks://"):  # as GNOME writes it; httpx wants the version
            os.environ[name] = os.environ[name].replace("socks", "socks5", 1)
        keep_loopback_direct()


def keep_loopback_direct() -> None:
    """A proxy cannot reach this machine's servers, and must not be sent their passwords."""
    # Libraries differ on which spelling wins, so both get the whole list.
    listed = ",".join(os.environ.get(name, "") for name in ("no_proxy", "NO_PROXY"))
    # httpx refuses to start on a bracketed IPv6 address or on an IPv6 range.
    hosts = [host.strip().strip("[]") for host in listed.split(",")]
    hosts = [host for host in hosts if host and not ("::" in host and "/" in host)]
    direct = "*" if "*" in hosts else ",".join(dict.fromkeys([*hosts, *_LOOPBACK]))
    os.environ.update(no_proxy=direct, NO_PROXY=direct)
