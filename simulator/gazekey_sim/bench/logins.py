"""The speed of logins. Ratios to the baseline come from one run on the same frames."""

import statistics
import time
from typing import NamedTuple

import cv2
import dlib

from gazekey.common.arrays import Image
from gazekey.common.sample import Need, Sample
from gazekey.models import catalogue
from gazekey.models.fetch import fetch
from gazekey.models.networks import Networks
from gazekey.vision.observer import Observer
from gazekey_sim.actors import genuine
from gazekey_sim.bench import busy, service
from gazekey_sim.sandbox.sandbox import Sandbox

BASELINE_FRAMES = 4  # of each login
CROWD = 11  # busy programs on the one core

DLIB_MODELS = catalogue.Package(
    "face_recognition_models==0.3.0", "b79bd200a88c87c9a9d446c990ae71c5a626d1f3730174e6d570157ff1d896cf"
)
RESNET = catalogue.Model(
    "dlib_face_recognition_resnet_model_v1.dat",
    "55533b28a95800a551ba546ba62fe69625c7e95a7061c338adffead08719da30",
    DLIB_MODELS,
)
LANDMARKS = catalogue.Model(
    "shape_predictor_5_face_landmarks.dat",
    "c4b1e9804792707d3a405c2c16a80a20269e6675021f64a41d30fffafbc41888",
    DLIB_MODELS,
)


class Row(NamedTuple):
    label: str
    value: float
    unit: str
    ratio: str = ""


class _TimedObserver(Observer):
    def __init__(self, networks: Networks, always: Need) -> None:
        super().__init__(networks)
        self._always = always
        self.frames: list[Image] = []
        self.cpu_ms = 0.0

    def observe(self, image: Image, time: float, need: Need) -> Sample:
        start = _cpu_ms()
        sample = super().observe(image, time, need | self._always)
        self.cpu_ms += _cpu_ms() - start
        self.frames.append(image)
        return sample


class _Howdy:
    """What Howdy 3 does with each frame."""

    def __init__(self) -> None:
        folder = catalogue.default_folder()
        fetch(folder, models=[RESNET, LANDMARKS])
        self._detector = dlib.get_frontal_face_detector()
        self._landmarks = dlib.shape_predictor(str(folder / LANDMARKS.name))
        self._resnet = dlib.face_recognition_model_v1(str(folder / RESNET.name))
        self._clahe = cv2.createCLAHE(2.0, (8, 8))

    def cpu_ms(self, image: Image) -> float:
        start = _cpu_ms()
        grey = self._clahe.apply(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
        size = (image.shape[1] * 320 // image.shape[0], 320)
        small, grey = (cv2.resize(each, size, interpolation=cv2.INTER_AREA) for each in (image, grey))
        for face in self._detector(grey, 1):
            self._resnet.compute_face_descriptor(small, self._landmarks(small, face), 1)
        return _cpu_ms() - start


def measure(box: Sandbox, logins: int) -> dict[str, Row]:
    howdy = _Howdy()
    runs: dict[Need, list[_TimedObserver]] = {Need.TRACK: [], Need.GAZE: []}
    baseline: list[float] = []
    for _ in range(logins):
        for always, observers in runs.items():
            observers.append(observer := _TimedObserver(box.networks, always))
            box.seat(genuine).log_in(observer, box.look)
        baseline += map(howdy.cpu_ms, observer.frames[:BASELINE_FRAMES])
    frame = statistics.median(baseline)

    def per_frame(label: str, always: Need) -> Row:
        cost = sum(run.cpu_ms for run in runs[always]) / sum(len(run.frames) for run in runs[always])
        return Row(label, cost, "ms", f"1/{frame / cost:.1f} of the baseline")

    cpu, first_dot, verdict = map(
        statistics.median, zip(*(service.pam_login(box) for _ in range(logins)), strict=True)
    )
    return {
        "baseline_frame_ms": Row("Baseline (Howdy's steps), CPU a frame", frame, "ms"),
        "vision_frame_ms": per_frame("Vision in a login, CPU a frame", Need.TRACK),
        "vision_full_frame_ms": per_frame("The same with gaze in every frame", Need.GAZE),
        "login_cpu_ms": Row(
            "PAM login, CPU of engine and client", cpu, "ms", f"{cpu / frame:.1f} baseline frames"
        ),
        "first_dot_ms": Row("From the PAM call to the first dot", first_dot, "ms"),
        "verdict_ms": Row("From the last frame to PAM's return", verdict, "ms"),
        **_among_rivals(box, logins, "busy_core", 1),
        **_among_rivals(box, logins, "crowded_core", CROWD),
        "idle_percent": Row("The idle engine, share of a core", service.idle_percent(box), "%"),
        "watch_percent": Row("Watching by camera, share of a core", service.watch_percent(box), "%"),
        "engine_peak_mb": Row("Engine, peak memory", service.peak_mb(box), "MB"),
        "status_ms": Row("gazekey status", service.command_ms(box, "status"), "ms"),
        "help_ms": Row("gazekey --help", service.command_ms(box, "--help"), "ms"),
        "engine_start_ms": Row("Starting the engine", service.wall_ms(box.restart_engine), "ms"),
        "password_ms": Row("Whole PAM call with a password", service.password_ms(box), "ms"),
        "password_hung_ms": Row("The same with the engine hung", service.hung_password_ms(box), "ms"),
    }


def _among_rivals(box: Sandbox, logins: int, key: str, rivals: int) -> dict[str, Row]:
    answers, dropped = busy.logins(box, logins, rivals)
    passed = sum(answer.granted for answer in answers)
    return {
        f"{key}_passed": Row(f"Logins that pass with 1/{rivals + 1} of a core", passed, "", f"of {logins}"),
        f"{key}_dropped_percent": Row("Frames that they drop", dropped, "%"),
    }


def _cpu_ms() -> float:
    return 1000 * time.process_time()
