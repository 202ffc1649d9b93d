"""Refuses, before anything is downloaded, a machine for which the locked libraries have no wheels.

With the argument `local`, it asks about torch too. It runs on old Pythons, to be able to refuse them.
"""

import platform
import sys


def obstacle(python, system, machine, release, local):
    """Why the install cannot work, or nothing. `release` is the version of macOS or of glibc."""
    if python < (3, 11):
        return "Ruleproof needs Python 3.11 to 3.14. Name one, as in `make install PYTHON=python3.13`."
    if python > (3, 14):
        return (
            "ahocorasick-rs, opencc and orjson have no wheels for a Python after 3.14. "
            "Name an earlier one, as in `make install PYTHON=python3.14`."
        )
    if system not in ("Linux", "Darwin") or machine not in ("x86_64", "aarch64", "arm64"):
        return "Ruleproof needs Linux or macOS, on x86-64 or 64-bit Arm. On Windows, use WSL."
    if system == "Linux" and release < (2, 28):
        return "the libraries have wheels only for glibc 2.28 or later, so not for Alpine or CentOS 7."
    if system == "Darwin" and release < (10, 16):  # what macOS 11 and later tell a Python built before them
        return "the libraries have wheels only for macOS 11 or later."
    if local and system == "Darwin" and (machine != "arm64" or release < (14,)):
        return (
            "local models need torch, which has wheels only for Apple silicon with macOS 14 or later. "
            "Everything else works: use `make install`, and a hosted model or Ollama."
        )
    return ""


if __name__ == "__main__":
    version = platform.mac_ver()[0] or (platform.libc_ver()[1] if platform.libc_ver()[0] == "glibc" else "0")
    release = tuple(map(int, version.split(".")[:2]))
    why = obstacle(sys.version_info[:2], platform.system(), platform.machine(), release, "local" in sys.argv)
    sys.exit("Cannot install: " + why if why else 0)
