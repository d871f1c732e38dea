"""Reads a TOML file into dataclasses, whose type hints are the schema.

A field may be a bool, int, float, str, Literal, Path, dataclass, tuple, `dict[str, ...]`, Any, or a union
of these. `Annotated[..., Between(low, high)]` bounds a number, or the length of anything else. A dataclass
with a `PRESETS` mapping is also written as a preset's name, or as a table that starts from `like = "name"`.
"""

import dataclasses
import difflib
import math
import types
import typing
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias, TypeVar, get_args, get_origin

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import parse_toml, read_small

Settings = TypeVar("Settings")

MOST_BYTES = 1_000_000
MOST_ITEMS = 10_000
LARGEST_NUMBER = 2**63
# What TOML must hold for each kind of field, and the words for it.
_FORMS: dict[Any, tuple[tuple[type, ...], str]] = {
    bool: ((bool,), "true or false"),
    int: ((int,), "a whole number"),
    float: ((int, float), "a number"),
    str: ((str,), "text in quotes"),
    Path: ((str,), "a path in quotes"),
    tuple: ((list, tuple), "a list"),
    dict: ((dict,), "a table"),
}


class Between(NamedTuple):
    low: float
    high: float


Share: TypeAlias = Annotated[float, Between(0, 1)]


def load(kind: type[Settings], name: str | Path, built_in: Path | None = None) -> Settings:
    """`name` is a file, or the stem of one in the folder `built_in`."""
    path = find(name, built_in)
    if not (table := read_table(path)):
        raise BadInputError(f"{path} is empty: it sets no key.")
    try:
        return build(kind, table, folder=path.parent)
    except BadInputError as error:
        raise BadInputError(f"{path}: {error}") from error


def find(name: str | Path, built_in: Path | None = None) -> Path:
    known = {path.stem: path for path in built_in.glob("*.toml")} if built_in else {}
    if Path(name).is_file():
        return Path(name)
    if str(name) in known:
        return known[str(name)]
    if Path(name).exists():
        raise BadInputError(f"{name} is not a regular file.")
    others = f" and no built-in of that name. {suggest(str(name), known)}" if known else "."
    raise BadInputError(f"There is no file {name}{others}")


def read_table(path: Path) -> dict[str, Any]:
    content = read_small(path, MOST_BYTES)
    try:
        return parse_toml(content)
    except ValueError as error:
        raise BadInputError(f"{path} is not TOML: {error}") from error


def build(kind: type[Settings], table: Any, key: str = "", folder: Path = Path()) -> Settings:
    """`key` names the table in messages, and paths are relative to `folder`."""
    return typing.cast(Settings, _convert(kind, table, key, folder))


def suggest(word: str, known: Iterable[str]) -> str:
    names = sorted(known)
    nearest = difflib.get_close_matches(word.lower(), names, 1, 0)
    if not nearest:
        return "None is expected here."
    return f"The nearest is {nearest[0]!r}. Choose from: {', '.join(names)}."


def _convert(hint: Any, value: Any, key: str, folder: Path) -> Any:
    origin, parts = get_origin(hint), get_args(hint)
    if hint is Any:
        return value
    if origin in (typing.Union, types.UnionType):
        options = [part for part in parts if part is not types.NoneType]
        fitting = [option for option in options if type(value) in _form(option)[0]]
        if not fitting:
            raise _wrong(key, " or ".join(_form(option)[1] for option in options), value)
        return _convert(fitting[0], value, key, folder)
    accepted, words = _form(hint)
    if type(value) not in accepted:
        raise _wrong(key, words, value)
    if origin is Annotated:
        value = _convert(parts[0], value, key, folder)
        return _bounded(value, parts[1], key) if isinstance(parts[1], Between) else value
    if origin is Literal:
        return _one_of(value, parts, key)
    if origin is tuple:
        return _tuple(parts, value, key, folder)
    if origin is dict:
        return {name: _convert(parts[1], item, f"{key}.{name}", folder) for name, item in value.items()}
    if dataclasses.is_dataclass(hint):
        return _dataclass(hint, value, key, folder)
    if hint in (int, float) and not (abs(value) <= LARGEST_NUMBER and math.isfinite(value)):
        raise _wrong(key, "a number of ordinary size", value)
    if hint is Path and "\0" in value:
        raise _wrong(key, words, value)
    return folder / value if hint is Path else hint(value)


def _form(hint: Any) -> tuple[tuple[type, ...], str]:
    origin = get_origin(hint)
    if origin is Annotated:
        return _form(get_args(hint)[0])
    if origin is Literal:
        return _FORMS[type(get_args(hint)[0])]
    if dataclasses.is_dataclass(hint):
        return ((dict, str), "a name or a table") if hasattr(hint, "PRESETS") else _FORMS[dict]
    if (origin or hint) not in _FORMS:
        raise BadInputError(
            f"a file cannot set a field of the type {hint}. "
            "Use bool, int, float, str, Literal, Path, tuple[float, ...] or a dataclass."
        )
    return _FORMS[origin or hint]


def _dataclass(kind: Any, value: str | Mapping[str, Any], key: str, folder: Path) -> Any:
    table = {"like": value} if isinstance(value, str) else dict(value)
    prefix = f"{key}." if key else ""
    fields = {field.name: field for field in dataclasses.fields(kind) if field.init}
    presets = getattr(kind, "PRESETS", {})
    like = presets[_one_of(table.pop("like"), presets, key)] if presets and "like" in table else None
    for name in table:
        if name not in fields:
            known = [*fields, "like"] if presets else fields
            raise BadInputError(f"there is no key {prefix + name!r}. {suggest(name, known)}")
    for name, field in fields.items():
        if not like and name not in table and field.default is field.default_factory is dataclasses.MISSING:
            raise BadInputError(f"the key {prefix + name!r} is missing.")
    try:
        hints = typing.get_type_hints(kind, include_extras=True)
    except NameError as error:
        raise BadInputError(f"the annotations of {kind.__name__} cannot be read: {error}.") from error
    values = {name: _convert(hints[name], item, prefix + name, folder) for name, item in table.items()}
    try:
        return dataclasses.replace(like, **values) if like else kind(**values)
    except BadInputError as error:  # the class's own checks
        raise BadInputError(f"{key}: {error}" if key else str(error)) from error


def _tuple(parts: tuple[Any, ...], items: list[Any], key: str, folder: Path) -> tuple[Any, ...]:
    _bounded(items, Between(0, MOST_ITEMS) if parts[-1] is ... else Between(len(parts), len(parts)), key)
    hints = [parts[0]] * len(items) if parts[-1] is ... else parts
    pairs = enumerate(zip(hints, items, strict=True), 1)
    return tuple(_convert(hint, item, f"{key}[{number}]", folder) for number, (hint, item) in pairs)


def _bounded(value: Any, bounds: Between, key: str) -> Any:
    is_number = isinstance(value, int | float)
    size = value if is_number else len(value)
    if not bounds.low <= size <= bounds.high:
        span = f"{bounds.low:,}" if bounds.low == bounds.high else f"from {bounds.low:,} to {bounds.high:,}"
        raise _wrong(key if is_number else f"the length of {key}", span, size)
    return value


def _one_of(value: Any, known: Iterable[Any], key: str) -> Any:
    if value not in list(known):
        raise BadInputError(f"{key} cannot be {value!r:.60}. {suggest(str(value)[:60], map(str, known))}")
    return value


def _wrong(key: str, expected: str, value: Any) -> BadInputError:
    return BadInputError(f"{key} must be {expected}, not {value!r:.60}.")
