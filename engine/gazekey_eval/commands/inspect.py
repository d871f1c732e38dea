"""`gazekey inspect`."""

from pathlib import Path

import click

from gazekey.common.errors import BadInputError
from gazekey.common.output import existing_file, json_option, new_file, refuse_to_overwrite, report
from gazekey_eval.commands.recording_options import recording_options
from gazekey_eval.readers.options import ReadOptions


@click.command()
@click.argument("file", type=existing_file)
@click.option("--plot", type=new_file, metavar="PNG", help="Draw the trace, events and pupil.")
@recording_options
@json_option
def inspect(file: Path, plot: Path | None, read_options: ReadOptions, as_json: bool) -> None:
    """Describe a recording, video or picture."""
    from gazekey_eval.readers.read import read_trace
    from gazekey_eval.readers.summary import describe, summarise
    from gazekey_eval.readers.trace import Trace
    from gazekey_eval.readers.video import is_video, read_video

    if plot:
        refuse_to_overwrite(plot, [file])
        if plot.suffix.lower() not in (".png", ""):
            raise BadInputError(f"--plot draws a PNG, so name it {plot.with_suffix('.png')}.")
    if is_video(file):
        trace = Trace("video", read_video(file), geometry="the irises in the picture, uncalibrated")
    else:
        trace = read_trace(file, read_options)
    facts = summarise(trace)
    lines = [f"{file}", *describe(facts)]
    if plot:
        from gazekey.continuous.events import Event, classify
        from gazekey_eval.readers.plot import draw

        events = {}
        dense = facts["rate_hz"] >= 10 and not trace.samples.mostly_pauses
        if trace.unit == "deg" and facts["valid_fraction"] and dense:
            labels = classify(trace.samples)
            events = {event.name.lower(): labels == event for event in Event}
        draw(plot, file.name, trace, events)
        lines.append(f"Drew {plot}")
    report(as_json, facts, lines)
