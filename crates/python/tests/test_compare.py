import deepen
import pandas as pd
import pytest
from support import ELEVEN_MOVES, manhattan


def test_rows_make_a_table_with_a_run_for_each_pair() -> None:
    boards = deepen.random_boards(5, size=3, depth=12, seed=1)
    heuristics = ["misplaced", "manhattan", manhattan, lambda _: 0]
    table = pd.DataFrame(deepen.compare(boards, engines=["ida", "bfs"], heuristics=heuristics))
    assert len(table) == 5 * (4 + 1)
    assert set(table["length"]) == {12}
    assert table["optimal"].all()
    nodes = table[table["engine"] == "ida"].groupby("heuristic")["generated"].sum()
    assert nodes["<lambda>"] > nodes["misplaced"] > nodes["manhattan"] == nodes["manhattan 3"]


def test_an_engine_of_ones_own_is_checked() -> None:
    engines = {"best": lambda _: "RRULDLURRDD", "detour": lambda _: "up down R2ULDLURRDD"}
    rows = deepen.compare([ELEVEN_MOVES], engines=engines)
    assert [(row["length"], row["optimal"]) for row in rows] == [(11, True), (13, False)]
    with pytest.raises(ValueError, match="do not solve"):
        deepen.compare([ELEVEN_MOVES], engines=lambda _: "R")


def test_a_heuristic_that_overestimates_loses_its_claim() -> None:
    graph = {"S": {"A": 1, "G": 5}, "A": {"G": 1}}
    heuristics = {"none": None, "wrong": {"S": 0, "A": 9, "G": 0}}
    rows = deepen.compare(["S"], successors=graph, goal="G", engines="astar", heuristics=heuristics)
    assert [(row["cost"], row["optimal"]) for row in rows] == [(2, True), (5, False)]
