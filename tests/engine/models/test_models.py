import hashlib
import http.server
import threading
from dataclasses import replace

import numpy as np
import onnx
import pytest
from click.testing import CliRunner

from gazekey.cli import main
from gazekey.common.errors import DamagedError, GazekeyError
from gazekey.models import catalogue
from gazekey.models.fetch import fetch
from gazekey.models.sessions import onnx_session

CONTENT = b"weights" * 1000


@pytest.fixture
def maker():
    """A model on a local server, whose reply the test can change."""
    reply = {"body": CONTENT}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(reply["body"])

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/m.dat"
        yield (
            catalogue.Model("m.dat", hashlib.sha256(CONTENT).hexdigest(), catalogue.SFACE_COPY, (url,)),
            reply,
        )
        server.shutdown()


@pytest.mark.parametrize(("body", "cause"), [(CONTENT[:30], "Cannot download"), (CONTENT[::-1], "checksum")])
def test_a_broken_download_leaves_nothing_and_a_repeat_mends_it(maker, tmp_path, body, cause):
    model, reply = maker
    reply["body"] = body
    with pytest.raises(GazekeyError, match=cause):
        fetch(tmp_path, models=[model])
    assert not list(tmp_path.iterdir())
    reply["body"] = CONTENT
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


def test_the_second_address_serves_when_the_first_fails(maker, tmp_path):
    model, _ = maker
    assert fetch(tmp_path, models=[replace(model, maker_urls=(tmp_path.as_uri(), *model.maker_urls))])


def test_the_rewritten_graph_gives_the_published_one_s_output(models, networks):
    published = onnx.load_from_string(catalogue.read_model(models, catalogue.SFACE))
    del published.graph.input[1:]
    chip = np.random.default_rng(0).integers(0, 256, (112, 112, 3), np.uint8)
    feed = {"data": chip.transpose(2, 0, 1)[None].astype(np.float32)}
    (expected,) = onnx_session(published.SerializeToString()).run(None, feed)
    assert networks.embed(chip) == pytest.approx(expected[0], abs=1e-4)
