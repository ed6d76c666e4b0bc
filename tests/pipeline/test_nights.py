import sys

import pytest

if sys.platform == "win32":
    pytest.skip("it forks runs, and kills them with a signal", allow_module_level=True)

from support import oxigraph_server
from support.nights import Nights


@pytest.fixture(scope="module")
def store():
    with oxigraph_server() as address:
        yield address


@pytest.mark.parametrize("seed", range(3))
def test_any_nights_end_as_a_fresh_run_does_and_a_pushed_copy_follows_them(tmp_path, store, seed):
    with Nights(tmp_path, seed, store) as nights:
        for number in range(6):
            nights.night(kill=number == 4)
        nights.compare_with_a_fresh_run()
