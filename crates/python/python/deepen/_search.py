"""Searches over your own states."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict, TypeVar

from . import _native
from ._arguments import Memory, Time, TraceFormat
from ._results import SearchResult

if TYPE_CHECKING:
    from typing_extensions import Unpack

S = TypeVar("S", bound=Hashable)
Successors: TypeAlias = Callable[[S], Iterable[Any]] | Mapping[S, Iterable[Any]]
Goal: TypeAlias = Callable[[S], object] | set[S] | S
Heuristic: TypeAlias = Callable[[S], float] | Mapping[S, float]


def search(
    start: S,
    successors: Successors[S],
    goal: Goal[S],
    *,
    engine: str = "astar",
    heuristic: Heuristic[S] | None = None,
    weight: float | None = None,
    costs: bool | None = None,
    all: bool = False,
    count: bool = False,
    trace: TraceFormat = False,
    trace_nodes: int | None = None,
    max_cost: float | None = None,
    max_depth: int | None = None,
    max_nodes: float | None = None,
    timeout: Time | None = None,
    memory: Memory | None = None,
) -> SearchResult[S]:
    """Find a path from `start` to a goal. States are any hashable values.

    >>> roads = {"A": {"B": 3, "C": 1}, "C": {"B": 1}}
    >>> result = search("A", roads, "B", engine="ida")
    >>> result.path, result.cost
    (['A', 'C', 'B'], 2)

    The functions are called on the calling thread, and an exception in one ends the search and is
    raised from here. A goal that cannot be reached and a limit are no errors: see `status`.

    Args:
        start: The first state.
        successors: A function that returns or yields the states that follow a state, each at a
            cost of 1; or (state, cost) pairs; or a dict from states to costs. In place of the
            function, a dict of such values or a networkx graph will do.
        goal: A state, a set of states, or a function that tells whether a state is a goal.
        engine: "astar", "ida" and "ida-cached" find the cheapest path. "bfs", "iddfs" and
            "iddfs-cached" find the one of fewest moves. "dfs" and "dls" find some path.
        heuristic: A function or a dict that gives a lower bound on the cost from a state to a
            goal, for "astar" and the two "ida". If it overestimates, the path may not be cheapest.
        weight: Multiply the heuristic of "astar" by this. The path then costs at most this many
            times the optimum, and is often found far sooner.
        costs: Whether successors come as (state, cost) pairs. By default the first of them
            decides, by its form beside that of `start`.
        all: List every optimal path, in the result's `all`.
        count: Count them, in the result's `solutions`.
        trace: Record the search tree in the result's `trace`: True or "svg", "log" or "dot".
        trace_nodes: The most nodes to record: by default 1,000, or 100,000 for a log.
        max_cost: Look for no dearer path, with an engine that adds up costs.
        max_depth: Look for no longer path, with an engine that counts moves.
        max_nodes: Stop after this many nodes.
        timeout: Stop after this many seconds.
        memory: Stop when the states take about this much, in bytes or as "2GiB". The default is
            half of what is free.

    Raises:
        TypeError: If a state cannot be hashed, or a cost or an estimate is no number.
        ValueError: If a cost is negative or NaN, or the arguments do not go together.
    """
    return _run(locals())


class Options(TypedDict, total=False):
    """The keyword arguments of `search` that every engine takes."""

    costs: bool | None
    all: bool
    count: bool
    trace: TraceFormat
    trace_nodes: int | None
    max_cost: float | None
    max_depth: int | None
    max_nodes: float | None
    timeout: Time | None
    memory: Memory | None


def astar(
    start: S,
    successors: Successors[S],
    goal: Goal[S],
    *,
    heuristic: Heuristic[S] | None = None,
    weight: float | None = None,
    **options: Unpack[Options],
) -> SearchResult[S]:
    """A*: the cheapest path, expanding the fewest states but keeping them all. See `search`.

    >>> astar(0, lambda n: [(n + 1, 2), (n + 5, 7)], 11, heuristic=lambda n: abs(11 - n)).cost
    16
    """
    return search(start, successors, goal, heuristic=heuristic, weight=weight, **options)


def dijkstra(
    start: S, successors: Successors[S], goal: Goal[S], **options: Unpack[Options]
) -> SearchResult[S]:
    """Dijkstra's algorithm, or uniform-cost search: A* without a heuristic. See `search`."""
    return search(start, successors, goal, **options)


def ida(
    start: S,
    successors: Successors[S],
    goal: Goal[S],
    *,
    heuristic: Heuristic[S] | None = None,
    cache: bool = True,
    **options: Unpack[Options],
) -> SearchResult[S]:
    """IDA*: the cheapest path, by depth-first passes under a rising bound. See `search`.

    It keeps its path and a `cache` of bounded size. Without the cache it avoids only cycles, as in
    the textbooks, and takes exponential time where many paths meet, as on a grid.
    """
    engine = "ida-cached" if cache else "ida"
    return search(start, successors, goal, engine=engine, heuristic=heuristic, **options)


def iddfs(
    start: S,
    successors: Successors[S],
    goal: Goal[S],
    *,
    cache: bool = True,
    **options: Unpack[Options],
) -> SearchResult[S]:
    """Iterative-deepening depth-first search: the path of fewest moves. See `search` and `ida`."""
    return search(start, successors, goal, engine="iddfs-cached" if cache else "iddfs", **options)


def dls(
    start: S, successors: Successors[S], goal: Goal[S], **options: Unpack[Options]
) -> SearchResult[S]:
    """Depth-limited search: the first path of at most `max_depth` moves. See `search`."""
    return search(start, successors, goal, engine="dls", **options)


def bfs(
    start: S, successors: Successors[S], goal: Goal[S], **options: Unpack[Options]
) -> SearchResult[S]:
    """Breadth-first search: the path of fewest moves, keeping every state. See `search`."""
    return search(start, successors, goal, engine="bfs", **options)


def dfs(
    start: S, successors: Successors[S], goal: Goal[S], **options: Unpack[Options]
) -> SearchResult[S]:
    """Depth-first search that expands no state twice: some path, often long. See `search`."""
    return search(start, successors, goal, engine="dfs", **options)


def _run(arguments: dict[str, Any]) -> SearchResult[Any]:
    successors, goal, heuristic = arguments["successors"], arguments["goal"], arguments["heuristic"]
    if not callable(successors):
        arguments["successors"] = _lookup(successors, arguments["start"])
    if isinstance(goal, set):
        arguments["goal"] = goal.__contains__
    if heuristic is not None and not callable(heuristic):
        if isinstance(heuristic, str) or not hasattr(heuristic, "__getitem__"):
            raise TypeError(f"heuristic must be a function or a dict, not {heuristic!r}")
        arguments["heuristic"] = heuristic.__getitem__
    # This name keeps the states alive in a traceback, so that Ctrl-C need not wait to free them.
    native = _native.Search()
    return SearchResult._from_fields(native.run(arguments))


def _lookup(graph: Any, start: object) -> Callable[[Any], Any]:
    """The successors in a dict, or in a graph of networkx."""
    if hasattr(graph, "is_multigraph"):
        if graph.is_multigraph():
            raise TypeError("successors: a multigraph needs a function that yields its edges")
        # The public view of these dicts is written in Python, and would take most of the time.
        graph = graph._adj
    if not isinstance(graph, Mapping):
        raise TypeError(f"successors must be a function or a dict, not {type(graph).__name__}")
    if start not in graph:
        raise KeyError(f"the start {start!r} is not in the graph")
    get = graph.get
    return lambda state: get(state, ())
