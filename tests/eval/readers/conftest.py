import gzip

import pytest


@pytest.fixture
def save(tmp_path):
    """Writes text or bytes to a file, gzipped if its name says so."""

    def write(content, name="recording.csv"):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write
