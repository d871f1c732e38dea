"""What the client's two entry points share: one request, ended by an outcome whatever goes wrong."""

from collections.abc import Sequence

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status
from gazekey_pam.client import Conversation, serve
from gazekey_pam.request import Options, Request

# Before the prompt, other refusals go unsaid: gaze is simply not on offer.
WORTH_SAYING = {Status.PASSWORD_DUE, Status.OUTDATED, Status.DAMAGED, Status.INVALID}


def run(request: Request, arguments: Sequence[str], conversation: Conversation) -> Status:
    try:
        outcome = run_until_signalled(serve(request, Options.parse(arguments), conversation))
    except GazekeyError as error:
        outcome = Outcome(Status.INVALID if isinstance(error, BadInputError) else Status.ERROR, str(error))
    needed = conversation.started or "second_factor" in arguments  # then the user must learn why it failed
    failed = outcome.status is not Status.MATCH and "confirm" not in arguments
    if failed and (needed or outcome.status in WORTH_SAYING):
        conversation.tell(f"gazekey: {outcome.message}")
    return outcome.status
