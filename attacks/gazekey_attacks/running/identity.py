"""What a run's results depend on, so that work is resumed only where it would come out the same."""

import functools
import hashlib
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import fields, is_dataclass, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from gazekey_attacks.plain import plain
from gazekey_attacks.planning.plan import Campaign
from gazekey_attacks.planning.plugin import PACKAGES, testers_classes


def identity(campaign: Campaign) -> dict[str, Any]:
    """Gates are left out: they may change between runs."""
    kinds = [type(case.attack) for case in campaign.cases]
    theirs = {Path(inspect.getfile(each)) for kind in kinds for each in testers_classes(kind)}
    recordings = [file for person in campaign.cast.recorded for file in (*person.enrolment, *person.later)]
    settings = _within([case.attack for case in campaign.cases])
    theirs |= {each for each in settings if isinstance(each, Path) and each.is_file()}
    return {
        **plain(replace(campaign, gates=())),
        "kinds": [f"{kind.__module__}:{kind.__qualname__}" for kind in kinds],
        "code_sha256": _own_code(),
        "testers_files_sha256": _digest([*sorted(theirs), *campaign.cast.portraits, *recordings]),
    }


def _within(setting: object) -> Iterator[object]:
    """It and all that it holds."""
    yield setting
    if is_dataclass(setting):
        setting = [getattr(setting, field.name, None) for field in fields(setting)]
    for part in setting if isinstance(setting, list | tuple) else ():
        yield from _within(part)


@functools.cache
def _own_code() -> str:
    everything = (path for package in PACKAGES for path in sorted(Path(str(files(package))).rglob("*")))
    return _digest(path for path in everything if path.suffix in (".py", ".c", ".npz", ".onnx"))


def _digest(paths: Iterable[Path]) -> str:
    total = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()
