"""`python3 -m mandalay_bay`."""

import sys

from mandalay_bay.cli import main

if __name__ == "__main__":
    sys.exit(main())
