"""Times the package beside its peers: python benches/speed.py [PATH OF THE RUST-BUILT COMMAND]."""

import heapq
import itertools
import math
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import deepen
import networkx as nx

Cell = tuple[int, int]
Function = Callable[[Any], Any]
ROUNDS = 5


def best_times(*runs: Callable[[], object], calls: int = 1) -> list[float]:
    """The least seconds for a call of each of `runs`, which take turns."""
    best = [math.inf] * len(runs)
    for _, (place, run) in itertools.product(range(ROUNDS), enumerate(runs)):
        began = time.perf_counter()
        for _ in range(calls):
            run()
        best[place] = min(best[place], (time.perf_counter() - began) / calls)
    return best


def heapq_astar(start: Any, successors: Function, goal: Any, heuristic: Function) -> list[Any]:
    """A* as it is usually written, with a counter to break ties."""
    push, pop, order = heapq.heappush, heapq.heappop, itertools.count()
    heap, costs = [(heuristic(start), next(order), 0, start)], {start: 0}
    parents: dict[Any, Any] = {}
    while heap:
        _, _, cost, state = pop(heap)
        if state == goal:
            path = [state]
            while path[-1] != start:
                path.append(parents[path[-1]])
            return path[::-1]
        if cost > costs[state]:
            continue
        for child, step in successors(state):
            total = cost + step
            if total < costs.get(child, math.inf):
                costs[child], parents[child] = total, state
                push(heap, (total + heuristic(child), next(order), total, child))
    return []


def time_astar(
    name: str, start: Any, successors: Function, goal: Any, heuristic: Function, calls: int = 1
) -> None:
    """networkx is given its graph ready made."""
    graph, queue = nx.DiGraph(), [start]
    for state in queue:
        for child, cost in successors(state):
            if child not in graph:
                queue.append(child)
            graph.add_edge(state, child, weight=cost)

    def ours() -> Any:
        return deepen.astar(start, successors, goal, heuristic=heuristic).path

    def by_hand() -> Any:
        return heapq_astar(start, successors, goal, heuristic)

    def by_networkx() -> Any:
        return nx.astar_path(graph, start, goal, lambda state, _: heuristic(state))

    costs = [nx.path_weight(graph, run(), "weight") for run in (ours, by_hand, by_networkx)]
    assert math.isclose(min(costs), max(costs))
    own, hand, peer = best_times(ours, by_hand, by_networkx, calls=calls)
    print(f"{name:40} {own * 1e3:8.4f} ms  heapq {hand / own:.2f}x  networkx {peer / own:.2f}x")


def time_grids(side: int, greatest_cost: int) -> None:
    generator, end = random.Random(1), side - 1
    cells = itertools.product(range(side), range(side))
    costs = {
        cell: generator.randint(1, greatest_cost)
        for cell in cells
        if generator.random() > 0.25 or min(cell) > end - 4 or max(cell) < 4
    }

    def steps(cell: Cell) -> list[tuple[Cell, int]]:
        x, y = cell
        near = ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
        return [(to, costs[to]) for to in near if to in costs]

    def distance(cell: Cell) -> int:
        return abs(end - cell[0]) + abs(end - cell[1])

    name = f"{side}x{side} grid, costs to {greatest_cost}"
    time_astar(f"{name}, computed", (0, 0), steps, (end, end), distance)
    lists = {cell: steps(cell) for cell in costs}
    time_astar(f"{name}, listed", (0, 0), lambda cell: lists[cell], (end, end), distance)


def time_roads(count: int) -> None:
    generator = random.Random(1)
    graph = nx.convert_node_labels_to_integers(nx.triangular_lattice_graph(count, 2 * count))
    places = [graph.nodes[node]["pos"] for node in graph]
    roads = [
        [(to, math.dist(places[node], places[to]) * generator.uniform(1, 2)) for to in graph[node]]
        for node in graph
    ]
    goal = len(places) - 1

    def distance(node: int) -> float:
        return math.dist(places[node], places[goal])

    time_astar(f"{len(places):,} junctions, real costs", 0, lambda it: roads[it], goal, distance)


def time_eight_puzzle() -> None:
    near = [[j for j in range(9) if math.dist(divmod(i, 3), divmod(j, 3)) == 1] for i in range(9)]

    def slides(board: str) -> list[tuple[str, int]]:
        cells = near[board.index("0")]
        return [
            (board.replace(board[j], "x").replace("0", board[j]).replace("x", "0"), 1)
            for j in cells
        ]

    def misplaced(board: str) -> int:
        return sum(tile not in ("0", home) for tile, home in zip(board, "123456780", strict=True))

    time_astar("8-puzzle, misplaced tiles", "724506831", slides, "123456780", misplaced)


def time_small_calls() -> None:
    line = {n: [(to, 1) for to in (n - 1, n + 1) if 0 <= to < 10] for n in range(10)}
    time_astar("10 nodes", 0, lambda n: line[n], 9, lambda n: 9 - n, calls=1000)
    board, cube = [[4, 2, 3], [0, 5, 1], [7, 8, 6]], deepen.Puzzle("3x3x3")
    times = best_times(lambda: deepen.solve(board), lambda: cube.solve("R U F"), calls=200)
    print(f"an 8-puzzle {times[0] * 1e6:.0f} us, a cube of 3 moves {times[1] * 1e6:.0f} us")


def time_batch(command: str, count: int, side: int) -> None:
    boards = [list(board) for board in deepen.random_boards(count, size=side, seed=1)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "boards.txt")
        file.write_text("\n".join(" ".join(map(str, board)) for board in boards))
        own, peer = best_times(
            lambda: deepen.solve_many(boards),
            lambda: subprocess.check_output([command, "solve", "--json", file]),
        )
    print(f"{count:,} boards of {side}x{side}: {own:.3f} s, {own / peer:.2f} of the command's time")


def time_ctrl_c(name: str, endless: Callable[[], object]) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    delay, began = 1.0, time.perf_counter()
    threading.Timer(delay, signal.raise_signal, [signal.SIGINT]).start()
    try:
        endless()
    except KeyboardInterrupt:
        print(f"Ctrl-C in {name}: {(time.perf_counter() - began - delay) * 1e3:.0f} ms")


def main(command: str = "deepen") -> None:
    time_grids(200, 1)
    time_grids(200, 9)
    time_roads(150)
    time_eight_puzzle()
    time_small_calls()
    time_batch(command, 2000, 4)
    time_batch(command, 20_000, 3)
    hard = deepen.random_boards(2, size=5, seed=1)
    time_ctrl_c("a batch", lambda: deepen.solve_many(hard, heuristic="manhattan"))
    time_ctrl_c("A*", lambda: deepen.astar(1, lambda n: [2 * n, 2 * n + 1], 0))


if __name__ == "__main__":
    main(*sys.argv[1:])
