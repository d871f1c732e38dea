"""The watch's veils, through the real bus."""

import asyncio
import time

import pytest

from gazekey.common.stimulus import NO_TINT, Tint
from gazekey.display.terminal import Terminal
from gazekey_sim.actors import genuine, nobody
from support.outside import eventually, join


def watched(box, scene, *, with_agent=True):
    """`scene` runs in a thread, and gets a way to read the bodies of the agent's and the caller's signals."""

    async def run():
        agent, caller, frames = await join(box), await join(box), []
        terminal = box.enter_context(Terminal(box.monitor.path, "a test"))

        def draw(message):
            if message.member == "Veil":
                terminal.draw(Tint(*message.body[:3]) if message.body[3] else NO_TINT)

        agent.bus.add_message_handler(draw)
        box.rig.on_frame = lambda frame: frames.append(time.monotonic())
        calls = [agent.call("ServeScreen", [310.0, 174.0], "wayland", False)] if with_agent else []
        tasks = [asyncio.create_task(call) for call in (*calls, caller.call("Watch", "alice"))]

        def bodies(name, of="agent"):
            return [each.body for each in (agent if of == "agent" else caller).signals if each.member == name]

        await asyncio.to_thread(eventually, lambda: len(frames) > 3)
        await asyncio.to_thread(scene, bodies)
        for task in tasks:
            task.cancel()

    asyncio.run(run())


def states(bodies):
    return [body[0] for body in bodies("Watching", "caller")]


@pytest.mark.slow
def test_after_a_break_the_owner_answers_the_agents_veil_and_is_left_alone(box):
    def scene(bodies):
        box.seat(genuine)
        eventually(lambda: sum(body[3] > 0 for body in bodies("Veil")) >= 2)
        beats = len(states(bodies))
        eventually(lambda: len(states(bodies)) > beats + 28, 90)
        assert set(states(bodies)) == {"watching"}
        assert bodies("Veil")[-1][3] == 0
        assert bodies("Watching")[-1][0] == "watching"

    watched(box, scene)


def test_without_an_agent_a_break_calls_the_dot(box):
    def scene(bodies):
        box.seat(genuine)
        eventually(lambda: "challenge" in states(bodies), 12)

    watched(box, scene, with_agent=False)


@pytest.mark.slow
def test_an_empty_seat_dims_the_screen_until_the_owner_is_back(box):
    def scene(bodies):
        box.seat(nobody)
        eventually(lambda: "warning" in states(bodies))
        eventually(lambda: bodies("Veil") == bodies("Veil", "caller") == [[0, 0, 0, 0.6]])
        box.seat(genuine)
        eventually(lambda: states(bodies)[-1] == "watching" and [0, 0, 0, 0.0] in bodies("Veil"))
        assert not box.desktop.locked

    watched(box, scene)
