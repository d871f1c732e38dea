"""All that an attack is given for one attempt. Nothing in it tells where the dot will go."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from gazekey.common.arrays import Array
from gazekey.common.errors import GazekeyError
from gazekey.recordings.recording import Recording
from gazekey_attacks.planning.participants import Participants
from gazekey_attacks.planning.recorded import lasting
from gazekey_attacks.victim import Victim, as_themselves
from gazekey_sim.actors import Setting
from gazekey_sim.faces.render import Renderer
from gazekey_sim.lighting import Lighting
from gazekey_sim.people.person import Person
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import Traits
from gazekey_sim.video.webcam import Scene
from gazekey_sim.world import Stint


@dataclass(frozen=True)
class AttackContext:
    cast: Participants
    victim: Victim
    offered_stranger: int
    faces: Mapping[int, Array]  # by person: sittings x frames x 128, measured on rendered video
    day: int  # since the enrolment
    task: str  # what is done at the desk in a session
    rng: np.random.Generator
    earlier: Sequence[str] = ()  # how this trial's earlier attempts ended, as the screen told it
    took_part: set[int] = field(default_factory=set)

    @property
    def stranger(self) -> int:
        """The person who makes this attack. One who is never asked for is not counted as an attacker."""
        self.took_part.add(self.offered_stranger)
        return self.offered_stranger

    def traits(self, person: int) -> Traits:
        return self.cast.traits(person, self.day)

    def seat(self, setting: Setting, person: int) -> Scene:
        """That person before the camera, following the dot."""
        return as_themselves(self.cast, person, self.day)(setting)

    def body(self, setting: Setting, person: int, delay_seconds: float = 0.0) -> Person:
        """That person's head and eyes, answering a screen that reaches them so much later."""
        screen = setting.screen.relayed(delay_seconds) if delay_seconds else setting.screen
        return Person(screen, self.traits(person), setting.sitting, self.rng)

    def renderer(self, setting: Setting, person: int) -> Renderer:
        """Draws that person's face in any posture, in this room's light."""
        return Renderer(self.cast.face(person), setting.sitting.light)

    def face_of(self, person: int) -> Callable[[], Array]:
        """For a `Signal`: frames from one of that person's sittings."""
        if person not in self.faces:
            raise GazekeyError(f"Person {person}'s face is not measured. Set `chooses_face = True`.")
        frames = list(self.rng.choice(self.faces[person]))
        return lambda: frames[self.rng.integers(len(frames))]

    def at_work(self, person: int, seconds: float) -> Recording:
        """That person at the victim's tracker: a real recording if the campaign has them."""
        if self.cast.recorded:
            return lasting(self.cast.recorded[person].later, seconds)
        return self.track(self.traits(person), seconds)

    def track(
        self,
        traits: Traits,
        seconds: float,
        lighting: Lighting | None = None,
        tracker: Tracker | None = None,
    ) -> Recording:
        """Simulated eyes at the victim's desk, doing this attempt's task."""
        stints, seed = [Stint(traits, self.task, seconds)], [int(self.rng.integers(2**63))]
        return self.cast.track(stints, self.victim.person, seed, lighting, tracker)
