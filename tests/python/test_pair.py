import numpy as np
import oracle
import pytest
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from clustcmp import pair


def random_matrix(shape, filled, dtype):
    random = np.random.default_rng(shape)
    return (random.random(shape) * 20 * (random.random(shape) < filled)).astype(dtype)


@pytest.mark.parametrize(
    "shape, filled", [((1, 1), 1), ((7, 30), 1), ((30, 7), 1), ((30, 30), 0.1), ((500, 400), 0.03)]
)
@pytest.mark.parametrize("dtype", [bool, np.int32, np.float32, np.float64])
def test_dense_and_sparse_matrices(shape, filled, dtype):
    matrix = random_matrix(shape, filled, dtype)
    best = matrix[linear_sum_assignment(matrix, maximize=True)].sum(dtype=float)
    greedy = oracle.greedy_pairs({(i, j): float(matrix[i, j]) for i, j in np.argwhere(matrix).tolist()})
    for held in matrix, np.asfortranarray(matrix), sparse.coo_array(matrix), sparse.csr_matrix(matrix):
        rows, columns = pair(held)
        assert len(set(rows)) == len(set(columns)) == len(rows)
        assert matrix[rows, columns].all() and rows.dtype.type is np.int64
        assert matrix[rows, columns].sum(dtype=float) == pytest.approx(best, rel=1e-12)
        for method in "smbp", "mmm":
            assert list(zip(*pair(held, method), strict=True)) == sorted(greedy)


@pytest.mark.parametrize(
    "matrix, expected",
    [
        (np.zeros((0, 3)), []),
        (np.zeros((3, 0)), []),
        (sparse.csr_array((2, 2)), []),
        ([[0, -0.0], [0, 0]], []),
        ([[5, 4], [4, 0]], [(0, 1), (1, 0)]),
        (sparse.csr_matrix([[0, 1]]).todense(), [(0, 1)]),
        ([[2**60, 2**60 + 1], [2**60, 2**60]], [(0, 1), (1, 0)]),
        (np.array([[5, 4], [4, 0]]) * 3e307, [(0, 1), (1, 0)]),
        (np.array([[5, 4], [4, 0]]) * 5e-324, [(0, 1), (1, 0)]),
        (sparse.csr_array(([2, 3, 2, 0], [1, 0, 1, 0], [0, 3, 4])), [(0, 1)]),
    ],
)
def test_edge_cases(matrix, expected):
    assert list(zip(*pair(matrix), strict=True)) == expected


@pytest.mark.parametrize(
    "arguments, error, message",
    [
        ([[[1, -2]]], ValueError, "holds -2"),
        ([[[1, -0.5]]], ValueError, "holds -0.5"),
        ([[[1, np.nan]]], ValueError, "holds nan"),
        ([sparse.csr_array([[np.inf]])], ValueError, "holds inf"),
        ([[[2**62] * 3]], ValueError, r"more than 2\^63"),
        ([[1, 2]], ValueError, "two dimensions"),
        ([[["a"]]], TypeError, "real numbers"),
        ([[[1]], "best"], ValueError, "choose from smbp, mmm, optimal$"),
        ([[[1]], "centroid"], ValueError, "needs features"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        pair(*arguments)
