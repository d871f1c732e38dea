"""What the engine asks of logind and the light sensor, where they differ from the sandbox's stand-ins."""

import asyncio
import contextlib
import math

import pytest
from dbus_fast import DBusError, Message, Variant

from gazekey.auth.admission import Requester, Session
from gazekey.bus import light, logind
from gazekey.bus.callers import Callers
from gazekey.bus.connection import Connection
from gazekey.bus.light import PROXY, LightMeter
from gazekey.common.errors import CameraError
from gazekey.common.settings import Settings
from gazekey.daemon.eye_feed import EyeFeed
from gazekey_sim.sandbox.desktop import SESSIONS, Desktop
from gazekey_sim.sandbox.processes import private_bus


@pytest.fixture
def address(tmp_path_factory):
    with private_bus(tmp_path_factory.mktemp("bus")) as address:
        yield address


def test_a_session_that_ends_while_it_is_listed_is_skipped_but_no_other_error(address):
    async def users():
        return (await logind.read_seat(await Connection(address).connect(), Requester(1000, 1), 1000)).users

    def failing(path):
        if path == f"{SESSIONS}2":
            raise DBusError(f"org.freedesktop.DBus.Error.{error}", "")
        return properties(path)

    with contextlib.closing(Desktop(address, 1000)) as desktop:
        desktop.sessions.append(Session("2", 1000, "background", remote=False))
        properties, desktop._properties, error = desktop._properties, failing, "UnknownObject"
        assert [session.id for session in asyncio.run(users())] == ["1"]
        error = "AccessDenied"
        with pytest.raises(DBusError):
            asyncio.run(users())


def test_the_light_sensor_is_released_after_a_fault_and_claimed_again(address, monkeypatch):
    monkeypatch.setattr(light, "ANSWER_SECONDS", 60)
    asked = []

    def sensor(call):
        if call.member == "GetAll":
            facts = {"HasAmbientLight": ("b", True), "LightLevel": ("d", 3.0), "LightLevelUnit": ("s", "lux")}
            return Message.new_method_return(call, "a{sv}", [{k: Variant(*v) for k, v in facts.items()}])
        if call.interface == PROXY.interface:
            asked.append(call.member)
            return Message.new_method_return(call)
        return None

    async def scene():
        proxy, bus = await Connection(address).connect(), await Connection(address).connect()
        proxy.add_message_handler(sensor)
        await proxy.request_name(PROXY.name)
        feed = EyeFeed(Settings(), meter := LightMeter(bus))
        await meter.ambient_lux()
        with pytest.raises(CameraError):
            await feed.read()
        await feed.aclose()
        await meter.ambient_lux()

    asyncio.run(scene())
    assert asked == ["ClaimLight", "ReleaseLight", "ClaimLight"]


def test_a_waking_light_sensor_is_not_read_as_darkness_and_a_lost_claim_is_renewed(address, monkeypatch):
    """As iio-sensor-proxy 3.7: a set of clients, and no answer to a claim before the first reading."""
    clients, level, is_awake = set(), 0.0, False

    def sensor(call):
        if call.member == "GetAll":
            facts = {
                "HasAmbientLight": ("b", True),
                "LightLevel": ("d", level),
                "LightLevelUnit": ("s", "lux"),
            }
            return Message.new_method_return(call, "a{sv}", [{k: Variant(*v) for k, v in facts.items()}])
        if call.interface != PROXY.interface:
            return None
        (clients.add if call.member == "ClaimLight" else clients.discard)(call.sender)
        return Message.new_method_return(call) if is_awake else True

    async def scene():
        nonlocal level, is_awake
        proxy, bus = await Connection(address).connect(), await Connection(address).connect()
        proxy.add_message_handler(sensor)
        await proxy.request_name(PROXY.name)
        meter = LightMeter(bus)
        meter.face_brightness = 110
        monkeypatch.setattr(light, "ANSWER_SECONDS", 0.1)
        assert math.isnan(await meter.ambient_lux())
        monkeypatch.setattr(light, "ANSWER_SECONDS", 60)
        is_awake = True
        await meter.release()
        assert not clients
        assert math.isnan(await meter.ambient_lux())
        for level in (7.0, 0.0):
            clients.clear()
            assert (await meter.ambient_lux(), clients) == (level, {bus.unique_name})

    asyncio.run(scene())


def test_callers_are_identified_by_no_call_to_which_dbus_broker_answers_with_a_descriptor():
    class Broker:
        async def call(self, message):
            number = {"GetConnectionUnixUser": 1000, "GetConnectionUnixProcessID": 42}[message.member]
            message.serial = 1
            reply = Message.new_method_return(message, "u", [number])
            reply.sender = message.destination
            return reply

    async def scene():
        served = asyncio.Queue()
        callers = Callers(Broker(), lambda _, caller: served.put_nowait(caller))
        callers.receive(Message(path="/", member="Status", sender=":1.7"))
        return await asyncio.wait_for(served.get(), 5)

    assert asyncio.run(scene()) == Requester(1000, 42)
