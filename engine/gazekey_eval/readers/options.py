"""What a user can add to a file that does not explain itself."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gazekey.recordings.geometry import Screen


@dataclass(frozen=True)
class ReadOptions:
    screen: Screen = field(default_factory=Screen)  # each part given overrides the file's
    columns: Mapping[str, str] = field(default_factory=dict)  # plain field -> the file's column
    missing: tuple[float, ...] = ()  # numbers that stand for "no value" in a plain or mapped file
