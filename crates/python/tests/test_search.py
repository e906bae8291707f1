import itertools
import math
import pickle
import random
import weakref
from collections.abc import Iterator
from fractions import Fraction
from types import MappingProxyType
from typing import Any

import deepen
import networkx as nx
import numpy as np
import pytest

CHEAPEST = ["astar", "ida", "ida-cached"]
SHORTEST = ["bfs", "iddfs", "iddfs-cached"]
ENGINES = [*CHEAPEST, *SHORTEST, "dfs"]
Cell = tuple[int, int]


def count_up(n: int) -> list[int]:
    return [n + 1]


def east_and_north(cell: Cell) -> list[Cell]:
    x, y = cell
    return [(x, y) for x, y in [(x + 1, y), (x, y + 1)] if max(x, y) < 4]


@pytest.mark.parametrize("seed", range(40))
def test_engines_agree_with_networkx(seed: int) -> None:
    generator = random.Random(seed)
    graph = nx.gnm_random_graph(12, 26, seed=seed, directed=True)
    for *_, attributes in graph.edges(data=True):
        attributes["weight"] = generator.random() if seed % 2 else generator.randrange(6)
    if not nx.has_path(graph, 0, 11):
        assert {deepen.search(0, graph, 11, engine=it).status for it in ENGINES} == {"unsolvable"}
        return
    left = nx.shortest_path_length(graph, target=11, weight="weight")
    # This is admissible but not consistent, and marks dead ends.
    estimates = {node: left.get(node, math.inf) * generator.uniform(0.1, 1) for node in graph}
    for engine in ENGINES:
        result = deepen.search(0, graph, 11, engine=engine, heuristic=estimates)
        assert result.cost == pytest.approx(nx.path_weight(graph, result.path, "weight"))
        assert engine not in CHEAPEST or result.cost == pytest.approx(left[0])
        assert engine not in SHORTEST or result.length == nx.shortest_path_length(graph, 0, 11)


@pytest.mark.parametrize(
    ("successors", "cost"),
    [
        (east_and_north, 4),
        (lambda cell: iter(east_and_north(cell)), 4),
        (lambda cell: set(east_and_north(cell)), 4),
        (lambda cell: ((to, 2) for to in east_and_north(cell)), 8),
        (lambda cell: [[to, 0.5] for to in east_and_north(cell)], 2.0),
        (lambda cell: [(to, np.int32(2)) for to in east_and_north(cell)], 8),
        (lambda cell: [(to, Fraction(1, 4)) for to in east_and_north(cell)], 1.0),
        (lambda cell: dict.fromkeys(east_and_north(cell), 3), 12),
        (lambda cell: MappingProxyType(dict.fromkeys(east_and_north(cell), 3)), 12),
    ],
)
def test_successors_take_many_forms(successors: Any, cost: float) -> None:
    result = deepen.astar((0, 0), successors, (2, 2))
    assert (result.length, result.cost, type(result.cost)) == (4, cost, type(cost))


@pytest.mark.parametrize(
    ("start", "end"),
    [((0, 0), (1, 1)), (((0, 0), 3), ((1, 0), 2)), ((), (1,)), ((3,), (3, 0)), ("a", "b"), (0, 1)],
)
def test_the_start_tells_a_state_from_a_pair(start: Any, end: Any) -> None:
    assert deepen.astar(start, {start: [end]}, end).cost == 1
    assert deepen.astar(start, {start: [(end, 7)]}, end).cost == 7


def test_costs_can_be_stated_where_states_differ_in_form() -> None:
    graph: dict[object, list[Cell]] = {"start": [(0, 1)]}
    start: object = "start"
    assert deepen.astar(start, graph, (0, 1), costs=False).cost == 1


@pytest.mark.parametrize("engine", ["astar", "ida", "bfs"])
def test_large_integer_costs_are_exact(engine: str) -> None:
    big = 10**30
    graph = {"S": {"A": big + 2, "B": big + 1}, "A": {"G": big}, "B": {"G": big}}
    result = deepen.search("S", graph, "G", engine=engine)
    assert result.cost == 2 * big + (2 if engine == "bfs" else 1)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("found", "error", "message"),
    [
        ([("b", -1)], ValueError, "from 'a' to 'b' costs -1"),
        ([("b", math.nan)], ValueError, "costs nan"),
        ([("b", 2**130)], OverflowError, "2\\*\\*128"),
        ({"b": "far"}, TypeError, "costs 'far'"),
        ([(["b"], 1)], TypeError, r"state \['b'\] cannot be hashed"),
        ([("b", "go", 1)], TypeError, "neither a state"),
        ([("c", 1), "b"], TypeError, r"not a \(state, cost\) pair"),
        (None, TypeError, "gives None for 'a'"),
    ],
)
def test_wrong_successors_are_named(
    engine: str, found: Any, error: type[Exception], message: str
) -> None:
    with pytest.raises(error, match=message):
        deepen.search("a", lambda _: found, lambda it: it == "b", engine=engine)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"heuristic": lambda _: math.nan}, ValueError, "heuristic gives nan for 0"),
        ({"heuristic": lambda _: None}, TypeError, "heuristic gives None"),
        ({"heuristic": "manhattan"}, TypeError, "function or a dict"),
        ({"engine": "dls"}, ValueError, "needs max_depth"),
        ({"max_depth": 3}, ValueError, "takes max_cost"),
        ({"weight": 0.5}, ValueError, "weight=0.5"),
    ],
)
def test_wrong_options_are_named(options: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        deepen.search(0, count_up, 5, **options)


@pytest.mark.parametrize("engine", CHEAPEST)
@pytest.mark.parametrize("failing", ["successors", "goal", "heuristic"])
def test_a_callbacks_exception_passes_through(engine: str, failing: str) -> None:
    error, calls = StopIteration("mine"), []
    functions: Any = {"successors": count_up, "goal": lambda _: False, "heuristic": lambda _: 0}
    works = functions[failing]

    def fail(n: int) -> Any:
        calls.append(n)
        if n == 3:
            raise error
        return works(n)

    with pytest.raises(StopIteration) as caught:
        deepen.search(0, engine=engine, **(functions | {failing: fail}))
    assert caught.value is error
    assert (calls.count(3), calls[-1]) == (1, 3)


def test_an_exception_in_a_comparison_passes_through() -> None:
    class Incomparable:
        def __hash__(self) -> int:
            return 0

        def __eq__(self, other: object) -> bool:
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        deepen.bfs(Incomparable(), lambda _: [Incomparable()], lambda _: False)
    assert deepen.bfs(0, count_up, 3)


def test_states_are_freed() -> None:
    alive: weakref.WeakSet[frozenset[int]] = weakref.WeakSet()

    def grow(state: frozenset[int]) -> Iterator[frozenset[int]]:
        alive.add(state)
        return (state | {n} for n in range(8))

    for engine in ["astar", "ida-cached"]:
        assert not deepen.search(frozenset([0]), grow, lambda _: False, engine=engine)
        assert not alive


@pytest.mark.parametrize(
    ("limit", "name"),
    [
        ({"max_nodes": 100}, "max-nodes"),
        ({"timeout": 0.02}, "timeout"),
        ({"memory": "1MiB"}, "memory"),
        ({"max_cost": 9}, "max-cost"),
        ({"max_depth": 9, "engine": "dls"}, "max-depth"),
    ],
)
def test_a_limit_stops_an_endless_search(limit: Any, name: str) -> None:
    result = deepen.search(0, count_up, -1, **limit)
    assert (bool(result), result.status, result.limit) == (False, "stopped", name)


def test_all_and_count_give_every_optimal_path() -> None:
    listed = deepen.ida((0, 0), east_and_north, (3, 3), all=True).all or []
    assert len(set(map(tuple, listed))) == math.comb(6, 3)
    assert deepen.astar((0, 0), east_and_north, (3, 3), count=True).solutions == math.comb(6, 3)


def test_a_weight_gives_an_honest_bound() -> None:
    steps = {n: [(n + 1, 2), (n + 7, 15)] for n in range(70)}
    result = deepen.astar(0, steps, 70, heuristic=lambda n: 2 * max(70 - n, 0), weight=1.5)
    assert (result.cost, result.lower_bound, result.optimal) == (150, 140, False)


def test_the_named_searches_take_a_set_of_goals_and_can_nest() -> None:
    for search in (deepen.dijkstra, deepen.ida, deepen.iddfs, deepen.bfs, deepen.dfs):
        assert search(0, count_up, {7, 3}).path == [0, 1, 2, 3]
    assert deepen.dls(0, count_up, 3, max_depth=3).length == 3
    nested = deepen.astar(0, count_up, 4, heuristic=lambda n: deepen.bfs(n, count_up, 4).cost or 0)
    assert (nested.cost, nested.expanded) == (4, 4)
    with pytest.raises(KeyError, match="start 'x'"):
        deepen.bfs("x", {"a": "b"}, "b")


def test_a_trace_pickles_and_keeps_labels_as_text() -> None:
    graph = dict(itertools.pairwise(["<", "&", ">"]))
    logged = pickle.loads(pickle.dumps(deepen.iddfs("<", graph, ">", trace="log")))
    assert "pass 3, bound 2" in logged.trace
    assert logged.trace._repr_svg_() is None
    assert "&lt;" in (deepen.astar("<", graph, ">", trace=True).trace or "")
