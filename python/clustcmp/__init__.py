"""Compare two clusterings of the same items at any scale."""

from . import _core, metrics
from ._compare import Accumulator, compare
from ._pair import pair
from ._result import Pairing, Result, Side
from ._table import Table

__version__ = _core.version
__all__ = ["Accumulator", "Pairing", "Result", "Side", "Table", "compare", "metrics", "pair"]
