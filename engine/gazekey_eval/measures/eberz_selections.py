"""From the selections of a manifest to what the baseline works on: recordings, and a task mapping."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from gazekey.common.errors import BadInputError
from gazekey.continuous.eberz2019.features import observe
from gazekey.continuous.eberz2019.method import Eberz2019, gather_population
from gazekey.recordings.cuts import splice
from gazekey.recordings.recording import Recording
from gazekey_eval.readers.manifest import Entry, files_by_person
from gazekey_eval.readers.read import Reader, read_recording


def with_task_mapping(
    method: Eberz2019, enrolments: Sequence[Entry], probes: Sequence[Entry], read: Reader = read_recording
) -> Eberz2019:
    """The method as it is, unless the two selections are of different tasks."""
    if not crosses_tasks(enrolments, probes):
        return method
    first, later = files_by_person(enrolments), files_by_person(probes)
    both = sorted(first.keys() & later.keys())
    trained = {person: method.training(read_spliced(first[person], read)) for person in both}
    probed = {
        person: observe(read_spliced(later[person], read), use_pupil=method.use_pupil) for person in both
    }
    return replace(method, population=gather_population(trained, probed))


def crosses_tasks(enrolments: Sequence[Entry], probes: Sequence[Entry]) -> bool:
    """A mapping leads from one task to another, so selections of mixed tasks have none."""
    source, target = ({entry.task.casefold() for entry in entries} for entries in (enrolments, probes))
    return len(source) == len(target) == 1 and source != target


def read_spliced(files: Sequence[Path], read: Reader) -> Recording:
    parts = [read(file) for file in files]
    try:
        return splice(parts)
    except BadInputError as error:
        raise BadInputError(f"{', '.join(map(str, files))}: {error}") from error
