import bz2
import hashlib
import http.server
import threading

import numpy as np
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.errors import DamagedError, GazekeyError
from gazekey.models import catalogue
from gazekey.models.fetch import fetch

CONTENT = b"weights" * 1000
PACKED = bz2.compress(CONTENT)


@pytest.fixture
def maker():
    """A model on a local server, whose reply the test can change."""
    reply = {"body": PACKED}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(PACKED)))
            self.end_headers()
            self.wfile.write(reply["body"])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/m.bz2"
        yield catalogue.Model("m.dat", hashlib.sha256(CONTENT).hexdigest(), catalogue.DLIB_COPY, url), reply
        server.shutdown()


@pytest.mark.parametrize(
    ("body", "cause"), [(PACKED[:30], "Cannot download"), (bz2.compress(b"x"), "checksum")]
)
def test_a_broken_download_leaves_nothing_and_a_repeat_mends_it(maker, tmp_path, body, cause):
    model, reply = maker
    reply["body"] = body
    with pytest.raises(GazekeyError, match=cause):
        fetch(tmp_path, models=[model])
    assert not list(tmp_path.iterdir())
    reply["body"] = PACKED
    assert fetch(tmp_path, models=[model]) == ["m.dat"]
    assert (tmp_path / "m.dat").read_bytes() == CONTENT
    assert fetch(tmp_path, models=[model]) == []


def test_fetching_from_a_folder_replaces_a_damaged_file(models, tmp_path):
    (tmp_path / catalogue.MESH.name).write_bytes(b"junk")
    with pytest.raises(DamagedError, match="checksum"):
        catalogue.read_model(tmp_path, catalogue.MESH)
    result = CliRunner().invoke(main, ["models", "fetch", "--from", str(models), "--to", str(tmp_path)])
    assert result.exit_code == 0
    assert catalogue.read_model(tmp_path, catalogue.MESH) == catalogue.read_model(models, catalogue.MESH)
    assert catalogue.read_embedder(tmp_path) == catalogue.read_embedder(models)


def test_a_folder_without_the_models_is_bad_input(tmp_path):
    result = CliRunner().invoke(
        main, ["models", "fetch", "--from", str(tmp_path), "--to", str(tmp_path / "to")]
    )
    assert result.exit_code == 2
    assert catalogue.DETECTOR.name in result.output


def test_the_converted_resnet_equals_dlib(models, networks):
    import dlib

    chip = np.random.default_rng(0).integers(0, 256, (150, 150, 3), np.uint8)
    original = dlib.face_recognition_model_v1(str(models / catalogue.RESNET.name))
    assert networks.embed(chip) == pytest.approx(np.array(original.compute_face_descriptor(chip)), abs=1e-4)
