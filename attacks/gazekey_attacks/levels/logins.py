"""Logins in virtual time: from measurements alone, or from rendered video through the real models."""

from functools import partial

import numpy as np

from gazekey.vision.observer import Observer
from gazekey_attacks.attack import Attack
from gazekey_attacks.context import AttackContext
from gazekey_attacks.levels.scored_login import ScoredFollowing, ScoredLogin, login_trace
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
        login = ScoredFollowing(look, visit.screen, self.campaign.strictness, secret)
        visit.conduct(login, gaze, face or self.victim.flawless_face)
        trace = partial(login_trace, login.samples, look, visit.screen)
        return Played(login.result(with_face=face is not None), distance(visit.distance_mm), trace)


class VideoLogins(Stage):
    def play(self, plot: AttackContext, secret: np.random.Generator) -> Played:
        presenter = Presenter(self.case.attack, plot)
        visit, look = presenter.visit(secret), self.victim.look
        login = ScoredLogin(look, visit.screen, self.campaign.strictness, secret)
        visit.conduct(login, Observer(networks()))
        trace = partial(login_trace, login.samples, look, visit.screen)
        return Played(login.result(), presenter.conditions, trace)
