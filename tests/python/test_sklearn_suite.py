"""scikit-learn's own tests of its supervised scores, from its installed package, run against ours."""

import importlib
from unittest import mock

import sklearn.metrics.cluster

from clustcmp import metrics

OURS = {name: getattr(metrics, name) for name in metrics.__all__}
# These test only scikit-learn's private helpers and its unsupervised scores.
NOT_ABOUT_OURS = ("generalized_average", "entropy", "check_clustering_error", "array_api")


def suite(name):
    """The module's tests, for which `from sklearn.metrics.cluster import ...` gave our functions."""
    with mock.patch.multiple(sklearn.metrics.cluster, **OURS):
        members = vars(importlib.import_module(f"sklearn.metrics.cluster.tests.{name}"))
    assert members["adjusted_rand_score"] is metrics.adjusted_rand_score
    return {
        name: test
        for name, test in members.items()
        if name.startswith("test_") and not any(word in name for word in NOT_ABOUT_OURS)
    }


globals().update(suite("test_supervised") | suite("test_common"))
