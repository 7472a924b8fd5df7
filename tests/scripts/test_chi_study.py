import runpy

import numpy as np
import pandas as pd
import pytest
from program import PROGRAM, ROOT
from threadpoolctl import threadpool_limits

script = runpy.run_path(ROOT / "scripts/chi_study.py")


def test_quade_agrees_with_r_on_a_table_with_ties():
    errors = [[0, 1, 1, 9], [4, 0, 4, 4], [0, 0, 0, 0], [1, 16, 9, 100], [0, 1, 4, 9], [25, 4, 4, 81], [1, 1, 0, 4]]
    quade = script["quade_test"](np.array(errors, float))
    # From R's quade.test.
    assert (quade.statistic, quade.p) == pytest.approx((4.7606918083155758, 0.0129418148060847), rel=1e-12)
    assert quade.degrees_of_freedom == (3, 18)


def test_holm_gives_the_papers_z_and_p_from_its_ranks():
    z, p, adjusted = script["holm"](np.array([2.152, 1.807, 3.464, 2.576]), 18)
    assert z == pytest.approx([0.574, np.nan, 2.760, 1.280], abs=1e-3, nan_ok=True)
    assert p[2:] == pytest.approx([0.0058, 0.2003], abs=1e-4)
    assert adjusted == pytest.approx(p * [1, 1, 3, 2], nan_ok=True)


def test_classes_that_lie_far_apart_are_found(tmp_path, capsys):
    classes = np.repeat([0, 1, 2], 12)
    points = np.random.default_rng(1).normal(size=(36, 2)) + 100 * classes[:, None] ** 2
    pd.DataFrame({"kind": classes, "x": points[:, 0], "y": points[:, 1]}).to_csv(tmp_path / "blobs.csv")
    assert script["read_data"](f"{tmp_path}/blobs.csv:kind")[0] == pytest.approx(points)
    with threadpool_limits(1):
        script["study"]([f"{tmp_path}/blobs.csv:kind"], 1, str(PROGRAM))
    report = capsys.readouterr().out
    # chi_index is at its best for a pure merge too, so it picks 2.
    assert "| Right picks | 100% | 100% | 100% | 100% | 0% | 100% |" in report
    assert "| Mean squared error | 0.0 | 0.0 | 0.0 | 0.0 | 1.0 | 0.0 |" in report
    assert "3 combinations: undefined" in report
