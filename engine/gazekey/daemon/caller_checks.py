"""Gathers the facts that admission needs: accounts, the seat, and polkit's answer."""

import asyncio
import contextlib
import pwd
from collections import Counter
from collections.abc import Mapping

from dbus_fast import DBusError
from dbus_fast.aio import MessageBus

from gazekey.auth.admission import (
    ROOT,
    Account,
    Requester,
    Seat,
    Session,
    require_presence,
    require_self_or_root,
)
from gazekey.auth.screens import session_to_draw_for
from gazekey.bus import logind, polkit
from gazekey.bus.locking import session_facts
from gazekey.bus.server import Call
from gazekey.common.errors import RefusedError
from gazekey.common.outcome import Status

PROMPT_SECONDS = 120
MAX_NAME_LENGTH = 256


class CallerChecks:
    def __init__(self, bus: MessageBus, users: Mapping[str, int] | None) -> None:
        self._bus, self._users = bus, users
        self._asking_password = Counter[int]()

    def account(self, call: Call, name: str) -> Account:
        """The account that the caller may speak of."""
        try:
            if len(name) > MAX_NAME_LENGTH:
                raise KeyError(name)
            if self._users is None:
                entry = pwd.getpwnam(name)
                account = Account(entry.pw_name, entry.pw_uid)
            else:
                account = Account(name, self._users[name])
        except KeyError:
            raise RefusedError("There is no such user.", Status.NOT_ENROLLED) from None
        require_self_or_root(call.caller.uid, account)
        return account

    async def require_presence(self, requester: Requester, account: Account) -> Seat:
        seat = await self._read_seat(requester, account.uid)
        require_presence(requester, account, seat)
        return seat

    async def session_to_draw_for(self, call: Call) -> Session:
        return session_to_draw_for(call.caller, await self._read_seat(call.caller, None))

    async def has_ended(self, session: str) -> bool:
        with contextlib.suppress(DBusError, TimeoutError):
            facts = await session_facts(self._bus, session)
            return facts is None or facts.get("State") == "closing"
        return False

    async def own_session(self, call: Call, account: Account) -> str:
        """The id of the user's session at this screen, which the caller must be able to speak for."""
        session = (await self.require_presence(call.caller, account)).active
        if session is None or session.uid != account.uid:
            raise RefusedError(f"{account.name} has no session at this screen.")
        return session.id

    async def seat_if_present(self, call: Call, account: Account) -> Seat | None:
        with contextlib.suppress(RefusedError):
            return await self.require_presence(call.caller, account)
        return None

    async def require_owner(self, call: Call, account: Account) -> None:
        """Root, or the user at the screen with their password."""
        if call.caller.uid != ROOT:
            await self.require_presence(call.caller, account)
        await self.require_password(call, polkit.MANAGE)

    async def require_password(self, call: Call, action: str) -> None:
        if call.caller.uid == ROOT:
            return
        self._asking_password[call.caller.uid] += 1
        try:
            async with asyncio.timeout(PROMPT_SECONDS):
                authorized = await polkit.is_authorized(self._bus, call.sender, action)
        except TimeoutError:
            authorized = False
        except DBusError as error:
            raise RefusedError(f"polkit cannot check the password: {error}") from error
        finally:
            self._asking_password[call.caller.uid] -= 1
        if not authorized or call.gone.is_set():
            raise RefusedError("This needs your password, through a polkit agent; or use sudo.")

    def require_no_password_prompt(self, account: Account) -> None:
        """polkit asks through PAM, and gaze must not be able to approve a new face."""
        if self._asking_password[account.uid]:
            raise RefusedError("This change to gazekey needs the password.", Status.BUSY)

    async def _read_seat(self, requester: Requester, uid: int | None) -> Seat:
        if requester.pid == 0:  # logind would take it for the engine itself
            raise RefusedError("The requester has no process id.", Status.INVALID)
        try:
            async with asyncio.timeout(logind.LOGIND_SECONDS):
                return await logind.read_seat(self._bus, requester, uid)
        except (DBusError, TimeoutError) as error:
            raise RefusedError(f"logind cannot say who is at the screen: {error}") from error
