"""Campaign files."""

from unittest.mock import patch

from gazekey_attacks.planning.campaign_file import CAMPAIGNS, read_campaign

WITH_RECORDINGS = b"""people = 1
strangers = 1
recordings = { manifest = "manifest.csv", enroll = "1", probe = "2", screen_mm = [527, 296], missing = [-1] }
attack = [{ kind = "impostor", level = "signal", goal = "session", trials = 1 }]
"""


def seeds():
    """The built-in files, and each of their attacks alone, which is far quicker to read."""
    files = [path.read_bytes() for path in sorted(CAMPAIGNS.glob("*.toml"))]
    lines = [line for file in files for line in file.splitlines() if line.startswith(b"  { kind")]
    gate = b'gate = [{ name = "a", species = ["*"], max_rate = 0.5 }]'
    alone = [
        b"strangers = 1000\nattack = [%s]\n%s" % (line, gate * (b"session" not in line)) for line in lines
    ]
    return [*files, *alone, WITH_RECORDINGS]


def check(data, folder):
    if not (folder / "manifest.csv").exists():
        rows = [f"{person},{visit},,{visit}\n" for person in "ab" for visit in "12"]
        (folder / "manifest.csv").write_text("".join(["person,visit,task,file\n", *rows]))
        for visit in "12":
            (folder / visit).touch()
    (folder / "campaign.toml").write_bytes(data)
    with patch("pkgutil.resolve_name", side_effect=ImportError):  # or a kind would import any module
        campaign = read_campaign(folder / "campaign.toml")
    assert len({case.digest for case in campaign.cases}) == len(campaign.cases)
    assert all(any(map(gate.covers, campaign.cases)) for gate in campaign.gates)


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
