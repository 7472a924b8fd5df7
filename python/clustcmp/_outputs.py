"""Tables and pictures, as other libraries and notebooks take them."""

import html
import os
from pathlib import Path
from typing import Any, TypeAlias

FilePath: TypeAlias = str | os.PathLike[str]


class Record(dict[str, Any]):
    """An object of the program's JSON, whose keys are attributes too."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


class Columns(dict[str, Any]):
    """A table, which `pandas.DataFrame`, `polars.DataFrame` and `pyarrow.table` accept.

    A column is an array if it holds a number in every row, and else a list with None for an empty cell.
    """

    def to_pandas(self) -> Any:
        """Whole numbers stay exact beside empty cells."""
        import pandas as pd

        def exact(values: Any) -> Any:
            numbers = [value for value in values if type(value) is int] if isinstance(values, list) else []
            return pd.array(values, dtype="UInt64" if max(numbers) >= 2**63 else "Int64") if numbers else values

        return pd.DataFrame({name: exact(values) for name, values in self.items()})

    def _repr_html_(self) -> str:
        most_rows = 20

        def cell(value: Any) -> str:
            return (
                "" if value is None else f"{value:.6g}" if isinstance(value, float) else html.escape(encodable(value))
            )

        rows = zip(*(values[:most_rows] for values in self.values()), strict=True)
        head = "".join(f"<th>{cell(name)}</th>" for name in self)
        body = "".join("<tr>" + "".join(f"<td>{cell(value)}</td>" for value in row) + "</tr>" for row in rows)
        count = max(map(len, self.values()), default=0)
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table><p>{count:,} rows</p>'


class Plot(str):
    """The text of an SVG file, which a notebook draws."""

    def save(self, path: FilePath) -> None:
        if Path(path).suffix.lower() not in ("", ".svg"):
            raise ValueError(f"a plot cannot be written to '{path}': end its name in .svg")
        Path(path).write_text(self, encoding="utf-8")

    def saved(self, path: FilePath | None) -> "Plot":
        if path is not None:
            self.save(path)
        return self

    def _repr_svg_(self) -> str:
        return str(self)

    def __repr__(self) -> str:
        return f"<Plot of {len(self):,} characters of SVG>"


class Shown:
    """Shows in a notebook what `str` gives, which is what the program prints."""

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(str(self))}</pre>"


def encodable(value: object) -> str:
    """Labels that are not UTF-8 come with surrogates, which a page cannot hold."""
    return str(value).encode(errors="backslashreplace").decode()
