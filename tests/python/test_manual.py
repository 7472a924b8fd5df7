import doctest

from program import ROOT


def test_the_examples_in_the_manual_hold():
    outcome = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False)
    assert outcome.attempted > 0 and outcome.failed == 0
