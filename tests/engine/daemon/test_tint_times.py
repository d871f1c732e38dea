"""The way of `TintShown`, from the bus into a login."""

import asyncio
import os
import time

from gazekey.auth.tints import TintSent, TintShown
from gazekey.bus.client import connect
from gazekey.common.stimulus import Tint
from gazekey.daemon.tint_times import TintTimes
from gazekey_sim.actors import nobody
from gazekey_sim.bench.busy import LiveCamera
from support.attempts import facts_of
from support.outside import join, me


def test_the_drawers_report_reaches_the_login_and_a_strangers_does_not(box):
    box.seat(nobody)
    box.rig.camera_for = lambda visit: LiveCamera(visit, box.monitor)

    async def scene():
        stranger, tinted = await join(box), asyncio.Event()
        async with connect(box.address, os.geteuid(), 30) as engine:
            with engine.showing(lambda shown: isinstance(shown, Tint) and tinted.set(), report=True):
                attempt = asyncio.create_task(engine.call("Record", "alice", me(), ["caller", 300.0, 170.0]))
                await asyncio.wait_for(tinted.wait(), 30)
                assert (await stranger.call("TintShown", 0, time.monotonic()))["status"] == "denied"
                outcome = await attempt
            assert (await engine.call("TintShown", 0, time.monotonic())).status == "denied"
            return outcome

    sent, shown = facts_of(asyncio.run(scene()).details["file"])["tint_times"]
    assert (sent[1:3], shown[1:3]) == (["sent", 0], ["shown", 0])
    assert sent[3] < shown[3] < time.monotonic()


def taken(reports, camera_time):
    async def scene():
        times = TintTimes(":1.7")
        times.shown(TintShown(0, 1.0))  # before it was sent
        times.sending()
        await asyncio.sleep(0)
        for report in reports:
            times.shown(report)
        return list(times.take(camera_time))

    return asyncio.run(scene())


def test_a_flood_of_reports_leaves_one_for_each_tint_that_was_sent():
    sent, *shown = taken([TintShown(number % 3, 2.0 + number) for number in range(99)], time.monotonic())
    assert (type(sent), shown) == (TintSent, [TintShown(0, 2.0)])


def test_a_camera_with_a_clock_of_its_own_hears_nothing():
    assert taken([TintShown(0, time.monotonic())], time.monotonic() - 60) == []
