"""The types of the arguments that several functions take."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, Literal, Protocol, TypeAlias


class Array(Protocol):
    """An array of numpy, or a table of pandas."""

    def __array__(self) -> Any: ...


Cells: TypeAlias = str | Sequence[Any] | Array
"""A board or a position: text, a list of rows, a flat list, or an array."""
File: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = str | int | tuple[int, int]
Time: TypeAlias = float | str | timedelta
Memory: TypeAlias = int | str
TraceFormat: TypeAlias = bool | Literal["svg", "log", "dot"]


def list_or_file(items: Iterable[Cells] | File) -> list[Cells] | str:
    """The items of a batch, or the path of the file that holds them."""
    if isinstance(items, str | os.PathLike):
        os.stat(items)  # raises FileNotFoundError
        return os.path.join(os.curdir, items) if items == "-" else os.fspath(items)
    # A table of pandas would otherwise give the names of its columns.
    array: Any = items.to_numpy() if hasattr(items, "to_numpy") else items
    return list(array.tolist() if hasattr(array, "tolist") else array)
