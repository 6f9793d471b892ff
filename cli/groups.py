"""Groups of options that commands share. Each is a function from its options to one value."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any

from evofield.cli import options
from evofield.sim.errors import InputError

Command = Callable[..., None]


def takes(**groups: Callable[..., Any]) -> Callable[[Command], Command]:
    """Put each group's options in place of the command's parameter of that name."""

    def expand(command: Command) -> Command:
        inner = {name: inspect.signature(group).parameters for name, group in groups.items()}

        @wraps(command)
        def expanded(**values: Any) -> None:
            for name, group in groups.items():
                values[name] = group(**{option: values.pop(option) for option in inner[name]})
            command(**values)

        parameters = [
            option.replace(kind=inspect.Parameter.KEYWORD_ONLY)
            for name, own in inspect.signature(command).parameters.items()
            for option in inner.get(name, {name: own}).values()
        ]
        expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        expanded.__annotations__ = {each.name: each.annotation for each in parameters}
        return expanded

    return expand


def game_settings(
    suite: options.Suite = None,
    field: options.FieldFile = None,
    format: options.MapFormat = None,
    invert: options.Invert = False,
    scale: options.Scale = None,
    env: options.Env = None,
    assignments: options.Assignments = None,
) -> dict[str, Any]:
    """Settings from `--set` and from the options that are short for one."""
    from evofield.agents.settings.toml import parse_assignments

    if suite and field:
        raise InputError("give --suite or --field, not both")
    # A suite that is asked for replaces the field of a settings file.
    file = "" if suite else field and str(field)
    return parse_assignments(assignments or []) | options.given(
        suite=suite,
        field=file,
        field_format=format,
        field_invert=invert,
        field_scale=scale,
        env=env,
    )


def limits(
    seconds: options.Seconds = None,
    generations: options.Generations = None,
    target: options.Target = None,
) -> dict[str, Any]:
    return options.given(seconds=seconds, generations=generations, target=target)
