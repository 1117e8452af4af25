"""What rule, index and plan files share: TOML with a version."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from blackjack.engine.errors import InputError, quoted
from blackjack.engine.parsing import parse_whole, plain, snake_case
from blackjack.engine.rules import RULE_NAMES
from blackjack.files.text import naming, read_text

# Several times the largest plan. TOML Kit takes many seconds over a megabyte.
MAX_LINES = 3000
MAX_CHARACTERS = 200_000

_TYPOGRAPHY = str.maketrans("\u201c\u201d\u2018\u2019\u00a0", "\"\"'' ")
_TITLE = re.compile(r"\A\s*[^\W\d][^=:\n]*$", re.MULTILINE)
_SETTING = re.compile(r"^[ \t]*(\w[\w -]{0,60})=([^#\n\[{]{1,200})(?:#.*)?$", re.MULTILINE)


def read_toml(path: Path, newest_version: int) -> dict[str, Any]:
    """The file's plain values, with keys in `snake_case`. No `version` means version 1."""
    text = read_text(path)
    with naming(path):
        if text.count("\n") > MAX_LINES or len(text) > MAX_CHARACTERS:
            raise InputError(
                f"it is over the limit of {MAX_LINES:,} lines or {MAX_CHARACTERS:,} characters; "
                "check that it is the right file"
            )
        document = _tidy_keys(_parse(text))
        version = parse_whole(document.pop("version", 1), "version", 1, 10**6)
        if version > newest_version:
            raise InputError(f"its version, {version}, is from a newer Blackjack Lab; upgrade")
    return document


def _parse(text: str) -> dict[str, Any]:
    try:
        return tomlkit.parse(text).unwrap()
    except (TOMLKitError, RecursionError, ValueError):
        mended = _SETTING.sub(_mend_setting, _TITLE.sub(_mend_title, text.translate(_TYPOGRAPHY)))
    try:
        return tomlkit.parse(mended).unwrap()
    except (TOMLKitError, RecursionError, ValueError) as error:
        raise InputError(
            f'not valid TOML ({str(error)[:100]}); write each line as name = "value"'
        ) from None


def _mend_title(title: re.Match[str]) -> str:
    """Make a first line of prose a comment, unless it looks like a setting that lacks its `=`."""
    first_word = plain(title[0]).replace("-", "_").split()[0]
    return title[0] if first_word in RULE_NAMES else title[0].replace(title[0].strip(), "#")


def _mend_setting(setting: re.Match[str]) -> str:
    """Mend what people type by hand: `blackjack pays = 6:5`, `h17 = True` or a closing `;`."""
    value = setting[2].strip().rstrip(";").strip()
    if value.lower() in ("true", "false"):
        value = value.lower()
    elif not value.startswith(('"', "'")) and not re.fullmatch(r"[+-]?\d+(\.\d+)?", value):
        value = tomlkit.string(value).as_string()
    return f"{'_'.join(setting[1].split())} = {value}"


def _tidy_keys(table: Mapping[str, Any]) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in table.items():
        name = snake_case(key)
        if name in tidy:
            raise InputError(f"{quoted(key)} is given twice; keep one")
        tidy[name] = _tidy_value(value)
    return tidy


def _tidy_value(value: object) -> object:
    if isinstance(value, list):
        return [_tidy_value(item) for item in value]
    return _tidy_keys(value) if isinstance(value, dict) else value
