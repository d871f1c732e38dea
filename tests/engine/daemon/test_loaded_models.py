import shutil
import weakref

import psutil
import pytest

from gazekey.common.errors import DamagedError
from gazekey.daemon import loaded_models
from gazekey.daemon.loaded_models import LoadedModels
from gazekey.models import catalogue
from support.outside import call, eventually


def test_the_models_leave_memory_once_nobody_uses_them(models, monkeypatch):
    monkeypatch.setattr(loaded_models, "KEPT_SECONDS", 0.05)
    loaded = LoadedModels(models)
    in_use = loaded.networks()
    loaded._unload()
    assert loaded.networks() is in_use
    left = weakref.ref(in_use)
    del in_use
    eventually(lambda: left() is None, 10)


def test_a_model_that_is_damaged_after_the_start_is_refused_at_its_next_use(models, tmp_path):
    for path in models.iterdir():
        (tmp_path / path.name).symlink_to(path)
    loaded = LoadedModels(tmp_path)
    (tmp_path / catalogue.IRIS.name).unlink()
    shutil.copy(models / catalogue.MESH.name, tmp_path / catalogue.IRIS.name)
    with pytest.raises(DamagedError, match="fails its checksum"):
        loaded.networks()
    assert "models fetch" in loaded.problem()


def test_the_idle_engine_holds_at_most_150_mb(box):
    assert call(box, "Status", "alice")["status"] == "ok"
    assert psutil.Process(box.engine.pid).memory_info().rss < 150e6
