"""The fuzz targets without atheris: their seeds, with whole values swapped for those at the edges."""

import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fuzz.files import campaign, manifest, recording, report, scenario, settings
from fuzz.files.harness import TOKENS
from gazekey.common.errors import BadInputError

VALUE = re.compile(rb'"[^"\n]*"|-?\d+(?:\.\d+)?|true')
EDGES = [b"", b"9" * 400, *(token.encode() for token in TOKENS)]


@pytest.mark.parametrize("target", [campaign, recording, report, scenario, settings])
def test_every_seed_is_read(target, tmp_path):
    for seed in target.seeds():
        target.check(seed, tmp_path)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("target", [campaign, manifest, recording, report, scenario, settings])
@given(data=st.data())
def test_a_changed_seed_is_read_or_refused_in_words(target, tmp_path_factory, data):
    seed = data.draw(st.sampled_from(target.seeds()))
    value = data.draw(st.sampled_from(VALUE.findall(seed)))
    changed = seed.replace(value, data.draw(st.sampled_from(EDGES)), data.draw(st.sampled_from([1, -1])))
    with contextlib.suppress(BadInputError):
        target.check(changed, tmp_path_factory.mktemp("fuzz"))
