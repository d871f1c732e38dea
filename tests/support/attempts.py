"""Attempt files, recorded in virtual time and then altered."""

import functools
import io
import json
import time
import zipfile
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.auth.policy import STANDARD
from gazekey.auth.procedure import Notice
from gazekey.capture.attempt_file import AttemptRecorder
from gazekey.capture.fetch import pack
from gazekey.capture.run import run_on_camera
from gazekey.capture.spare_dots import WithSpareDots
from gazekey.vision.observer import Observer
from gazekey_sim.sandbox import rig, sandbox


def hurry_the_sandbox(patch):
    """Its camera gives half the frames, and does not wait for the wall clock."""
    patch.setattr(sandbox, "Visit", functools.partial(sandbox.Visit, fps=15))
    patch.setattr(rig, "time", SimpleNamespace(monotonic=time.monotonic, sleep=lambda seconds: None))


def record_login(path, visit, look, networks, policy=STANDARD, key_at=None, spare=False):
    """Returns the login. With `key_at`, a window waits that many seconds for its key."""
    raw, display = io.BytesIO(), replace(visit.display, asks_for_key=key_at is not None)
    with zipfile.ZipFile(raw, "w") as archive:
        recorder = AttemptRecorder(archive, choose_with(np.random.default_rng(0)))
        login = Login([look], display, policy, recorder.choose)
        recorder.begin(login, [look], display, policy, tracker=False)
        if key_at is not None:
            visit.screen.env.timeout(key_at).callbacks.append(
                lambda _: setattr(login.wait, "awaits_key", False)
            )
        show = recorder.noting(lambda event: isinstance(event, Notice) or visit.screen.show(event))
        run_on_camera(
            WithSpareDots(login, display) if spare else login,
            recorder.filming(visit.camera),
            Observer(networks),
            show,
            reports=visit.reports,
        )
        recorder.finish()
    with path.open("wb") as file:
        pack(raw, file)
    return login


def facts_of(path):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read("attempt.json"))


def altered(path, target, members=None, **changes):
    """A copy, with these facts and members in place of its own."""
    members = {"attempt.json": json.dumps(facts_of(path) | changes), **(members or {})}
    with zipfile.ZipFile(path) as original, zipfile.ZipFile(target, "w") as copy:
        for name in original.namelist():
            copy.writestr(name, members[name] if name in members else original.read(name))
    return target
