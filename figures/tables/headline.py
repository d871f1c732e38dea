"""The README's table."""

from collections.abc import Sequence
from typing import Any

from figures.tables.logins import LAPTOPS, accepted, cases_of
from figures.tables.markdown import table


def headline(field: Any, live: Any, stills: Any, lfw: Any, folds: Any, speed: Any) -> str:
    def got_in(patterns: Sequence[str]) -> str:
        return "{} of {}".format(*accepted([c for each in patterns for c in cases_of(live, each, LAPTOPS)]))

    def counted(tally: Any, count: str, of: str) -> str:
        return f"{tally[count]:,} of {tally[of]:,}"

    ordinary, typical = (cases_of(field, "genuine", [each])[0] for each in LAPTOPS)
    rows = [
        ("A photo, recording or guess passes", "At most 1 attempt in 100,000", "Proved"),
        (
            "Owners, at the first attempt",
            f"{counted(ordinary['accepted'], 'count', 'of')} pass, in a median of "
            f"{ordinary['median_seconds']:.1f} s; "
            f"{counted(typical['accepted'], 'count', 'of')} on a typical laptop",
            "Simulated",
        ),
        (
            "Attackers who answer the dot",
            f"{got_in(['print-*'])} prints, {got_in(['tablet-*'])} tablets and "
            f"{got_in(['mask', 'practised-mask'])} stiff masks get in; "
            f"{got_in(['open-mask'])} masks with an open mouth",
            "Simulated",
        ),
        (
            "Faces, from one photo",
            f"{counted(lfw, 'false_accepts', 'impostor_trials')} strangers accepted; "
            f"{counted(lfw, 'false_rejects', 'genuine_trials')} owners rejected",
            "Real: LFW",
        ),
        (
            "Dots and face together",
            f"{counted(stills['strangers'], 'accepted', 'attempts')} strangers' attempts pass, and "
            f"{counted(stills['all_owners'], 'accepted', 'attempts')} owners'",
            "Real webcam stills of three men, which also guided the design",
        ),
        (
            "Identity from 20 s of eye movements",
            f"Equal error rate {folds['comparisons'][0]['eer']:.1%}, against "
            f"{folds['baselines'][0]['eer']:.1%} for Eberz et al.",
            "Real, eye tracker",
        ),
        (
            "CPU for a frame",
            f"1/{speed['baseline_frame_ms'] / speed['vision_frame_ms']:.0f} of Howdy's",
            "Measured on rendered frames",
        ),
    ]
    return table(("", "Figure", "Kind"), rows)
