"""Reads a TOML file into dataclasses, whose type hints are the schema.

A field may be a bool, int, float, str, Literal, Path, dataclass, tuple, `dict[str, ...]`, Any, or a union
of these. `Annotated[..., Between(low, high)]` bounds a number, or the length of anything else. A dataclass
with a `PRESETS` mapping is also written as a preset's name, or as a table that starts from `like = "name"`.
"""

from pathlib import Path
from typing import Annotated, Any, TypeAlias, TypeVar, cast

from gazekey.common.errors import BadInputError
from gazekey.common.inputs import parse_toml, read_small
from gazekey_sim.schema import Between, suggest, validated

__all__ = ["Between", "Share", "build", "find", "load", "read_table", "suggest"]

Settings = TypeVar("Settings")

MOST_BYTES = 1_000_000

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
    return cast(Settings, validated(kind, table, key, folder))
