import pytest

from tests.compiler.compare_engines import compare_engines


@pytest.mark.parametrize("seed", range(2))
def test_both_engines_give_the_same_results_and_the_same_halts(seed, tmp_path):
    endings = compare_engines(seed, tmp_path)
    assert 0 < endings[None] < endings.total(), "some runs should end well, and some halt"
