"""What rule, index and plan files share: TOML with a version."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blackjack.engine.errors import InputError, quoted
from blackjack.engine.parsing import parse_whole, plain
from blackjack.files.text import naming, read_text

_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")


def read_toml(path: Path, newest_version: int) -> dict[str, Any]:
    """The file's plain values, with keys in `snake_case`. No `version` means version 1."""
    text = read_text(path)
    with naming(path):
        try:
            document = _tidy_keys(tomlkit.parse(text.translate(_TYPOGRAPHY)).unwrap())
        except InputError:
            raise
        except (TOMLKitError, RecursionError, ValueError) as error:
            raise InputError(
                f'not valid TOML ({str(error)[:100]}); write each line as name = "value"'
            ) from None
        version = parse_whole(document.pop("version", 1), "version", 1, 10**6)
        if version > newest_version:
            raise InputError(f"its version, {version}, is from a newer Blackjack Lab; upgrade")
    return document


def _tidy_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        name = "_".join(plain(key).replace("-", " ").split())
        if name in tidy:
            raise InputError(f"{quoted(key)} is given twice; keep one")
        tidy[name] = _tidy_value(value)
    return tidy


def _tidy_value(value: object) -> object:
    if isinstance(value, list):
        return [_tidy_value(item) for item in value]
    return _tidy_keys(value) if isinstance(value, dict) else value
