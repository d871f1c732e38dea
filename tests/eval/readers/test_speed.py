"""Times the reading of a generated hour of both eyes. Run with `pytest -m slow -s`."""

import subprocess
import sys

import numpy as np
import pytest

from gazekey.recordings.recording import Recording
from gazekey.recordings.write import write_recording

MEASURE = """
import pathlib, re, sys, time
began = time.process_time()
from gazekey_eval.readers.read import read_recording
samples = len(read_recording(pathlib.Path(sys.argv[1])).time)
peak_kb = re.search(r"VmHWM:\\s*(\\d+)", pathlib.Path("/proc/self/status").read_text())[1]
print(samples, time.process_time() - began, int(peak_kb) / 1000)
"""


def write_plain(path, rate):
    random, count = np.random.default_rng(0), 3600 * rate
    gaze, pupil = random.uniform(-15, 15, (count, 2, 2)), random.uniform(2, 8, (count, 2))
    write_recording(path, Recording(np.arange(count) / rate, gaze, pupil, pupil_in_mm=True))


def write_asc(path, rate):
    values = np.random.default_rng(0).uniform(100, 900, (10 * rate, 6))
    rows = ["".join(f"\t{value:7.1f}" for value in row) + "\t.....\n" for row in values]
    rows[::150] = ["\t   .\t   .\t    0.0" * 2 + "\t.....\nSFIX L   1\n"] * len(rows[::150])
    with path.open("w") as file:
        file.write("MSG\t1 GAZE_COORDS 0.00 0.00 1023.00 767.00\n")
        for start in range(1_000_000, 4_600_000, 10_000):
            file.write(f"START\t{start}\tLEFT\tRIGHT\nSAMPLES\tGAZE\tLEFT\tRIGHT\tRATE\t{rate}.00\n")
            file.writelines(f"{start + index * 1000 // rate}{row}" for index, row in enumerate(rows))
            file.write(f"END\t{start + 10_000}\tRES\t35.00\t35.00\n")


@pytest.mark.slow
@pytest.mark.parametrize("rate", [1000, 2000])
@pytest.mark.parametrize(
    ("name", "write"), [("a.csv", write_plain), ("a.csv.gz", write_plain), ("a.asc", write_asc)]
)
def test_an_hour(tmp_path, name, write, rate):
    write(tmp_path / name, rate)
    output = subprocess.check_output([sys.executable, "-c", MEASURE, tmp_path / name])
    (tmp_path / name).unlink()
    samples, seconds, megabytes = map(float, output.split())
    print(f"{name} at {rate} Hz: {seconds:.1f} s, {megabytes:.0f} MB")
    assert samples == 3600 * rate
    assert megabytes < 1000
