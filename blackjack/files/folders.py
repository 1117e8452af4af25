"""Where saved data and the cache live. Nothing here makes a folder."""

import os
from pathlib import Path

import platformdirs

_APP = "blackjack-lab"


def data_folder() -> Path:
    return _home() or platformdirs.user_data_path(_APP, appauthor=False)


def cache_folder() -> Path:
    home = _home()
    return home / "cache" if home else platformdirs.user_cache_path(_APP, appauthor=False)


def _home() -> Path | None:
    home = os.environ.get("BLACKJACK_HOME")
    return Path(home).expanduser() if home else None
