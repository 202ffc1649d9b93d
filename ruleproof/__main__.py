"""`python -m ruleproof`."""

from ruleproof.cli import main

main()
