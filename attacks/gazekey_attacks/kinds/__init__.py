"""The built-in attacks, by the names that campaign files use."""

from gazekey_attacks.attack import Attack
from gazekey_attacks.kinds.artificial_eyes import ArtificialEyes
from gazekey_attacks.kinds.clip import Clip
from gazekey_attacks.kinds.films import Film, Frozen
from gazekey_attacks.kinds.gaze_replay import GazeReplay
from gazekey_attacks.kinds.light import Beam, Lamp
from gazekey_attacks.kinds.masks import Cutout, Mask
from gazekey_attacks.kinds.people import Genuine, Imitation, Impostor, Lookalike
from gazekey_attacks.kinds.prints import GlossyPrint, MovedPrint, Photo, Poster
from gazekey_attacks.kinds.puppet import Puppet
from gazekey_attacks.kinds.swaps import Swap, TwoFaces
from gazekey_attacks.kinds.videos import Replay, Splice

BUILT_IN: dict[str, type[Attack]] = {
    "genuine": Genuine,
    "impostor": Impostor,
    "lookalike": Lookalike,
    "photo": Photo,
    "poster": Poster,
    "replay": Replay,
    "clip": Clip,
    "film": Film,
    "frozen": Frozen,
    "splice": Splice,
    "cutout": Cutout,
    "mask": Mask,
    "moved-print": MovedPrint,
    "glossy-print": GlossyPrint,
    "swap": Swap,
    "two-faces": TwoFaces,
    "puppet": Puppet,
    "imitation": Imitation,
    "lamp": Lamp,
    "beam": Beam,
    "artificial-eyes": ArtificialEyes,
    "gaze-replay": GazeReplay,
}
