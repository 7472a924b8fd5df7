"""Slow, plain values of changes, objects and estimates. `cells` maps (reference, candidate) to a positive count."""

from collections import defaultdict
from fractions import Fraction

import numpy as np
from oracle import margins
from scipy.optimize import linear_sum_assignment


def changes(cells):
    """Each side's `change`, by label."""
    a, b = margins(cells)
    rows, columns = defaultdict(list), defaultdict(list)
    for (i, j), count in cells.items():
        rows[i].append(count == b[j])
        columns[j].append(count == a[i])

    def name(whole, one, several):
        if len(whole) == 1:
            return "same" if whole[0] else one
        return several if all(whole) else "mixed"

    return (
        {i: name(whole, "merged", "split") for i, whole in rows.items()},
        {j: name(whole, "split", "merged") for j, whole in columns.items()},
    )


def objects(cells, threshold, background=0):
    a, b = margins(cells)
    rows, columns = ({label: k for k, label in enumerate(set(side) - {background})} for side in (a, b))
    passing = np.zeros((len(rows), len(columns)))
    for (i, j), count in cells.items():
        iou = Fraction(count, a[i] + b[j] - count)
        if background not in (i, j) and iou >= Fraction(str(threshold)):
            passing[rows[i], columns[j]] = iou
    paired = passing[linear_sum_assignment((passing > 0) * (1 + len(rows)) + passing, maximize=True)]
    tp, total = int(np.count_nonzero(paired)), float(paired.sum())
    fp, fn = len(columns) - tp, len(rows) - tp
    shares = {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "f1": (2 * tp, 2 * tp + fp + fn),
        "accuracy": (tp, tp + fp + fn),
        "mean_iou": (total, tp),
        "panoptic_quality": (2 * total, 2 * tp + fp + fn),
    }
    return {
        "iou": threshold,
        "true_positives": tp,
        "false_positives": fp,
        "false_negatives": fn,
        **{name: top / bottom if bottom else 0.0 for name, (top, bottom) in shares.items()},
    }


def estimates(cells, candidate_sizes, by_size=False):
    """`cells` holds the sampled items, and `candidate_sizes` counts all items."""
    a, b = margins(cells)[0], candidate_sizes
    sums = defaultdict(lambda: np.zeros(5))
    for (i, j), n in cells.items():
        sums[i] += n * (n - 1), n * (b[j] - 1), n * n / b[j], n * n / a[i], n == a[i] == b[j]
    right, linked, precise, recalled, same = np.array(list(sums.values())).T
    size = np.array([a[i] for i in sums], float)
    terms = {
        "pair_precision": (right, linked),
        "pair_recall": (right, size * (size - 1)),
        "bcubed_precision": (precise, size),
        "bcubed_recall": (recalled, size),
        "cluster_recall": (same, np.ones_like(size)),
    }
    result = {}
    for name, pair in terms.items():
        y, x = (term / size if by_size else term for term in pair)
        value = y.sum() / x.sum()
        result[name] = {
            "value": float(value),
            "standard_error": float(np.sqrt(len(x) / (len(x) - 1) * ((y - value * x) ** 2).sum()) / x.sum()),
        }
    return result
