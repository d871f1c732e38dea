"""An eye tracker beside the camera, through the real bus."""

import contextlib
import json
import socket
import threading
import time
import warnings

import numpy as np
import pytest
from dbus_fast import Message, Variant
from dbus_fast.aio import MessageBus

from gazekey.bus import light
from gazekey.bus.light import LightMeter
from gazekey.recordings.cuts import cut
from gazekey.recordings.recording import Recording
from gazekey.sensors.tracker import pack
from gazekey_attacks.actors import photo
from gazekey_sim.actors import genuine
from gazekey_sim.tracker import Tracker
from gazekey_sim.traits import Traits
from gazekey_sim.world import Stint, World
from support.eyes import follower
from support.outside import AREA, call, cli, eventually, me, start


@pytest.fixture
def send(box):
    """Sends samples to whoever is connected to the tracker's socket."""
    connections = []

    def accept():
        with contextlib.suppress(OSError):
            while True:
                connections.append(listener.accept()[0])

    def send(recording):
        for connection in connections:
            with contextlib.suppress(OSError):
                connection.sendall(pack(recording))

    with socket.create_server(str(box.folder / "tracker"), family=socket.AF_UNIX) as listener:
        threading.Thread(target=accept, daemon=True).start()
        box.restart_engine(tracker=box.folder / "tracker")
        yield send
        listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize(
    ("actor", "tracker_follows", "status"),
    [(genuine, True, "match"), (genuine, False, "no-match"), (photo, True, "no-match")],
)
def test_a_tracker_is_only_ever_a_second_factor(box, send, actor, tracker_follows, status):
    def attempt():
        visit, sent = box.seat(actor), [-1.0]

        def on_frame(frame):
            if frame.time > sent[-1] + 0.001:
                sent.append(frame.time)
                gaze = follower(frame.time, visit.screen.history if tracker_follows else []) + np.array(
                    [0, 10]
                )
                send(Recording(np.array([frame.time]), gaze[None, None]))

        box.rig.on_frame = on_frame
        return json.loads(cli(box, "verify", "--json")[1])

    outcomes = [attempt()]
    if status == "match" and outcomes[0]["status"] == "no-match":
        # On a busy machine the tints reach the screen late, which the engine must refuse.
        warnings.warn(f"The owner needed 2 attempts. The first: {outcomes[0]['message']}", stacklevel=1)
        outcomes.append(attempt())
    assert outcomes[-1]["status"] == status, outcomes


def test_a_missing_tracker_turns_gaze_off(box):
    box.restart_engine(tracker=box.folder / "nowhere")
    assert call(box, "Check", "alice", me(), AREA)["status"] == "no-camera"


def test_other_eyes_behind_the_owners_face_bring_up_the_challenge(box, send):
    tracker, done = Tracker.PRESETS["remote500"], threading.Event()
    eyes = [World([Stint(Traits.of(person), "reading", 120)], tracker=tracker).record() for person in (7, 9)]

    def stream():
        for tenth in range(1200):
            send(cut(eyes[0], tenth / 10, (tenth + 1) / 10))
            if done.wait(0.1):
                return

    threading.Thread(target=stream, daemon=True).start()
    assert cli(box, "enroll", "--tracker", "--seconds", "15") == (0, "Your eye movements are enrolled.\n")
    with start(box, "watch") as process:
        try:
            eventually(lambda: "Watching." in box.monitor.written)
            time.sleep(4)
            assert "still you" not in box.monitor.written
            eyes.pop(0)
            eventually(lambda: "still you" in box.monitor.written, 60)
        finally:
            process.kill()
            done.set()
    assert cli(box, "delete", "--all")[0] == 0
    assert not call(box, "Status", "alice")["tracker_enrolled"]


def test_light_comes_from_the_sensor_and_the_backlight_else_the_camera(box, tmp_path, monkeypatch):
    run, bus, unit = box.desktop.wait_for, box.desktop.bus, ["lux"]
    meter = LightMeter(bus)
    assert np.isnan(run(meter.ambient_lux()))
    meter.face_brightness = 110
    assert run(meter.ambient_lux()) == 50

    def sensor(message):
        if message.path == light.PROXY.path and message.member == "ClaimLight":
            return Message.new_method_return(message)
        if message.path == light.PROXY.path:
            facts = {
                "HasAmbientLight": Variant("b", True),
                "LightLevel": Variant("d", 30.0),
                "LightLevelUnit": Variant("s", unit[0]),
            }
            return Message.new_method_return(message, "a{sv}", [facts])
        return None

    async def serve():
        other = await MessageBus(box.address).connect()
        other.add_message_handler(sensor)
        await other.request_name(light.PROXY.name)
        return other

    other = run(serve())
    assert run(meter.ambient_lux()) == 30
    unit[0] = "vendor"
    assert run(meter.ambient_lux()) == 300
    run(other.release_name(light.PROXY.name))

    monkeypatch.setattr(light, "BACKLIGHTS", tmp_path)
    assert np.isnan(light.screen_brightness())
    (tmp_path / "panel").mkdir()
    (tmp_path / "panel/brightness").write_text("120\n")
    (tmp_path / "panel/max_brightness").write_text("480\n")
    assert light.screen_brightness() == 0.25
