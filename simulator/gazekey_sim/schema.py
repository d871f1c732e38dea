"""Has pydantic check a TOML table against a dataclass, and words the first fault for the file's author."""

import dataclasses
import difflib
import functools
import types
import typing
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, NotRequired, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    BeforeValidator,
    ConfigDict,
    PlainValidator,
    Tag,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    with_config,
)
from pydantic_core import ErrorDetails, PydanticCustomError
from typing_extensions import TypedDict  # pydantic refuses typing's before Python 3.12

from gazekey.common.errors import BadInputError

MOST_ITEMS = 10_000
LARGEST_NUMBER = 2**63
STRICT = ConfigDict(strict=True, extra="forbid")
BRANCH = "\0"  # marks a union's branch in the place of an error
WRONG_TYPES = {
    "bool_type": "true or false",
    "int_type": "a whole number",
    "float_type": "a number",
    "string_type": "text in quotes",
    "path_type": "a path in quotes",
    "tuple_type": "a list",
    "dict_type": "a table",
    "preset_type": "a name or a table",
}


class Between(NamedTuple):
    low: float
    high: float


class _Fault(ValueError):  # noqa: N818
    """pydantic finds out where it was raised, and `words` makes the message from that key."""

    def __init__(self, words: Callable[[str], str]) -> None:
        self.words = words


def validated(kind: Any, table: Any, key: str, folder: Path) -> Any:
    try:
        return _adapter(kind).validate_python(table, context=folder)
    except ValidationError as error:
        raise _explain(error.errors(), key) from None


def suggest(word: str, known: Iterable[str]) -> str:
    names = sorted(known)
    nearest = difflib.get_close_matches(word.lower(), names, 1, 0)
    if not nearest:
        return "None is expected here."
    return f"The nearest is {nearest[0]!r}. Choose from: {', '.join(names)}."


@functools.cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(_for_toml(kind), config=STRICT)


def _for_toml(hint: Any) -> Any:
    """The hint as pydantic should read it, since TOML has no tuples, paths or objects."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (Union, types.UnionType):
        options = [_for_toml(part) for part in parts if part is not types.NoneType]
        return Union[*(Annotated[option, Tag(BRANCH)] for option in options)]
    if origin is Annotated:
        bounds = [_after(_bounded, part) for part in parts[1:] if isinstance(part, Between)]
        return Annotated[_for_toml(parts[0]), None, *bounds]
    if origin is Literal:
        return Annotated[type(parts[0]), _after(_one_of, parts)]
    if origin is tuple:
        length = Between(0, MOST_ITEMS) if parts[-1] is ... else Between(len(parts), len(parts))
        items = types.GenericAlias(tuple, tuple(part if part is ... else _for_toml(part) for part in parts))
        return Annotated[items, BeforeValidator(functools.partial(_as_tuple, length))]
    if origin is dict:
        return types.GenericAlias(dict, (str, _for_toml(parts[1])))
    if dataclasses.is_dataclass(hint):
        return Annotated[Any, PlainValidator(functools.partial(_dataclass, hint))]
    if hint in (int, float):
        return Annotated[hint, BeforeValidator(_of_ordinary_size)]
    if hint is Path:
        return Annotated[Any, PlainValidator(_path)]
    if hint is tuple:
        return _for_toml(tuple[Any, ...])
    return hint if hint in (Any, bool, str, dict) else Annotated[Any, _after(_refuse_type, hint)]


def _after(check: Callable[[Any, Any], Any], argument: Any) -> AfterValidator:
    return AfterValidator(functools.partial(check, argument))


def _dataclass(kind: Any, value: Any, info: ValidationInfo) -> Any:
    presets = getattr(kind, "PRESETS", {})
    if presets and not isinstance(value, str | dict):
        raise PydanticCustomError("preset_type", "")
    table = {"like": value} if presets and isinstance(value, str) else value
    like = presets[_one_of(tuple(presets), table["like"])] if presets and "like" in table else None
    try:
        values = _fields(kind, like is None).validate_python(table, context=info.context)
    except ValidationError as error:
        for each in error.errors():  # a mistyped key is also a missing one, and is the better clue
            if each["type"] == "extra_forbidden":
                raise _unknown(str(each["loc"][0]), [*_names(kind), *["like"] * bool(presets)]) from None
        raise
    try:
        if like:
            return dataclasses.replace(like, **{name: values[name] for name in values.keys() - {"like"}})
        return kind(**values)
    except BadInputError as error:  # the class's own checks
        raise _Fault(functools.partial(_under, str(error))) from error


@functools.cache
def _fields(kind: Any, from_scratch: bool) -> TypeAdapter[dict[str, Any]]:
    try:
        hints = typing.get_type_hints(kind, include_extras=True)
    except NameError as error:
        raise BadInputError(f"the annotations of {kind.__name__} cannot be read: {error}.") from error
    keys: dict[str, Any] = {} if from_scratch else {"like": str}
    for name, field in _names(kind).items():
        is_required = from_scratch and field.default is field.default_factory is dataclasses.MISSING
        keys[name] = _for_toml(hints[name]) if is_required else NotRequired[_for_toml(hints[name])]
    return TypeAdapter(with_config(STRICT)(TypedDict(kind.__name__, keys)))  # type: ignore[operator]


def _names(kind: Any) -> dict[str, dataclasses.Field[Any]]:
    return {field.name: field for field in dataclasses.fields(kind) if field.init}


def _path(value: Any, info: ValidationInfo) -> Path:
    if not isinstance(value, str) or "\0" in value:
        raise PydanticCustomError("path_type", "")
    return Path(info.context or "", value)


def _as_tuple(length: Between, value: Any) -> Any:
    return _bounded(length, tuple(value)) if isinstance(value, list | tuple) else value


def _of_ordinary_size(value: Any) -> Any:
    if isinstance(value, int | float) and not abs(value) <= LARGEST_NUMBER:
        raise _Fault(lambda key: _wrong(key, "a number of ordinary size", value))
    return value


def _bounded(bounds: Between, value: Any) -> Any:
    is_number = isinstance(value, int | float)
    size = value if is_number else len(value)
    if not bounds.low <= size <= bounds.high:
        span = f"{bounds.low:,}" if bounds.low == bounds.high else f"from {bounds.low:,} to {bounds.high:,}"
        raise _Fault(lambda key: _wrong(key if is_number else f"the length of {key}", span, size))
    return value


def _one_of(known: tuple[Any, ...], value: Any) -> Any:
    if value not in known:
        raise _Fault(
            lambda key: f"{key} cannot be {value!r:.60}. {suggest(str(value)[:60], map(str, known))}"
        )
    return value


def _refuse_type(hint: Any, value: Any) -> None:
    raise BadInputError(
        f"a file cannot set a field of the type {hint}. "
        "Use bool, int, float, str, Literal, Path, tuple[float, ...] or a dataclass."
    )


def _unknown(name: str, known: list[str]) -> _Fault:
    return _Fault(lambda key: f"there is no key {f'{key}.{name}' if key else name!r}. {suggest(name, known)}")


def _under(message: str, key: str) -> str:
    return f"{key}: {message}" if key else message


def _wrong(key: str, expected: str, value: Any) -> str:
    return f"{key} must be {expected}, not {value!r:.60}."


def _explain(errors: list[ErrorDetails], root: str) -> Exception:
    """A union fails once for each branch. One that took the value's type knows best what is wrong."""
    place = _place(errors[0])
    within = [each for each in errors if _place(each)[: len(place)] == place]
    telling = [each for each in within if each["type"] not in WRONG_TYPES or _place(each) != place]
    if telling and telling[0] is not errors[0]:
        return _explain(telling, root)
    error = errors[0]
    key = root + "".join(f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)
    key = key.removeprefix(".")
    if error["type"] in WRONG_TYPES:
        expected = " or ".join(WRONG_TYPES[each["type"]] for each in within)
        return BadInputError(_wrong(key, expected, error["input"]))
    if error["type"] == "missing":
        return BadInputError(f"the key {key!r} is missing.")
    cause = error.get("ctx", {}).get("error", BadInputError(f"{key}: {error['msg']}."))
    return BadInputError(cause.words(key)) if isinstance(cause, _Fault) else typing.cast(Exception, cause)


def _place(error: ErrorDetails) -> list[int | str]:
    return [part for part in error["loc"] if part != BRANCH]
