from gazekey.recordings.formats import plain
from gazekey.recordings.header import possible_headers
from gazekey.recordings.options import ReadOptions
from gazekey.recordings.source import Source
from gazekey.recordings.trace import Trace


def read_any(source: Source, options: ReadOptions) -> Trace:
    for header in possible_headers(source):
        if plain.matches(header):
            return plain.read(header, options)
    raise source.fault("no known format.")
