import resource
import struct
import subprocess
import sys
import zlib

import pytest

from gazekey.common.errors import BadInputError
from gazekey_eval.readers import decoder
from gazekey_eval.readers.video import read_frames, read_video

PEAK = """
import pathlib, re, sys
import cv2  # loaded first, as in the commands, when its own limit can no longer be set
from gazekey.common.errors import BadInputError
from gazekey_eval.readers.video import read_frames
for name in sys.argv[1:]:
    try:
        list(read_frames(pathlib.Path(name)))
    except BadInputError as error:
        print(error)
print(re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


def png(width, height):
    """Black, at one bit a pixel."""

    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    header = struct.pack(">IIBBBBB", width, height, 1, 0, 0, 0, 0)
    rows = zlib.compress(bytes((1 + width // 8) * height), 1)
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (b"IHDR" + header, b"IDAT" + rows, b"IEND")))


def avi(*frames):
    """Its header says 16 x 16, whatever the frames hold."""

    def chunk(name, content):
        return name + struct.pack("<I", len(content)) + content + bytes(len(content) % 2)

    stream = chunk(b"strh", b"vidsMPNG" + struct.pack("<12I", 0, 0, 0, 1, 25, 0, len(frames), *[0] * 5))
    stream += chunk(b"strf", struct.pack("<3I2H4s20x", 40, 16, 16, 1, 24, b"MPNG"))
    header = chunk(b"LIST", b"hdrl" + chunk(b"avih", bytes(56)) + chunk(b"LIST", b"strl" + stream))
    movie = chunk(b"LIST", b"movi" + b"".join(chunk(b"00dc", frame) for frame in frames))
    return chunk(b"RIFF", b"AVI " + header + movie)


SMALL = png(16, 16)


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


def test_a_bomb_is_refused_before_it_takes_the_memory(save):
    bomb = save("bomb.png", png(20_000, 20_000))
    *said, peak_kb = subprocess.check_output([sys.executable, "-c", PEAK, bomb], text=True).splitlines()
    assert said == [f"{bomb} is too large to decode. Scale it down."]
    assert int(peak_kb) < 500_000


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("thin.png", png(40_000, 8), "is 40000 x 8, over the limit"),
        ("large.avi", avi(png(4000, 4000)), "is 4000 x 4000, over the limit of 10,000,000"),
        ("broken.avi", avi(*[SMALL] * 9, png(0, 0), SMALL), "is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_leave_the_memory_limit_as_it_was(save, name, content, cause):
    before = resource.getrlimit(resource.RLIMIT_DATA)
    with pytest.raises(BadInputError, match=cause):
        list(read_frames(save(name, content)))
    assert resource.getrlimit(resource.RLIMIT_DATA) == before


def test_a_long_video_is_refused_before_any_frame_is_measured(save, monkeypatch):
    monkeypatch.setattr(decoder, "MAX_FRAMES", 3)
    assert [time for time, _ in read_frames(save("three.avi", avi(*[SMALL] * 3)))] == [0, 0.04, 0.08]
    monkeypatch.delattr(decoder.Decoder, "frames")
    with pytest.raises(BadInputError, match="over 3 frames"):
        read_video(save("four.avi", avi(*[SMALL] * 4)))


@pytest.mark.parametrize(
    ("name", "content"), [("\udcff.png", SMALL), ("\udcff%d.avi", avi(SMALL))], ids=["png", "avi"]
)
def test_a_name_need_not_be_utf_8(save, name, content):
    assert [image.shape for _, image in read_frames(save(name, content))] == [(16, 16, 3)]


def test_a_playlist_is_not_followed(save):
    with save("other.avi", avi(SMALL)).open() as other:
        playlist = save("playlist.mp4", b"ffconcat version 1.0\nfile %d\n" % other.fileno())
        with pytest.raises(BadInputError, match="no video or picture"):
            list(read_frames(playlist))
