import pytest

from gazekey.common.errors import BadInputError
from gazekey.common.settings import read_settings


@pytest.fixture
def read(tmp_path):
    def read(text, mode=0o644):
        path = tmp_path / "engine.toml"
        path.write_text(text)
        path.chmod(mode)
        return read_settings(path)

    return read


def test_defaults_are_the_documented_ones(read):
    settings = read("")
    assert settings.security == "standard"
    assert (settings.max_failures, settings.password_hours) == (5, 72)


def test_a_file_from_a_windows_editor_is_read(read):
    assert read('\ufeffsecurity = "strict"\r\nmax_failures = 3\r\n').max_failures == 3


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("camra = '/dev/video0'", "'camra'.*'camera'"),
        ("max_failures = 6", "max_failures must be a whole number from 1 to 5"),
        ("max_failures = true", "max_failures"),
        ("password_hours = 1000", "password_hours"),
        ("security = 'off'", "security"),
        ("camera = 'http://example.org'", "camera"),
        ("users.alice = 'x'", "users"),
        ("security = ", "not TOML"),
        ("a = " + "[" * 5000, "not TOML"),
        ("#" * 70000, "over"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_setting_is_named(read, text, named):
    with pytest.raises(BadInputError, match=named):
        read(text)


def test_a_file_that_others_can_write_is_refused(read):
    with pytest.raises(BadInputError, match="may write"):
        read("", 0o666)
