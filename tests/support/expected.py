"""What a comparison of two lists of labels must give, by scikit-learn."""

import pytest
from sklearn import metrics


def assert_scores(result, reference, candidate, ignored=0):
    assert (result["items"], result["ignored_items"]) == (len(reference), ignored)
    assert result["reference"]["clusters"] == len(set(reference))
    assert result["candidate"]["clusters"] == len(set(candidate))
    assert result["cells"] == len(set(zip(reference, candidate, strict=True)))
    assert result["indices"]["adjusted_rand"] == pytest.approx(metrics.adjusted_rand_score(reference, candidate))
