"""Web addresses as they stand in running text."""

import re

URL = re.compile(r"(?:(?:https?|ftp|file)://|\bwww\.)[!#-;=?-~]*[\w/#=&%+~-]", re.ASCII | re.IGNORECASE)
"""It stops before the punctuation that follows it, and before Chinese."""
