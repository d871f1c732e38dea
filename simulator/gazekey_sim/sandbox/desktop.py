"""Stand-ins for logind and polkit, so that the engine needs no way around its guards."""

import asyncio
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

from dbus_fast import Message, MessageType, Variant
from dbus_fast.aio import MessageBus

from gazekey.auth.admission import Session
from gazekey.bus import logind, polkit
from gazekey.bus.calls import PROPERTIES

SESSIONS = "/org/freedesktop/login1/session/"
USER = "/org/freedesktop/login1/user/self"
T = TypeVar("T")


def _polkit_reply(request: Message, authorized: bool) -> Message:
    return Message.new_method_return(request, "(bba{ss})", [[authorized, False, {}]])


class Desktop:
    """One user, logged in at the screen, who gives polkit their password. Change the fields at will."""

    def __init__(self, address: str, uid: int) -> None:
        self.sessions = [Session("1", uid, "user", remote=False)]  # the first is the active one
        self.callers_session: str | None = "1"
        self.callers_user: int | None = uid  # None makes a caller in no session a system service
        self.locked, self.has_locker = False, True
        self.claims_lock = False  # a program has set LockedHint, with no locker behind it
        self.falling_asleep = False
        self.polkit_agrees: bool | None = True  # None leaves the prompt open
        self.polkit_requests: list[Message] = []
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self.bus = self.wait_for(self._join(address))

    def wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def announce(self, **changed: bool) -> None:
        """As logind does when a property of the active session changes."""
        values = {name: Variant("b", value) for name, value in changed.items()}
        path, body = SESSIONS + self.sessions[0].id, [f"{logind.NAME}.Session", values, []]
        signal = Message.new_signal(path, PROPERTIES, "PropertiesChanged", "sa{sv}as", body)
        self._loop.call_soon_threadsafe(self.bus.send, signal)

    def answer_polkit(self, request: Message, authorized: bool) -> None:
        self._loop.call_soon_threadsafe(self.bus.send, _polkit_reply(request, authorized))

    def close(self) -> None:
        self.wait_for(self._leave())
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _join(self, address: str) -> MessageBus:
        bus = await MessageBus(address).connect()
        bus.add_message_handler(self._answer)
        for name in (logind.NAME, polkit.AUTHORITY.name):
            await bus.request_name(name)
        return bus

    async def _leave(self) -> None:
        self.bus.disconnect()
        await asyncio.gather(self.bus.wait_for_disconnect(), return_exceptions=True)

    def _answer(self, call: Message) -> Message | bool:
        def reply(signature: str, value: Any) -> Message:
            return Message.new_method_return(call, signature, [value])

        match call.member if call.message_type is MessageType.METHOD_CALL else None:
            case "CheckAuthorization":
                self.polkit_requests.append(call)
                return self.polkit_agrees is None or _polkit_reply(call, self.polkit_agrees)
            case "CancelCheckAuthorization":
                return Message.new_method_return(call)
            case "LockSession":
                self.locked = self.has_locker
                return Message.new_method_return(call)
            case "GetSession" if call.body[0] not in (each.id for each in self.sessions):
                return Message.new_error(call, f"{logind.NAME}.NoSuchSession", "It has ended")
            case "GetSession":
                return reply("o", SESSIONS + call.body[0])
            case "ListSessions":
                return reply("a(susso)", [[s.id, s.uid, "", "", SESSIONS + s.id] for s in self.sessions])
            case "GetSessionByPID" if self.callers_session:
                return reply("o", SESSIONS + self.callers_session)
            case "GetSessionByPID":
                return Message.new_error(call, f"{logind.NAME}.NoSessionForPID", "In no session")
            case "GetUserByPID" if self.callers_user is not None:
                return reply("o", USER)
            case "GetUserByPID":
                return Message.new_error(call, f"{logind.NAME}.NoUserForPID", "Of no user")
            case "Get":
                return reply("v", self._properties(call.path or "")[call.body[1]])
            case "GetAll" if call.path != logind.MANAGER.path:  # which can fail in the real one
                return reply("a{sv}", self._properties(call.path or ""))
        return False

    def _properties(self, path: str) -> dict[str, Variant]:
        if path == logind.MANAGER.path:
            return {"PreparingForSleep": Variant("b", self.falling_asleep), "LidClosed": Variant("b", False)}
        if path == USER:
            return {"UID": Variant("u", self.callers_user)}
        if path == logind.SEAT.path:
            active = self.sessions[0].id
            return {"ActiveSession": Variant("(so)", [active, SESSIONS + active])}
        session = next(each for each in self.sessions if path == SESSIONS + each.id)
        return {
            "Id": Variant("s", session.id),
            "User": Variant("(uo)", [session.uid, "/"]),
            "Class": Variant("s", session.kind),
            "Active": Variant("b", session == self.sessions[0]),
            "LockedHint": Variant("b", self.locked or self.claims_lock),
            "Remote": Variant("b", session.remote),
        }
