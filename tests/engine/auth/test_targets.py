import numpy as np

from gazekey.auth.challenge.targets import DOTS, TargetPool
from gazekey.common.stimulus import Area


def test_the_chances_do_not_depend_on_rounding():
    """Or a recorded attempt could be judged otherwise on another machine."""
    pools = [TargetPool.on_display(Area(310, 174), distance) for distance in np.linspace(400, 800, 20)]
    for previous in range(len(DOTS)):
        first, *others = (pool.chances_after(previous) for pool in pools)
        assert (first == others).all()
        assert first[previous] == 0
