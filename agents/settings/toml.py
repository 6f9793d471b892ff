"""Settings as text: TOML files and `KEY=VALUE` assignments."""

import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import tomli_w

from evofield.agents.games import GAMES
from evofield.agents.settings.whole import Settings
from evofield.agents.storage import shipped_agents
from evofield.agents.versions import check_format
from evofield.sim.errors import InputError
from evofield.sim.files import MEGABYTE, read_text, write_bytes

SETTINGS_FORMAT = 1
_FILE_SETTINGS = {key for game in GAMES.values() for key in game.file_settings}


def read_values(path: Path) -> dict[str, Any]:
    """A settings file's values, with the files that it names found beside it."""
    try:
        values = tomllib.loads(read_text(path, MEGABYTE))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}") from None
    check_format(path, values.pop("format", SETTINGS_FORMAT), SETTINGS_FORMAT)
    for key in _FILE_SETTINGS:
        beside = path.parent / str(values.get(key, ""))
        if values.get(key) and (beside.exists() or str(values[key]) not in shipped_agents()):
            values[key] = str(beside)
    return values


def write_settings(settings: Settings, path: Path) -> None:
    values = {"format": SETTINGS_FORMAT, **settings.values()}
    for key in settings.game.file_settings:
        if values[key]:
            file = Path(values[key]).absolute()
            values[key] = file.name if file.parent == path.parent.absolute() else str(file)
    write_bytes(path, tomli_w.dumps(values).encode())


def parse_assignments(assignments: Iterable[str]) -> dict[str, Any]:
    """`hidden=8` and `walls=block` as values. `table.key=1` sets one entry of a table."""
    values: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not key or not equals:
            raise InputError(f"{assignment!r} should be written KEY=VALUE")
        table, dot, entry = key.partition(".")
        if dot and isinstance(values.setdefault(table, {}), dict):
            values[table][entry] = parse_value(text)
        else:
            values[key] = parse_value(text)
    return values


def parse_value(text: str) -> Any:
    """A TOML value, with Python's True and False; anything else is the text itself."""
    try:
        return tomllib.loads(f"value = {text.lower() if text in ('True', 'False') else text}")[
            "value"
        ]
    except tomllib.TOMLDecodeError:
        return text
