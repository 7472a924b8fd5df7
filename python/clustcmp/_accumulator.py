"""Comparing two clusterings batch by batch."""

from collections.abc import Iterable
from typing import Any, Self

from . import _core
from ._labels import only_column, read_labels
from ._options import RULES, Names, score_options, typed_labels
from ._result import Result, result_of
from ._sources import check_lines_up, have_same_index, read_counts


class Accumulator:
    """Compares two clusterings that arrive in batches. It keeps the table, not the items, and can be pickled.

    The arguments of it and of its methods are those of `compare`.
    """

    def __init__(
        self,
        *,
        ignore_reference: Any = None,
        ignore_candidate: Any = None,
        singletons_reference: Any = None,
        singletons_candidate: Any = None,
        threads: int | None = None,
    ) -> None:
        rules = ignore_reference, singletons_reference, ignore_candidate, singletons_candidate
        self._rules = [sorted(typed_labels(labels)) for labels in rules]
        self._threads = threads
        self.reset()

    @classmethod
    def merge(cls, parts: Iterable["Accumulator"]) -> Self:
        """A new one with the batches of all parts, which must have the same rules."""
        total = cls()
        for place, part in enumerate(parts):
            if place == 0:
                total._rules, total._threads = part._rules, part._threads
            for keyword, own, first in zip(RULES, part._rules, total._rules, strict=True):
                if own != first:
                    raise ValueError(f"the parts differ in {keyword}, so they cannot be merged")
            total._counts.merge(part._counts)
        return total

    def update(self, reference: Any, candidate: Any, *, counts: Any = None) -> None:
        """Counts a batch: all of it or, after an error, none."""
        if not have_same_index(reference, candidate, counts):
            raise ValueError(
                "the pandas columns have different indexes; line them up by index with"
                " candidate.reindex(reference.index), or by position with candidate.to_numpy()"
            )
        rows, columns = read_labels(reference, "reference"), read_labels(candidate, "candidate")
        check_lines_up(rows.shape, columns.shape, "candidate")
        weights = None if counts is None else only_column(read_counts(counts))
        if weights is not None:
            check_lines_up(rows.shape, weights.shape, "counts")
        self._counts.add(rows, columns, weights, self._threads)

    def result(
        self,
        *,
        pairings: Names = None,
        indices: Names = None,
        bits: bool = False,
        objects: bool = False,
        iou: Any = None,
        background: Any = None,
    ) -> Result:
        """Compares all batches so far. More may follow."""
        scores = score_options(pairings, indices, bits, objects, iou, background)
        return result_of(self._counts.score(_core.Options(*self._rules), scores, self._threads))

    def reset(self) -> None:
        """Forgets all batches."""
        self._counts = _core.Accumulator()
