"""What the client's two entry points share: one request, ended by an outcome whatever goes wrong."""

from collections.abc import Sequence

from gazekey.common.errors import BadInputError, GazekeyError
from gazekey.common.interrupts import run_until_signalled
from gazekey.common.outcome import Outcome, Status
from gazekey.display.terminal import write_line
from gazekey_pam.client import Conversation, serve
from gazekey_pam.request import Options, Request

# Before the prompt, other refusals go unsaid: gaze is simply not on offer.
WORTH_SAYING = {Status.PASSWORD_DUE, Status.OUTDATED, Status.DAMAGED, Status.NO_SPACE, Status.INVALID}


def run(request: Request, arguments: Sequence[str], conversation: Conversation) -> Status:
    options = Options()
    try:
        options = Options.parse(arguments)
        outcome = run_until_signalled(serve(request, options, conversation))
    except GazekeyError as error:
        outcome = Outcome(Status.INVALID if isinstance(error, BadInputError) else Status.ERROR, str(error))
    needed = conversation.started or "second_factor" in arguments  # then the user must learn why it failed
    failed = outcome.status is not Status.MATCH and "confirm" not in arguments
    # The window has given its reason, and a message would open GNOME's dialog over the next attempt.
    told = conversation.started and request.is_gnome_dialog()
    if failed and not told and (needed or outcome.status in WORTH_SAYING):
        line = f"gazekey: {outcome.words}"
        if request.silent:  # as under sudo, and then the shim passes nothing on
            write_line(options.terminal or "/dev/tty", line)
        conversation.tell(line)
    elif not failed and "notice" in outcome.details:
        conversation.tell(f"gazekey: {outcome.details['notice']}")
    return outcome.status
