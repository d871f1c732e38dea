import asyncio
import datetime
import json
import resource

import pytest
from dbus_next import Message

from gazekey.auth.admission import Session
from gazekey.bus.interface import METHODS
from gazekey.common.bus_names import NAME, PATH
from gazekey.store.templates import Templates
from gazekey_attacks.actors import impostor
from gazekey_sim.actors import genuine, nobody
from support.outside import AREA, call, cli, counters, eventually, join, me, needs_root, within_three_tries

BOB = 1


async def until(condition):
    await asyncio.to_thread(eventually, condition)


def test_daily_use(box):
    assert cli(box, "status")[1].startswith("Gaze is ready.")
    status, output = cli(box, "enroll", "--add", "--name", "glasses", "--json")
    assert (status, json.loads(output)["quality"], json.loads(output)["poses"]) == (0, "good", 5)
    assert json.loads(output)["trial"] in ("ok", "no-match")
    assert counters(box).read(box.alice).failures == 0
    assert cli(box, "list") == (0, f"look-1\nglasses  {datetime.date.today()}  good  {box.folder}/camera\n")
    assert cli(box, "delete", "typo")[0] == 2
    assert cli(box, "delete", "look-1")[0] == 0
    assert within_three_tries(lambda: cli(box, "verify") == (0, "Recognised.\n"))
    assert cli(box, "delete", "--all")[0] == 0
    assert cli(box, "verify") == (1, "Nothing is enrolled. Run: gazekey enroll\n")


def test_an_empty_seat_costs_neither_an_attempt_nor_the_old_template(box):
    box.seat(nobody)
    assert call(box, "Verify", "alice", me(), AREA)["status"] == "no-face"
    assert call(box, "Enroll", "alice", "", False, AREA)["status"] == "no-face"
    assert call(box, "List", "alice")["looks"] == ["look-1"]
    assert call(box, "Status", "alice")["failures"] == 0


def test_the_attempt_is_on_disk_before_a_dot_which_only_the_caller_gets(box):
    async def scene():
        caller, snoop = await join(box), await join(box)
        caller.draw_on(box)
        bus = ("org.freedesktop.DBus", "/org/freedesktop/DBus", "org.freedesktop.DBus")
        await snoop.bus.call(Message(*bus, "AddMatch", signature="s", body=["type='signal'"]))
        attempt = asyncio.create_task(caller.call("Verify", "alice", me(), AREA))
        await until(lambda: any(signal.member == "Dot" for signal in caller.signals))
        assert counters(box).read(box.alice).failures == 1
        assert (await snoop.call("Verify", "alice", me(), AREA))["status"] == "busy"
        attempt.cancel()
        caller.bus.disconnect()
        await until(lambda: "cancelled" in (box.folder / "engine.log").read_text())
        assert not snoop.signals

    asyncio.run(scene())
    assert counters(box).read(box.alice).failures == 1


def test_the_seat_and_the_arguments_are_checked(box):
    for area in ([0.0, 100.0], [float("nan"), 100.0], [1e9, 100.0]):
        assert call(box, "Verify", "alice", me(), ["caller", *area])["status"] == "invalid"
    assert call(box, "Enroll", "alice", "\x1b[2J", True, AREA)["status"] == "invalid"
    Templates(box.vault).write(box.alice, dict.fromkeys("abcde", box.look))
    assert call(box, "Enroll", "alice", "sixth", True, AREA)["status"] == "invalid"
    box.desktop.sessions.append(Session("2", box.alice.uid, "user", remote=True))
    for session, status in (("1", "denied"), ("2", "denied"), (None, "denied")):
        box.desktop.callers_session = session
        assert call(box, "Check", "alice", me(), AREA)["status"] == status
    box.desktop.sessions.pop()
    assert call(box, "Check", "alice", me(), AREA)["status"] == "ok"
    box.desktop.wait_for(box.desktop.bus.release_name("org.freedesktop.login1"))
    assert call(box, "Verify", "alice", me(), AREA)["status"] == "denied"


def test_status_names_a_full_disk_before_anybody_follows_a_dot(box):
    limits = resource.prlimit(box.engine.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(box.engine.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    assert cli(box, "status")[1].startswith(f"Gaze is off while gazekey cannot write in {box.folder}/state")
    assert call(box, "Enroll", "alice", "", False, AREA)["status"] == "no-space"
    resource.prlimit(box.engine.pid, resource.RLIMIT_FSIZE, limits)
    assert call(box, "Status", "alice")["status"] == "ok"


@needs_root
def test_setups_trial_is_roots_alone_is_not_counted_and_grants_nothing(box):
    async def trial(actor):
        box.seat(actor)
        root = await join(box)
        root.draw_on(box)
        return (await root.call("Trial", "alice", AREA))["status"]

    assert call(box, "Trial", "alice", AREA, uid=box.alice.uid)["status"] == "denied"
    for _ in range(5):
        counters(box).count_attempt(box.alice)
    assert (asyncio.run(trial(impostor)), counters(box).read(box.alice).failures) == ("no-match", 5)
    assert (asyncio.run(trial(genuine)), counters(box).read(box.alice).failures) == ("ok", 0)


def test_introspection_shows_the_interface_file(box):
    async def methods():
        return (await (await join(box)).bus.introspect(NAME, PATH)).interfaces[0].methods

    assert {method.name: method.in_signature for method in asyncio.run(methods())} == METHODS


@needs_root
def test_another_user_can_do_nothing_to_alice(box):
    for method, *body in [
        ("Check", me(0), AREA),
        ("Verify", me(box.alice.uid), AREA),
        ("CheckAfterPassword", me(0), AREA),
        ("VerifyAfterPassword", me(0), AREA),
        ("Trial", AREA),
        ("Enroll", "", False, AREA),
        ("List",),
        ("Delete", ""),
        ("Status",),
        ("ConfirmPassword", False),
        ("ServeDisplay", AREA[1:]),
        ("Watch",),
        ("StopWatch",),
        ("EnrollEyes", 60),
    ]:
        assert call(box, method, "alice", *body, uid=BOB)["status"] == "denied", method
    assert call(box, "Verify", "alice", me(BOB), AREA)["status"] == "denied"  # as through su
    assert call(box, "ConfirmPassword", "alice", False, uid=box.alice.uid)["status"] == "denied"
    assert not box.desktop.polkit_requests


@needs_root
@pytest.mark.parametrize("request_", [("Enroll", "alice", "", False, AREA), ("Delete", "alice", "")])
def test_changes_need_the_password_and_gaze_cannot_give_it(box, request_):
    box.desktop.polkit_agrees = None

    async def scene():
        alice, root = await join(box, box.alice.uid), await join(box)
        change = asyncio.create_task(alice.call(*request_))
        await until(lambda: box.desktop.polkit_requests)
        asked = box.desktop.polkit_requests[0]
        assert (asked.body[0][1]["name"].value, asked.body[1]) == (
            alice.bus.unique_name,
            "org.gazekey.manage",
        )
        assert (await root.call("Verify", "alice", me(), AREA))["status"] == "busy"
        assert (await alice.call("CheckAfterPassword", "alice", me(), AREA))["status"] == "busy"
        assert (await root.call("CheckAfterPassword", "alice", me(), AREA))["status"] == "ok"
        box.desktop.answer_polkit(asked, authorized=False)
        assert (await change)["status"] == "denied"
        assert (await root.call("Check", "alice", me(), AREA))["status"] == "ok"

    asyncio.run(scene())
    box.desktop.polkit_agrees = True
    assert call(box, "Delete", "alice", "", uid=box.alice.uid)["status"] == "ok"
