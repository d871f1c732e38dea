import pytest

from desktop.laptop import Laptop
from desktop.machine import OUT
from desktop.timings import Timings

TIMINGS = Timings()


@pytest.fixture(scope="session")
def laptop():
    OUT.mkdir(parents=True, exist_ok=True)
    with Laptop() as laptop:
        laptop.run_setup()
        yield laptop


@pytest.fixture
def timings():
    return TIMINGS


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Leaves a picture of the screen, and the engine's answers, when a test fails."""
    try:
        return (yield)
    except BaseException:
        laptop = item.funcargs["laptop"]
        laptop.screen.save(f"failed-{item.name}")
        print(*(each for each in laptop.signals.heard if each.name in ("Check", "Verify", "Reply")), sep="\n")
        raise


def pytest_terminal_summary(terminalreporter):
    if TIMINGS.rows:
        (OUT / "timings.md").write_text(TIMINGS.table())
        terminalreporter.write(f"\n{TIMINGS.table()}")
