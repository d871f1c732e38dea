"""A tester's own attack: checks on it, and the line of theirs at which it failed.

A wrong answer left unchecked would be counted as a win or a refusal.
"""

import cmath
import contextlib
import dataclasses
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from gazekey.common.errors import BadInputError
from gazekey.recordings.recording import Recording
from gazekey_attacks.attack import Attack, Signal
from gazekey_attacks.context import AttackContext
from gazekey_sim.actors import Setting
from gazekey_sim.faces.relief import HEIGHT, WIDTH
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.webcam import Scene

T = TypeVar("T")

PACKAGES = ("gazekey", "gazekey_eval", "gazekey_pam", "gazekey_sim", "gazekey_attacks")
EMBEDDING = (128,)
SLACK_SECONDS = 1.0  # at either end of a recording


class AttackError(BadInputError):
    """The tester's code is at fault."""


def testers_classes(kind: type[Attack]) -> list[type]:
    return [each for each in kind.__mro__ if issubclass(each, Attack) and _package(each) not in PACKAGES]


@contextlib.contextmanager
def blaming(module: str, doing: str) -> Iterator[None]:
    """Names the tester's line for any error that passed through one. Other errors are ours, and pass."""
    try:
        yield
    except AttackError as error:
        raise AttackError(f"{doing}: {error}") from error
    except (Exception, SystemExit) as error:
        theirs = [
            f"{frame.f_code.co_filename}, line {line}, in {frame.f_code.co_name}"
            for frame, line in _frames(error)
            if _is_testers(frame, module.partition(".")[0])
        ]
        if not theirs:
            raise
        raise AttackError(f"{doing}: {theirs[-1]}: {type(error).__name__}: {error!s:.500}") from error


def look_beside(module: str, folder: Path) -> None:
    """Lets a module in the campaign's folder be imported, by local workers too. It shadows no other."""
    name = module.partition(".")[0]
    importlib.invalidate_caches()
    if not name.isidentifier() or (beside := PathFinder.find_spec(name, [str(folder)])) is None:
        return
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    found = importlib.util.find_spec(name)
    if beside.origin and found and Path(found.origin or "").resolve() != Path(beside.origin).resolve():
        raise BadInputError(f"{beside.origin} has the name of another module ({found.origin}). Rename it.")


def check_fields(kind: type[Attack], given: Iterable[str]) -> None:
    """A dataclass silently ignores a default that lacks the decorator or an annotation."""
    names = {*given, *(field.name for field in dataclasses.fields(kind))}
    for each in testers_classes(kind):
        declared = inspect.get_annotations(each) if "__dataclass_fields__" in vars(each) else {}
        if ignored := names & vars(each).keys() - declared.keys():
            raise AttackError(
                f"{each.__name__}.{min(ignored)} is a setting only if it has a type annotation, "
                "and its class has @dataclass(frozen=True)."
            )


def signal_of(attack: Attack, plot: AttackContext, visit: SignalVisit) -> Signal:
    gaze, face = _checked(attack, attack.signal, "a Signal of functions", _is_signal)(plot, visit)
    return Signal(
        _checked(attack, gaze, "finite complex degrees, or None", _is_gaze),
        face and _checked(attack, face, f"an embedding of {EMBEDDING[0]} finite numbers", _is_embedding),
    )


def scene_of(attack: Attack, plot: AttackContext, setting: Setting) -> Scene:
    scene = _checked(attack, attack.scene, "a function that gives pictures", callable)(plot, setting)
    return _checked(attack, scene, f"a uint8 array of shape {(HEIGHT, WIDTH, 3)}", _is_picture)


def eyes_of(attack: Attack, plot: AttackContext, seconds: float) -> Recording:
    slack = seconds if plot.cast.recorded else SLACK_SECONDS  # a real one may end in a pause
    wanted = f"a Recording from 0 to {seconds:g} s"
    return _checked(attack, attack.eyes, wanted, partial(_lasts, seconds - slack))(plot, seconds)


def _checked(
    attack: Attack, function: Callable[..., T], wanted: str, fits: Callable[[Any], bool]
) -> Callable[..., T]:
    def call(*arguments: Any) -> T:
        try:
            answer = function(*arguments)
        except TypeError as error:
            if error.__traceback__ and error.__traceback__.tb_next:
                raise
            raise AttackError(f"{_place(attack, function)} cannot be called: {error}") from error
        if not fits(answer):
            raise AttackError(f"{_place(attack, function)} must return {wanted}, not {_told(answer)}")
        return answer

    return function if _package(type(attack)) in PACKAGES else call


def _is_signal(answer: Any) -> bool:
    is_pair = isinstance(answer, tuple) and len(answer) == 2
    return is_pair and callable(answer[0]) and (answer[1] is None or callable(answer[1]))


def _is_gaze(answer: Any) -> bool:
    return answer is None or (_is_numbers(answer, ()) and cmath.isfinite(answer))


def _is_embedding(answer: Any) -> bool:
    return _is_numbers(answer, EMBEDDING) and bool(np.isfinite(answer).all())


def _is_numbers(answer: Any, shape: tuple[int, ...]) -> bool:
    return isinstance(answer, int | float | complex | np.number | np.ndarray) and np.shape(answer) == shape


def _is_picture(answer: Any) -> bool:
    return _is_numbers(answer, (HEIGHT, WIDTH, 3)) and answer.dtype == np.uint8


def _lasts(seconds: float, answer: Any) -> bool:
    if not isinstance(answer, Recording) or not len(answer.time):
        return False
    return bool(answer.time[0] <= SLACK_SECONDS and answer.time[-1] >= seconds)


def _told(answer: Any) -> str:
    if isinstance(answer, np.ndarray):
        return f"a {answer.dtype} array of shape {answer.shape}"
    if isinstance(answer, Recording) and len(answer.time):
        return f"one from {answer.time[0]:.0f} to {answer.time[-1]:.0f} s"
    return f"{answer!r:.80}"


def _place(attack: Attack, function: Callable[..., Any]) -> str:
    code = getattr(function, "__code__", None)
    if code is None or function.__module__.partition(".")[0] in PACKAGES:
        return f"{inspect.getfile(type(attack))}: a function of {type(attack).__name__}"
    return f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name}"


def _package(kind: type) -> str:
    return kind.__module__.partition(".")[0]


def _frames(error: BaseException) -> Iterator[tuple[FrameType, int]]:
    """Outermost first. SimPy raises a copy of a process's error, with the original as its cause."""
    yield from traceback.walk_tb(error.__traceback__)
    if type(error.__cause__) is type(error) and error.__cause__:
        yield from _frames(error.__cause__)


def _is_testers(frame: FrameType, their_package: str) -> bool:
    """Their own package, or any module of theirs that is not installed."""
    package, file = str(frame.f_globals.get("__name__")).partition(".")[0], Path(frame.f_code.co_filename)
    is_library = package in sys.stdlib_module_names or {"site-packages", "dist-packages"} & {*file.parts}
    return package not in PACKAGES and file.is_file() and (package == their_package or not is_library)
