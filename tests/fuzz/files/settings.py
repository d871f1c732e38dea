"""The engine's settings. No file may loosen a limit."""

from gazekey.common.settings import LEVELS, Settings, read_settings


def seeds():
    return [
        b'security = "strict"\r\nmax_failures = 3\r\npassword_hours = 24\r\n',
        b'bus = "unix:path=/run/bus"\nstate = "/var/lib/a"\nmodels = "/var/lib/b"\nsensor_uid = 0\n',
        b'camera = ["/dev/video0", "/run/camera"]\ntracker = "/run/tracker"\nusers = { alice = 1000 }\n',
    ]


def check(data, folder):
    (path := folder / "engine.toml").write_bytes(data)
    path.chmod(0o600)
    settings = read_settings(path)
    assert settings.security in LEVELS
    assert 1 <= settings.max_failures <= Settings.max_failures
    assert 1 <= settings.password_hours <= Settings.password_hours
    assert all(each.is_absolute() for each in (settings.state, settings.models, *settings.camera))


if __name__ == "__main__":
    from harness import run

    run(check, seeds)
