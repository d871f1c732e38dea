import click
import pytest
from click.testing import CliRunner

from gazekey.common.output import Commands


@pytest.mark.parametrize(
    ("module", "advice"),
    [("gazekey_sim.absent", "pip install '.[sim]'"), ("pyarrow.absent", "pip install .\n")],
)
def test_a_command_that_cannot_be_imported_is_listed_and_says_what_to_install(module, advice):
    group = click.group(cls=Commands, built_in={"far": f"{module}:far"}, entry_group="none")(lambda: None)
    assert "far  Not installed here." in CliRunner().invoke(group, ["--help"]).output
    result = CliRunner().invoke(group, ["far", "run", "--help"])
    assert (result.exit_code, advice in result.output) == (1, True)
