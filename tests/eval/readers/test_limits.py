import gzip
import os
from pathlib import Path

import pyarrow
import pytest

from gazekey.common.errors import BadInputError
from gazekey_eval.readers import source, table
from gazekey_eval.readers.formats import eyelink
from gazekey_eval.readers.manifest import read_manifest
from gazekey_eval.readers.read import read_recording

HEADER = b"time_s,left_x_deg,left_y_deg\n"
ROWS = b"".join(b"%d,1,2\n" % row for row in range(1000))


@pytest.mark.parametrize("read", [read_recording, read_manifest])
@pytest.mark.parametrize("filler", [b"\n", b" \n", b"1,2,3\n", b"7"])
def test_gzip_bombs(save, read, filler):
    header = HEADER if read is read_recording else b"person,visit,task,file\n"
    bomb = gzip.compress(header) + gzip.compress(filler * 2_000_000) * 500
    # From Python 3.12, gzip reads so far ahead that another limit can come first.
    sure = read is read_recording and filler == b"1,2,3\n"
    with pytest.raises(BadInputError, match="expands over 200 times" + "|over the limit of" * (not sure)):
        read(save(bomb))


@pytest.mark.parametrize("read", [read_recording, read_manifest])
def test_endless_input(tmp_path, read):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", Path("/dev/zero")):
        with pytest.raises(BadInputError, match="not a regular file"):
            read(path)


def test_a_huge_file_is_refused_unread(save):
    path = save(HEADER + ROWS)
    os.truncate(path, source.MAX_BYTES + 1)
    with pytest.raises(BadInputError, match="limit of 4 GB"):
        read_recording(path)


def test_the_longest_line(save):
    def with_note(length):
        return save(b"time_s,left_x_deg,left_y_deg,note\n" + b"0,1,2,".ljust(length, b"n") + b"\n1,1,2,\n")

    assert len(read_recording(with_note(source.MAX_LINE_LENGTH)).time) == 2
    with pytest.raises(BadInputError, match="line 2: over the limit"):
        read_recording(with_note(source.MAX_LINE_LENGTH + 1))


@pytest.mark.parametrize(
    ("module", "limit"), [(source, "MAX_LINES"), (table, "MAX_NUMBERS"), (source, "MAX_BYTES")]
)
def test_limits_apply_after_unpacking(save, monkeypatch, module, limit):
    path = save(HEADER + ROWS, "a.gz")
    monkeypatch.setattr(module, limit, path.stat().st_size + 1 if limit == "MAX_BYTES" else 999)
    with pytest.raises(BadInputError, match="over the limit"):
        read_recording(path)


def test_empty_lines_under_a_wide_header_take_no_memory(save):
    path = save(HEADER.rstrip() + b",a" * 5000 + b"\n" * 20_000)
    before = pyarrow.default_memory_pool().total_bytes_allocated()
    with pytest.raises(BadInputError, match="no samples"):
        read_recording(path)
    assert pyarrow.default_memory_pool().total_bytes_allocated() - before < 10_000_000


def test_an_oversized_file_is_not_first_read_the_slow_way(save, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINES", 400_000)
    with pytest.raises(BadInputError, match="limit of 400,000 lines"):
        read_recording(save(HEADER + b"0,1,2,\n" * 110_000 + b"never,reached,here\n" * 300_000))


def test_too_many_blocks(save, monkeypatch):
    monkeypatch.setattr(eyelink, "MAX_BLOCKS", 10)
    with pytest.raises(BadInputError, match="limit of 10 blocks"):
        read_recording(save("START\t1\tLEFT\nEND\t2\n" * 100))


def test_limits_admit_an_hour_at_2000_hz_with_every_column():
    samples = 3600 * 2000
    assert 1.1 * samples < source.MAX_LINES
    assert 11 * samples < table.MAX_NUMBERS
    assert 300 * samples < source.MAX_BYTES


@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:99] + bytes(9) + data[108:]])
def test_damaged_gzip(save, damage):
    with pytest.raises(BadInputError, match="damaged or cut short"):
        read_recording(save(damage(gzip.compress(HEADER + ROWS))))


def test_too_many_rows_in_a_manifest(save, monkeypatch):
    monkeypatch.setattr("gazekey_eval.readers.manifest.MAX_ROWS", 2)
    with pytest.raises(BadInputError, match="line 4: over the limit of 2 rows"):
        read_manifest(save("person,visit,task,file\na,1,,f\nb,1,,f\nc,1,,f\n"))


def test_a_name_too_long_for_the_file_system(tmp_path):
    with pytest.raises(BadInputError, match="too long"):
        read_manifest(tmp_path / ("a" * 300))
