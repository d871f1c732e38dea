"""What the engine asks of logind and the light sensor, where they differ from the sandbox's stand-ins."""

import asyncio
import contextlib

import pytest
from dbus_fast import DBusError, Message, Variant

from gazekey.auth.admission import Requester, Session
from gazekey.bus import light, logind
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
