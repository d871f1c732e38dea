"""Adds the challenge of Ma et al. to logins and enrolments, where the setting asks for it."""

from collections.abc import Mapping
from functools import partial

from gazekey.auth.admission import Account
from gazekey.auth.procedure import Procedure
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Status
from gazekey.common.settings import Settings
from gazekey.daemon.agents import Surface
from gazekey.daemon.shared_camera import MakeObserver
from gazekey.ma2018.procedures import CHALLENGE_SECONDS, Challenge, Lesson, Sequel
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.store import Profiles, read_others
from gazekey.ma2018.streams import SHIPPED, StreamingObserver, Streams
from gazekey.store.vault import Vault
from gazekey.vision.observer import Observer


class Ma2018:
    """With the setting off, procedures pass through unchanged, and only deleting is done."""

    def __init__(self, vault: Vault, settings: Settings) -> None:
        self._profiles = Profiles(vault)
        self._streams = Streams(settings.ma2018_models or SHIPPED) if settings.ma2018 else None
        self.extra_seconds = float(CHALLENGE_SECONDS * settings.ma2018)  # in each login
        self.observer: MakeObserver = Observer
        if self._streams:
            self._others = read_others(self._streams)
            self.observer = partial(StreamingObserver, streams=self._streams)

    def require_ready(self, account: Account, surface: Surface | None = None) -> list[Profile]:
        if not self._streams:
            return []
        if surface and surface.cues:
            raise RefusedError("The setting ma2018 needs the dot, not text cues.", Status.NO_DISPLAY)
        if not (profiles := self._profiles.read(account, self._streams.digest)):
            raise RefusedError(
                "The setting ma2018 needs a new enrolment. Run: gazekey enroll", Status.NOT_ENROLLED
            )
        return profiles

    def after_login(self, login: Procedure, account: Account, surface: Surface) -> Procedure:
        if not self._streams:
            return login
        return Sequel(login, Challenge(surface.area, self.require_ready(account, surface)))

    def after_enrolment(self, enrolment: Procedure, surface: Surface) -> Procedure:
        return Sequel(enrolment, Lesson(surface.area, self._others)) if self._streams else enrolment

    def keep_only(self, account: Account, looks: Mapping[str, object]) -> None:
        self._profiles.keep_only(account, looks)

    def save(self, account: Account, look: str, ended: Procedure) -> None:
        """`ended` is what `after_enrolment` returned."""
        lesson = ended.second if isinstance(ended, Sequel) else None
        if self._streams and isinstance(lesson, Lesson) and lesson.profile:
            self._profiles.add(account, look, lesson.profile, self._streams.digest)
