"""Comparisons of engines and heuristics."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeAlias

from . import _native
from ._arguments import File, list_or_file
from ._board import Board
from ._results import Result, SearchResult
from ._search import Successors, search
from ._tiles import solve, solve_many

Choices: TypeAlias = str | Callable[[Any], Any] | Iterable[Any] | Mapping[str, Any]

_BLIND_ENGINES = {"iddfs", "iddfs-cached", "dls", "bfs", "dfs"}
_COLUMNS = ("status", "length", "cost", "optimal", "generated", "expanded", "seconds", "limit")


def compare(
    starts: Iterable[Any] | File,
    *,
    engines: Choices = ("ida", "astar"),
    heuristics: Choices | None = None,
    successors: Successors[Any] | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Run each engine with each heuristic on each start, and give a row for each run.

    >>> def misplaced(tiles):
    ...     return sum(tile not in (0, home) for home, tile in enumerate(tiles, 1))
    >>> rows = compare(["4 2 3/0 5 1/7 8 6"], engines="ida", heuristics=["manhattan", misplaced])
    >>> [(row["heuristic"], row["length"]) for row in rows]
    [('manhattan', 11), ('misplaced', 11)]

    `pandas.DataFrame(rows)` makes a table of them. Its columns are `instance` (the start's place
    from 0), `start`, `engine`, `heuristic`, and the result's `status`, `length`, `cost`, `optimal`,
    `generated`, `expanded`, `seconds` and `limit`. A run is not `optimal` if another beat it.

    Args:
        starts: Sliding puzzles, as for `solve_many`. With `successors`, states of your own.
        engines: Names of engines. One that takes no heuristic runs once for each start. For
            sliding puzzles, an engine may also be a function of yours that takes a `Board` and
            returns the blank's moves, such as "RRD", or None; they are checked. A dict gives
            each engine a name.
        heuristics: Names of heuristics, or functions, or a dict that names them. The default is
            "manhattan" for sliding puzzles, and "none" for other states.
        successors: As for `search`, to compare on a problem of your own.
        options: Other arguments of `solve` or `search`, such as `goal` and `timeout`.

    Raises:
        ValueError: If an engine of yours returns moves that do not reach the goal.
    """
    if successors is None:
        run = partial(_on_boards, list_or_file(starts), options)
    else:
        run = partial(_on_states, list(starts), successors, options)  # type: ignore[arg-type]
    default = "manhattan" if successors is None else "none"
    named_heuristics = _named(default if heuristics is None else heuristics)
    rows = []
    for engine_name, engine in _named(engines):
        is_blind = callable(engine) or str(engine).lower() in _BLIND_ENGINES
        for heuristic_name, heuristic in [("none", "none")] if is_blind else named_heuristics:
            for instance, (start, result) in enumerate(run(engine, heuristic)):
                row = {"instance": instance, "start": start}
                row |= {"engine": engine_name, "heuristic": heuristic_name}
                rows.append(row | {name: getattr(result, name) for name in _COLUMNS})
    _withdraw_false_claims(rows)
    return sorted(rows, key=lambda row: row["instance"])


def _named(choices: Choices) -> list[tuple[str, Any]]:
    if isinstance(choices, Mapping):
        return list(choices.items())
    named: dict[str, Any] = {}
    for choice in [choices] if isinstance(choices, str) or callable(choices) else choices:
        name = getattr(choice, "__name__", None) or str(choice)
        named[f"{name} {len(named) + 1}" if name in named else name] = choice
    return list(named.items())


def _on_states(
    starts: list[Any], successors: Any, options: dict[str, Any], engine: Any, heuristic: Any
) -> list[tuple[Any, Result | SearchResult[Any]]]:
    options = options | {"engine": engine, "heuristic": None if heuristic == "none" else heuristic}
    return [(start, search(start, successors, **options)) for start in starts]


def _on_boards(
    boards: Any, options: dict[str, Any], engine: Any, heuristic: Any
) -> list[tuple[Any, Result | SearchResult[Any]]]:
    if not callable(engine):
        results = solve_many(boards, engine=engine, heuristic=heuristic, **options)
        return [(result.board, result) for result in results]
    references = solve_many(boards, **options)
    return [(it.board, _run_own_engine(engine, it, options)) for it in references]


def _run_own_engine(
    engine: Callable[[Board], Any], reference: Result, options: dict[str, Any]
) -> Result:
    """Time `engine`, and judge its moves by the built-in solver's `reference` result."""
    if options.get("metric", "stm") != "stm" or options.get("weights") is not None:
        raise ValueError("an engine of your own is compared in single moves, without weights")
    board, began = Board(reference.board), time.perf_counter()
    moves = engine(board)
    seconds = time.perf_counter() - began
    fields: dict[str, Any] = {"seconds": seconds, "generated": None, "expanded": None}
    if moves is None:
        fields["status"] = "unsolvable" if reference.status == "unsolvable" else "stopped"
        return Result._from_fields(fields)
    moves = moves if isinstance(moves, str) else " ".join(moves)
    if solve(board.after(moves), goal=reference.goal, max_depth=0).length != 0:
        raise ValueError(f"the moves {moves!r} of {engine!r} do not solve {board}")
    length = len(_native.tiles_slid(board, moves))
    fields |= {"status": "solved", "length": length, "optimal": length == reference.lower_bound}
    return Result._from_fields(fields)


def _withdraw_false_claims(rows: list[dict[str, Any]]) -> None:
    """A heuristic that overestimates makes a search call a path optimal that another run beats."""
    costed = [row for row in rows if row["cost"] is not None]
    least: dict[int, float] = {}
    for row in costed:
        least[row["instance"]] = min(row["cost"], least.get(row["instance"], row["cost"]))
    for row in costed:
        cost, best = row["cost"], least[row["instance"]]
        # Sums of floats differ a little with the order of their terms.
        is_beaten = cost > (best if isinstance(cost, int) else best * (1 + 1e-12))
        if is_beaten and row["heuristic"] != "none":
            row["optimal"] = False
