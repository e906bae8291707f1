"""What searches return."""

from __future__ import annotations

import dataclasses
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

if TYPE_CHECKING:
    from typing_extensions import Self

S = TypeVar("S")


class Trace(str):
    """The first nodes of a search, each with its cost g, its estimate h, and f = g + h.

    It is the text of an SVG picture, a log or a Graphviz graph. A notebook draws the picture.
    """

    __slots__ = ()

    def __repr__(self) -> str:
        return "<the picture of a search>" if self._repr_svg_() else str(self)

    def _repr_svg_(self) -> str | None:
        return str(self) if self.startswith("<") else None


@dataclass(repr=False, kw_only=True)
class _Outcome:
    status: Literal["solved", "unsolvable", "stopped"]
    length: int | None = None
    cost: float | None = None
    optimal: bool = False
    lower_bound: float | None = None
    solutions: int | None = None
    generated: int = 0
    expanded: int = 0
    seconds: float = 0.0
    limit: str | None = None
    trace: Trace | None = None

    @classmethod
    def _from_fields(cls, fields: dict[str, Any]) -> Self:
        """Take over `fields` without `__init__`, which takes as long as a small search does."""
        if "trace" in fields:
            fields["trace"] = Trace(fields["trace"])
        result = object.__new__(cls)
        result.__dict__ = fields
        return result

    def __bool__(self) -> bool:
        """Whether there is a solution."""
        return self.length is not None

    def to_dict(self) -> dict[str, Any]:
        """The attributes that are not None. For a puzzle, they are the command's JSON object."""
        values = ((field.name, getattr(self, field.name)) for field in dataclasses.fields(self))
        return {name: value for name, value in values if value is not None}

    def _describe(self, *names: str) -> str:
        names = ("status", "limit", "length", "cost", "optimal", *names, "solutions", "generated")
        values = self.to_dict()
        shown = ", ".join(f"{name}={values[name]!r}" for name in names if name in values)
        return f"<{type(self).__name__} {shown}>"


@dataclass(repr=False, kw_only=True)
class Result(_Outcome):
    """The result for one puzzle. It is true if it has a solution.

    Its attributes are the fields of the command's `--json`, with None for one that is absent.

    Attributes:
        status: "solved", "unsolvable", or "stopped" by a limit.
        board: The start, as text.
        goal: The goal, as text.
        label: The name that a file gives the puzzle.
        moves: The best solution known. A stopped search usually has one too.
        length: The number of moves in it.
        cost: The sum of their weights, if the tiles have weights.
        optimal: Whether it is proved that no solution is better.
        lower_bound: It is proved that no solution is better than this.
        source: "fast", if the moves come from the search behind `fast=True`.
        out_of_reach: True if a proof would have taken far longer than the timeout, so that the
            time went to a short solution instead.
        solutions: The number of optimal solutions, with `count=True` or `all=True`.
        all: Those solutions, with `all=True`.
        generated: The nodes that the search made.
        expanded: The nodes whose children it made.
        seconds: Its time, without that of building or loading tables.
        limit: What stopped it: "timeout", "max-nodes", "memory" or "max-depth".
        hint: For an unsolvable puzzle, the reason, or a goal that it can reach.
        trace: The search tree, if `trace` asked for it.
    """

    board: str
    goal: str
    label: str | None = None
    moves: str | None = None
    source: str | None = None
    out_of_reach: bool | None = None
    all: list[str] | None = None
    hint: str | None = None

    def __repr__(self) -> str:
        return self._describe("moves", "hint")

    def _moves(self) -> str:
        if self.moves is None:
            raise ValueError(f"there is no solution to follow: the status is {self.status!r}")
        return self.moves


@dataclass(repr=False, kw_only=True)
class SearchResult(_Outcome, Generic[S]):
    """The result of a search over your own states. It is true if it has a solution.

    Attributes:
        status: "solved", "unsolvable", or "stopped" by a limit.
        path: The states from the start to a goal, with both ends, or None.
        length: The number of moves on it.
        cost: The sum of their costs: an int if all costs were, and otherwise a float.
        optimal: Whether no path is cheaper, given a heuristic that never overestimates. For the
            engines that count moves, whether none is shorter.
        lower_bound: No path is cheaper, or shorter, than this.
        solutions: The number of optimal paths, with `count=True` or `all=True`.
        all: Those paths, with `all=True`.
        generated: The successors that were listed, and the start.
        expanded: The states whose successors were listed.
        seconds: The time that it took.
        limit: What stopped it: "timeout", "max-nodes", "memory", "max-cost" or "max-depth".
        trace: The search tree, if `trace` asked for it.
    """

    path: list[S] | None = None
    all: list[list[S]] | None = None

    def __repr__(self) -> str:
        return self._describe("path")
