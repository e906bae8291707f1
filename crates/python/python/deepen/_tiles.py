"""Solving sliding puzzles."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate
from types import FunctionType
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, TypedDict

from . import _native
from ._arguments import Cells, File, Memory, Size, Time, TraceFormat, list_or_file
from ._board import Board
from ._results import Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

Heuristic: TypeAlias = str | Callable[[tuple[int, ...]], float]
Weights: TypeAlias = str | Sequence[float] | Mapping[Any, float]


class BoardResult(Result):
    """The `Result` for a sliding puzzle. In a notebook it plays its solution.

    Each letter of `moves` says where the blank goes: up, down, left or right.
    """

    _metric = "stm"

    def tiles(self) -> list[int | str]:
        """The tile to slide at each step, for someone who has the puzzle in hand."""
        return _native.tiles_slid(self.board, self._moves())

    def boards(self) -> list[Board]:
        """The start, and the board after each step of the solution."""
        return list(accumulate(self._moves(), Board.after, initial=Board(self.board)))

    def _repr_svg_(self) -> str | None:
        if self.moves is None:
            return None
        unit = ("slide" if self._metric == "mtm" else "move") + ("" if self.length == 1 else "s")
        cost = "" if self.cost is None else f" that cost {self.cost:g}"
        proof = "optimal" if self.optimal else "not proved optimal"
        caption = f"{self.length:,} {unit}{cost}, {proof}"
        return _native.picture(self.board, self.moves, self._metric, caption)


def solve(
    board: Cells,
    *,
    goal: Cells = "blank-last",
    size: Size | None = None,
    metric: Literal["stm", "mtm"] = "stm",
    weights: Weights | None = None,
    fast: bool = False,
    within: float | str | None = None,
    all: bool = False,
    count: bool = False,
    engine: str = "auto",
    heuristic: Heuristic = "auto",
    trace: TraceFormat = False,
    trace_nodes: int | None = None,
    max_depth: int | None = None,
    max_nodes: float | None = None,
    timeout: Time | None = None,
    memory: Memory | None = None,
    threads: int | None = None,
) -> BoardResult:
    """Solve a sliding puzzle in the fewest moves.

    >>> result = solve([[4, 2, 3], [0, 5, 1], [7, 8, 6]])
    >>> result.length, result.optimal, result.moves
    (11, True, 'RRULDLURRDD')
    >>> solve("2 1 3/4 5 6/7 8 0").status
    'unsolvable'

    An unsolvable board and a limit that is reached are no errors: see the result's `status`.

    Args:
        board: A list of rows, a flat list, an array, or text such as "1 2 3/4 0 6/7 5 8". The
            blank is 0 or None.
        goal: "blank-last", "blank-first", "snail", "first-row", "fringe", or a board, in which
            "?" is any tile.
        size: "4x3" or (4, 3), the width first. It is needed only for a flat list that is not
            square.
        metric: What counts as a move: each tile ("stm"), or each slide of several ("mtm").
        weights: What sliding each tile costs: a dict, a list from tile 1 on, or a formula in its
            number such as "1+1/(1+t)".
        fast: Give a short solution at once, without the proof that it is the shortest.
        within: Stop once a solution is proved to be within this share of the optimum, such as 0.1.
        all: List every optimal solution, in the result's `all`.
        count: Count them, in the result's `solutions`.
        engine: "auto" is the fastest. For comparison there are "ida", "ida-cached", "iddfs",
            "iddfs-cached", "dls", "astar", "bfs" and "dfs".
        heuristic: "auto", "none", "misplaced", "manhattan", "linear-conflict", "pdb", a partition
            such as "pdb:1,2,3,4/5,6,7,8", or a function of the flat tuple of tiles. A function's
            solution is called optimal only if the built-in solver confirms that.
        trace: Record the search tree in the result's `trace`: True or "svg", "log" or "dot".
        trace_nodes: The most nodes to record: by default 1,000, or 100,000 for a log.
        max_depth: Look for no longer solution.
        max_nodes: Stop after this many nodes.
        timeout: Stop after this many seconds. A board of over 25 cells gets 10 by default.
        memory: The cap on tables and searches together, in bytes or as "2GiB". The default is
            half of what is free.
        threads: How many threads to use, in place of all cores.

    Raises:
        ValueError: If the board is no board, or the arguments do not go together.
    """
    return _solve(locals())[0]


class SolveOptions(TypedDict, total=False):
    """The keyword arguments of `solve`."""

    goal: Cells
    size: Size | None
    metric: Literal["stm", "mtm"]
    weights: Weights | None
    fast: bool
    within: float | str | None
    all: bool
    count: bool
    engine: str
    heuristic: Heuristic
    trace: TraceFormat
    trace_nodes: int | None
    max_depth: int | None
    max_nodes: float | None
    timeout: Time | None
    memory: Memory | None
    threads: int | None


def solve_many(
    boards: Iterable[Cells] | File, **options: Unpack[SolveOptions]
) -> list[BoardResult]:
    """Solve many sliding puzzles on all cores, and give their results in order.

    >>> [result.length for result in solve_many(["123406758", "123456780"])]
    [2, 0]

    `pandas.DataFrame(results)` makes a table of them.

    Args:
        boards: Any iterable of boards, an array with a board in each row or plane, or the path
            of a file that `deepen solve` reads.
        options: The keyword arguments of `solve`. Limits apply to each board.

    Raises:
        ValueError: If one of the boards is no board. Nothing is solved then.
    """
    for name in options.keys() - SolveOptions.__optional_keys__:
        raise TypeError(f"solve_many() got an unexpected keyword argument {name!r}")
    return _solve({**options, "boards": list_or_file(boards)})


def _solve(arguments: dict[str, Any]) -> list[BoardResult]:
    weights, heuristic = arguments.get("weights"), arguments.get("heuristic")
    if callable(heuristic) and not isinstance(heuristic, FunctionType):
        # Other threads get their turn only while Python code runs, and this may be written in C.
        arguments["heuristic"] = lambda tiles: heuristic(tiles)
    if isinstance(weights, Mapping):
        arguments["weights"] = ",".join(f"{tile}={weight}" for tile, weight in weights.items())
    elif isinstance(weights, Iterable) and not isinstance(weights, str):
        arguments["weights"] = ",".join(map(str, weights))
    return list(map(BoardResult._from_fields, _native.solve(arguments)))
