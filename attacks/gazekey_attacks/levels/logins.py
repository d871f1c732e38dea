"""Logins in virtual time: from measurements alone, or from rendered video through the real models."""

from functools import partial

import numpy as np

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.login import Login
from gazekey.common.arrays import Image
from gazekey.common.sample import Need, Sample
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_attacks.levels.login_result import login_trace, result_of
from gazekey_attacks.levels.stage import Played, Stage, distance, room
from gazekey_attacks.planning.participants import networks
from gazekey_attacks.planning.plugin import scene_of, signal_of
from gazekey_sim.actors import Setting
from gazekey_sim.signal_visit import SignalVisit
from gazekey_sim.video.webcam import Scene
from gazekey_sim.visit import Visit


class Presenter:
    """An attack as the simulator's actor. It remembers the room that it was put in."""

    def __init__(self, attack: Attack, plot: AttackContext) -> None:
        self._attack, self._plot = attack, plot
        self.conditions: dict[str, str] = {}

    def __call__(self, setting: Setting) -> Scene:
        self.conditions = room(setting.sitting)
        return scene_of(self._attack, self._plot, setting)

    def visit(self, secret: np.random.Generator) -> Visit:
        return self._plot.cast.visit(self, self._plot.victim.person, [int(secret.integers(2**63))])


class SignalLogins(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        visit, look = SignalVisit(int(secret.integers(2**63))), self.victim.signal_look
        gaze, face = signal_of(self.case.attack, plot, visit)
        login = visit.login(look, self.campaign.policy, secret)
        visit.conduct(login, gaze, face or self.victim.flawless_face)
        result = result_of(login, visit.samples, with_face=face is not None)
        trace = partial(login_trace, visit.samples, look, visit.screen)
        return Played(result, distance(visit.distance_mm), trace)


class VideoLogins(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        visit, look = presenter.visit(secret), self.victim.look
        login = Login([look], visit.display, self.campaign.policy, choose_with(secret))
        observer = KeepingObserver(networks())
        visit.conduct(login, observer)
        trace = partial(login_trace, observer.samples, look, visit.screen)
        return Played(result_of(login, observer.samples), presenter.conditions, trace)


class KeepingObserver(Observer):
    def __init__(self, networks: Networks) -> None:
        super().__init__(networks)
        self.samples: list[Sample] = []

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        self.samples.append(sample := super().observe(image, time, need))
        return sample
