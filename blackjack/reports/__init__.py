"""Charts, plots and printable sheets."""

import logging

# As it loads, on first use or with a read-only home, Matplotlib chats about its font cache.
logging.getLogger("matplotlib").setLevel(logging.ERROR)
