"""`python -m quadpass` prints the report of `diagnose`, and fails unless everything passed."""

import sys

from . import diagnose

if __name__ == "__main__":
    report = diagnose()
    print(report)
    sys.exit(0 if report.passed else 1)
