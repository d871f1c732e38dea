"""One owner's classifiers, and what they say of each sequence that they were not fitted on."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import AdaBoostClassifier, RandomForestClassifier
from sklearn.model_selection import train_test_split

from gazekey.auth.challenge.freshness import choose_with
from gazekey.auth.identity import face_distance
from gazekey.common.arrays import Array
from gazekey.common.errors import GazekeyError
from gazekey.ma2018.classifier import FOLDS, Svm
from gazekey.ma2018.profile import Profile
from gazekey.ma2018.route import Route
from gazekey.ma2018.take import STATIC_FEATURES, Take, balance
from gazekey_attacks.ma2018.sequences import STREAM, Plan, Recorded, unpack
from gazekey_attacks.planning.plan import Campaign
from gazekey_sim.video.screen import FOURTEEN_INCH

TEST_SHARE = 0.25
ENROLLED_FACES = 5
UNSEEN_SCORE = -100.0  # for a sequence in which the face was lost
PAPERS = "SVM, both"


class Probe(NamedTuple):
    group: str  # test, later, absent or replay
    owner: int
    person: int
    scores: dict[str, float]  # by classifier and features; above 0 is the owner
    followed: bool
    face_matches: bool

    @property
    def is_owner(self) -> bool:
        return self.owner == self.person

    @property
    def accepted(self) -> bool:
        return self.scores[PAPERS] > 0


def analyse(campaign: Campaign, owner: int, pieces: Sequence[tuple[Plan, Any]]) -> dict[str, Any]:
    assert campaign.ma2018 is not None
    rng = np.random.default_rng([campaign.seed, STREAM, owner])
    recorded = {plan: unpack(piece) for plan, piece in pieces}
    study = [plan for plan in recorded if plan.group == "study"]
    train, test = train_test_split(
        study,
        test_size=TEST_SHARE,
        stratify=[plan.person == owner for plan in study],
        random_state=int(rng.integers(2**31)),
    )
    seen = [(each, plan.person == owner) for plan in train if (each := recorded[plan])]
    own = [each for each, is_owner in seen if is_owner]
    if min(len(own), len(seen) - len(own)) < FOLDS:
        raise GazekeyError(f"Too few sequences show a face to fit an SVM for person {owner}.")
    features, labels = np.array([each.take.features for each, _ in seen]), np.array([own for _, own in seen])
    profile = Profile.fit([each.take for each in own], features, labels)
    scorers = {PAPERS: profile.svm.score, **_rivals(features, labels, int(rng.integers(2**31)))}
    faces = np.array([each.face for each in own[:ENROLLED_FACES]])

    def probe(group: str, person: int, each: Recorded | None) -> Probe:
        if each is None:
            return Probe(group, owner, person, dict.fromkeys(scorers, UNSEEN_SCORE), False, False)
        scores = {name: score(each.take.features) for name, score in scorers.items()}
        matches = face_distance(faces, each.face) <= campaign.policy.face_threshold
        return Probe(group, owner, person, scores, profile.followed(each.take, FOURTEEN_INCH), matches)

    films = [each for plan in test if plan.person == owner and (each := recorded[plan])]
    replays = [_replayed(each, rng) for each in (films * campaign.ma2018.replays)[: campaign.ma2018.replays]]
    probes = [
        *(probe("test", plan.person, recorded[plan]) for plan in test),
        *(probe(plan.group, plan.person, each) for plan, each in recorded.items() if plan.group != "study"),
        *(probe("replay", owner, each) for each in replays),
    ]
    kernel = f"rbf, gamma {profile.svm.gamma:g}" if profile.svm.gamma else "linear"
    return {"probes": probes, "chosen": f"{kernel}, C {profile.svm.cost:g}"}


def _rivals(features: Array, labels: Array, seed: int) -> dict[str, Callable[[Array], float]]:
    def svm(part: slice) -> Callable[[Array], float]:
        fitted = Svm.fit(features[:, part], labels, balance(features)[part])
        return lambda row: fitted.score(row[part])

    def ensemble(kind: Any) -> Callable[[Array], float]:
        fitted = kind(random_state=seed).fit(features, labels)
        return lambda row: float(fitted.predict_proba(row[None])[0, 1] - 0.5)

    return {
        "SVM, static": svm(slice(STATIC_FEATURES)),
        "SVM, dynamic": svm(slice(STATIC_FEATURES, None)),
        "Random forest, both": ensemble(RandomForestClassifier),
        "AdaBoost, both": ensemble(AdaBoostClassifier),
    }


def _replayed(film: Recorded, rng: np.random.Generator) -> Recorded:
    """The networks never see the dot, so a flawless replay gives the same readings against a new route."""
    gaze, _, representation = film.take
    targets = Route(FOURTEEN_INCH, choose_with(rng)).targets(len(gaze))
    return Recorded(Take(gaze, targets, representation), film.face)
