"""Compare two clusterings of the same items at any scale."""

from . import _core, metrics
from ._accumulator import Accumulator
from ._compare import compare
from ._many import Matrix, Sweep, matrix, sweep
from ._outputs import Columns, Plot, Record
from ._pair import pair
from ._result import Pairing, Result, Side
from ._table import Table

__version__ = _core.version
__all__ = [
    "Accumulator",
    "Columns",
    "Matrix",
    "Pairing",
    "Plot",
    "Record",
    "Result",
    "Side",
    "Sweep",
    "Table",
    "compare",
    "matrix",
    "metrics",
    "pair",
    "sweep",
]
