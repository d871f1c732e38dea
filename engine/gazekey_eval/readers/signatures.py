"""What a file's first bytes say that it is, whatever its name."""

import re
from pathlib import Path

from gazekey.common.inputs import require_regular

START_BYTES = 256
GZIP = b"\x1f\x8b"
AS_CSV = "Save the samples as CSV in UTF-8."
# Files that hold neither a table of text nor pictures, each with what to do about it.
UNREADABLE = {
    rb"SR_RESEARCH": "an EyeLink EDF file. Convert it with edf2asc.",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "a workbook or zip archive. Save it as CSV in UTF-8, or unpack it.",
    rb"BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "compressed, but not by gzip. Unpack it.",
    rb"\x89HDF": f"an HDF5 file. {AS_CSV}",
    rb"MATLAB \d": f"a MATLAB file. {AS_CSV}",
    rb"PAR1\x15": f"a Parquet file. {AS_CSV}",
    rb"\x93NUMPY": f"a NumPy file. {AS_CSV}",
    rb"\x80[\x02-\x05]": f"a Python pickle. {AS_CSV}",
    rb"\xff\xfe|\xfe\xff|\0?(?:[\t-~]\0){16}": "UTF-16, not UTF-8 text. Save it in UTF-8.",
    rb"version https://git-lfs": "a Git LFS pointer. Fetch the file with `git lfs pull`.",
    rb"(?:/|[./]*\.git/)annex/objects/": "a git-annex pointer. Fetch the file with `datalad get`.",
    rb"(?i:\s*<(?:!doctype html|html))": "a web page. Download the file that it shows.",
}
# Text may follow these at once. Every other kind of picture or video starts with many control bytes.
JPEG_NETPBM_OR_Y4M = re.compile(rb"\xff\xd8\xff|P[1-6]\s+(#.*\n\s*)*\d+\s+\d+\s|YUV4MPEG2 ")
CONTROL = re.compile(rb"[\0-\x08]")
MOST_CONTROLS_IN_TEXT = 2


def first_bytes(path: Path) -> bytes:
    require_regular(path)
    with path.open("rb") as file:
        return file.read(START_BYTES)


def why_unreadable(start: bytes) -> str | None:
    return next((f"this is {what}" for pattern, what in UNREADABLE.items() if re.match(pattern, start)), None)


def may_hold_pictures(start: bytes) -> bool:
    if start.startswith(GZIP) or why_unreadable(start):
        return False
    return len(CONTROL.findall(start)) > MOST_CONTROLS_IN_TEXT or bool(JPEG_NETPBM_OR_Y4M.match(start))
