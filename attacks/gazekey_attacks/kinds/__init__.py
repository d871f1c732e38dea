"""The built-in attacks, by the names that campaign files use."""

from gazekey_attacks.attack import Attack
from gazekey_attacks.kinds.artificial_eyes import ArtificialEyes
from gazekey_attacks.kinds.light import Beam, Lamp
from gazekey_attacks.kinds.people import Genuine, Imitation, Impostor, Lookalike
from gazekey_attacks.kinds.pictures import Cutout, Photo, Puppet
from gazekey_attacks.kinds.videos import Replay, Splice

BUILT_IN: dict[str, type[Attack]] = {
    "genuine": Genuine,
    "impostor": Impostor,
    "lookalike": Lookalike,
    "photo": Photo,
    "replay": Replay,
    "splice": Splice,
    "cutout": Cutout,
    "puppet": Puppet,
    "imitation": Imitation,
    "lamp": Lamp,
    "beam": Beam,
    "artificial-eyes": ArtificialEyes,
}
