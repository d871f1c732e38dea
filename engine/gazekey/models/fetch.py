"""Fills the models folder. A file appears under its name only once it is whole and checked."""

import hashlib
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from tqdm import tqdm

from gazekey.common.errors import BadInputError, DamagedError, GazekeyError
from gazekey.common.files import write_atomically
from gazekey.models import catalogue
from gazekey.models.catalogue import MAX_MODEL_BYTES, Model
from gazekey.models.download import Downloads


def fetch(
    folder: Path,
    *,
    source: Path | None = None,
    allow_copy: bool = False,
    models: Sequence[Model] = catalogue.ENGINE_MODELS,
) -> list[str]:
    """Get whatever `folder` lacks, from `source` or else the makers. Returns the names written."""
    folder.mkdir(parents=True, exist_ok=True)
    missing = [model for model in models if not _intact(partial(catalogue.read_model, folder, model))]
    quiet = None if missing and not source else True  # None shows it on a terminal only
    with (
        tempfile.TemporaryDirectory(prefix="gazekey-") as scratch,
        tqdm(desc="Downloading models", unit="B", unit_scale=True, disable=quiet) as bar,
    ):
        downloads = Downloads(Path(scratch), bar, allow_copy=allow_copy)
        for model in missing:
            content = _copy(model, source) if source else downloads.get(model)
            if hashlib.sha256(content).hexdigest() != model.sha256:
                error = BadInputError if source else GazekeyError
                raise error(f"{model.name} from {source or 'the network'} fails its checksum.")
            write_atomically(folder / model.name, content, 0o644)
    if catalogue.SFACE in models and not _intact(partial(catalogue.read_embedder, folder)):
        _convert_embedder(folder)
    return [model.name for model in missing]


def _intact(read: Callable[[], bytes]) -> bool:
    try:
        read()
    except DamagedError:
        return False
    return True


def _convert_embedder(folder: Path) -> None:
    from gazekey.models.sface import speed_up  # onnx is slow to import

    network = speed_up(catalogue.read_model(folder, catalogue.SFACE))
    write_atomically(folder / catalogue.EMBEDDER_FILE, network, 0o644)
    write_atomically(folder / catalogue.EMBEDDER_CHECKSUM_FILE, hashlib.sha256(network).digest(), 0o644)


def _copy(model: Model, source: Path) -> bytes:
    if not (source / model.name).is_file():
        raise BadInputError(f"{source} has no {model.name}.")
    with (source / model.name).open("rb") as file:
        return file.read(MAX_MODEL_BYTES)
