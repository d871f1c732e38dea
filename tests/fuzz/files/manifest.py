"""Manifests."""

from gazekey_eval.readers.manifest import read_manifest, require_files, select


def seeds():
    from eval.readers.test_manifest import SAVED_AS

    return [text.encode() for text in SAVED_AS]


def check(data, folder):
    (folder / "manifest.csv").write_bytes(data)
    entries = read_manifest(folder / "manifest.csv")
    for entry in entries:
        assert entry.person
        assert entry in select(entries, f"{entry.visit}:{entry.task}")
    require_files(entries)


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
