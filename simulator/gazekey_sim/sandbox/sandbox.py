"""Puts the sandbox together, with `alice` enrolled."""

import asyncio
import contextlib
import functools
import itertools
import json
import os
import secrets
import sys
import tempfile
import threading
from pathlib import Path
from typing import Self

from gazekey.auth.admission import Account, Limits
from gazekey.auth.look import Look
from gazekey.bus.calls import DAEMON
from gazekey.common.arrays import Image
from gazekey.common.bus_names import NAME
from gazekey.common.errors import GazekeyError
from gazekey.common.outcome import Status
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.route import FPS
from gazekey.ma2018.streams import Streams
from gazekey.models.catalogue import default_folder
from gazekey.models.fetch import fetch
from gazekey.models.networks import Networks
from gazekey.store.counters import AttemptCounters
from gazekey.store.extras import Extras
from gazekey.store.templates import Templates
from gazekey.store.vault import Vault
from gazekey.vision.observer import Observer
from gazekey_sim.actors import Actor, Film, find_actor, genuine
from gazekey_sim.ma2018.takes import learn
from gazekey_sim.sandbox import pam, seating
from gazekey_sim.sandbox.desktop import Desktop
from gazekey_sim.sandbox.monitor import Monitor
from gazekey_sim.sandbox.processes import child, private_bus
from gazekey_sim.sandbox.rig import Rig
from gazekey_sim.visit import Visit

NOBODY = 65534  # alice's uid in root's sandbox; the bus admits only uids that exist
FIRST_OWNER = 200  # past the people that the engine was tuned on
ENROLMENT_FPS = 15  # halves the wait
TRIES = 3
LOOK = "look-1"
ENGINE_START_SECONDS = 60


class Sandbox(contextlib.ExitStack):
    """Enter it, `seat` an actor, and call PAM with `pam_folder`."""

    def __init__(self, seed: int = 0, look: Look | None = None) -> None:
        """`look` spares the enrolment, if it is the same seed's."""
        super().__init__()
        self.alice = Account("alice", os.geteuid() or NOBODY)
        self.password = secrets.token_hex(8)
        self._owner = FIRST_OWNER + seed
        self._models = default_folder().absolute()
        fetch(self._models, allow_copy=True)
        self.networks = Networks(self._models)
        self._sittings, self._reseated = itertools.count(), threading.Event()
        self.look = look or self._enrol()
        self.seat(genuine)

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as undo:
            undo.push(self)
            self._set_up()
            undo.pop_all()
        return self

    def seat(self, actor: Actor, film: Film | None = None) -> Visit:
        """Returns the next visit. Each one after it has a new seat, pose and light."""
        self._actor, self._film = actor, film or functools.cache(self._film_login)
        visit = self._new_visit()
        self._waiting: Visit | None = visit
        self._reseated.set()
        return visit

    def restart_engine(self, **settings: object) -> None:
        """Kills it, and starts it with these further settings."""
        self.engine.kill()
        self.engine.wait()
        self._write_settings(settings)
        self._start_engine()

    def require_ma2018(self, profile: Profile | None = None) -> Profile:
        """Turns the setting on, with alice enrolled for it. An earlier `profile` spares that wait."""
        streams, visit = Streams(), Visit(genuine, self._owner, [0, 1], fps=FPS)
        if not (profile := profile or learn(visit, [self._owner], self.networks, streams)):
            raise GazekeyError("The simulated user could not enrol for ma2018.")
        Extras(self.vault).add(self.alice, LOOK, profile.to_arrays(streams.digest))
        self.restart_engine(ma2018=True)
        return profile

    def _start_engine(self) -> None:
        log = self.folder / "engine.log"
        command = [sys.executable, "-I", "-m", "gazekey", "engine", "--config", str(self.settings_file)]
        self.engine = self.enter_context(child(command, log))
        if not self.desktop.wait_for(self._engine_appears()):
            raise GazekeyError(f"The engine did not start: {log.read_text()}")

    @property
    def environment(self) -> dict[str, str]:
        return {
            "GAZEKEY_PAM_CONFDIR": str(self.pam_folder),
            "GAZEKEY_CONFIG": str(self.settings_file),
            "GAZEKEY_BUS": self.address,
            "GAZEKEY_ENGINE_UID": str(os.geteuid()),
            "GAZEKEY_TERMINAL": self.monitor.path,
            "GAZEKEY_USER": self.alice.name,
            "GAZEKEY_SANDBOX_PASSWORD": self.password,
            seating.VARIABLE: str(self._seating.path),
        }

    @property
    def module_arguments(self) -> str:
        return f"bus={self.address} engine_uid={os.geteuid()} terminal={self.monitor.path}"

    def _set_up(self) -> None:
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="gazekey-")))
        self.address = self.enter_context(private_bus(self.folder))
        self.desktop = self.enter_context(contextlib.closing(Desktop(self.address, self.alice.uid)))
        self.monitor = self.enter_context(contextlib.closing(Monitor()))
        self.rig = self.enter_context(
            contextlib.closing(Rig(self.folder / "camera", self.monitor, self._next_visit, self._reseated))
        )
        self._seating = seating.Seating(
            self.folder / "seat", lambda name: self.seat(find_actor(name), self._film)
        )
        self.callback(self._seating.close)
        self.vault = Vault(self.folder / "state")
        Templates(self.vault).write(self.alice, {LOOK: self.look})
        AttemptCounters(self.vault, Limits()).open(self.alice)
        self._write_settings({})
        self.module = pam.build_module(self.folder)
        self.pam_folder = self.folder / "pam.d"
        pam.write_stack(self.pam_folder, self.module, self.module_arguments, self.password)
        self._start_engine()

    def _write_settings(self, further: dict[str, object]) -> None:
        values = {
            "bus": self.address,
            "state": self.folder / "state",
            "models": self._models,
            "camera": self.folder / "camera",
            **further,
        }
        lines = [
            f"{key} = {json.dumps(value, default=str, ensure_ascii=False)}" for key, value in values.items()
        ]
        self.settings_file = self.folder / "engine.toml"
        self.settings_file.touch(0o600)
        self.settings_file.write_text("\n".join([*lines, f"users.alice = {self.alice.uid}\n"]))

    async def _engine_appears(self) -> bool:
        for _ in range(ENGINE_START_SECONDS * 50):
            if self.engine.poll() is not None:
                break
            if await DAEMON.call(self.desktop.bus, "NameHasOwner", "s", NAME) == [True]:
                return True
            await asyncio.sleep(0.02)
        return False

    def _new_visit(self) -> Visit:
        return Visit(self._actor, self._owner, [next(self._sittings)], film=self._film)

    def _next_visit(self) -> Visit:
        visit, self._waiting = self._waiting or self._new_visit(), None
        return visit

    def _enrol(self) -> Look:
        """The engine's own enrolment, in virtual time."""
        for number in range(TRIES):
            look, outcome = Visit(genuine, self._owner, [number, 1], fps=ENROLMENT_FPS).enrol(
                Observer(self.networks)
            )
            if look:
                return look
        raise GazekeyError(f"The simulated user could not enrol. {outcome.message}")

    def _film_login(self) -> list[Image]:
        for number in range(TRIES):
            visit = Visit(genuine, self._owner, [number, 2])
            film = visit.film()
            if visit.log_in(Observer(self.networks), self.look).status is Status.MATCH:
                return film
        raise GazekeyError("The simulated user made no successful login to film.")
