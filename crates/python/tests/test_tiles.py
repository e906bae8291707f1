import dataclasses
import inspect
import pickle
from datetime import timedelta
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import deepen
import numpy as np
import pandas as pd
import pytest
from deepen._tiles import SolveOptions
from support import ELEVEN_MOVES, HARD, command, command_json, manhattan, timeless

ROWS = [[4, 2, 3], [0, 5, 1], [7, 8, 6]]


@pytest.mark.parametrize(
    "board",
    [
        ROWS,
        ELEVEN_MOVES,
        "423051786",
        "4,2,3\r\n0,5,1\r\n7,8,6\r\n",
        (4, 2, 3, 0, 5, 1, 7, 8, 6),
        [[4, 2, 3], [None, 5, 1], [7, 8, 6]],
        [["4", "2", "3"], [" ", "5", "1"], ["7", "8", "6"]],
        ["4 2 3", "0 5 1", "7 8 6"],
        np.array(ROWS, dtype=np.uint8),
        np.array(ROWS, dtype=float),
        np.array(ROWS).ravel(),
        np.array(ROWS).T.copy().T,
        list(np.array(ROWS)),
        [np.float32(tile) for row in ROWS for tile in row],
        pd.DataFrame(ROWS),
        deepen.Board(ROWS),
    ],
)
def test_every_form_of_a_board_is_the_same_board(board: Any) -> None:
    result = deepen.solve(board)
    assert (result.board, result.length, result.optimal) == (ELEVEN_MOVES, 11, True)


@pytest.mark.parametrize(
    ("board", "error", "message"),
    [
        ([[1, 2, 3], [4, 0]], ValueError, "row 2 has 2 cells"),
        ([[1, 2], [2, 0]], ValueError, "board: .*2"),
        ([1, 2, 3, 4, 5, 6, 7, 8, 0, 5], ValueError, "no square.*size="),
        ([[1, 2.5], [3, 0]], ValueError, "2.5 is not a whole number"),
        (np.array([[1, np.nan], [3, 0]]), ValueError, "nan is not a whole number"),
        (np.zeros((2, 3, 3), dtype=int), ValueError, "solve_many"),
        ([[1, 2], 3, 0], ValueError, "both rows and single cells"),
        ([], ValueError, "board: "),
        ({0, 1, 2, 3}, TypeError, "not set"),
        (None, TypeError, "not NoneType"),
    ],
)
def test_a_wrong_board_is_refused(board: Any, error: type[Exception], message: str) -> None:
    with pytest.raises(error, match=message):
        deepen.solve(board)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"goal": "spirall"}, "goal: .*blank-last"),
        ({"goal": [[1, 2], [3, 0]]}, "2x2"),
        ({"engine": "a"}, "engine='a'.*astar"),
        ({"engine": "dls"}, "max_depth"),
        ({"timeout": -1}, "timeout=-1"),
        ({"size": (3, 2)}, "3x3.*not 3x2"),
        ({"fast": True, "count": True}, "fast"),
        ({"trace": "tree.png"}, "'svg'"),
        ({"heuristic": manhattan, "metric": "mtm"}, "heuristic function"),
    ],
)
def test_wrong_options_are_named(options: dict[str, Any], message: str) -> None:
    with pytest.raises(ValueError, match=message):
        deepen.solve(ROWS, **options)


@pytest.mark.parametrize(
    ("board", "options", "flags"),
    [
        (ELEVEN_MOVES, {}, []),
        ("8 6 7/2 5 4/3 0 1", {"all": True}, ["--all"]),
        ("2 1 3/4 5 6/7 8 0", {}, []),
        ("1 2 3/0 4 5", {"metric": "mtm"}, ["--metric", "mtm"]),
        (ELEVEN_MOVES, {"weights": {1: 2.5}}, ["--weights", "1=2.5"]),
        (ELEVEN_MOVES, {"weights": range(1, 9)}, ["--weights", "t"]),
        ("R A T/E 0 Y", {"goal": [["A", "T", "?"], ["?"] * 3]}, ["--goal", "A T ?/? ? ?"]),
        ("1 2 3/0 4 5", {"max_depth": 1}, ["--max-depth", "1"]),
    ],
)
def test_attributes_are_the_commands_json(
    board: str, options: dict[str, Any], flags: list[str]
) -> None:
    result, expected = deepen.solve(board, **options), command_json("solve", board, *flags)
    assert timeless(result.to_dict()) == expected
    assert vars(result).keys() - {"_metric"} <= {it.name for it in dataclasses.fields(result)}


def test_lengths_agree_with_breadth_first_search() -> None:
    goal = deepen.Board("1 2 3/4 5 0")
    distances, queue = {goal: 0}, [goal]
    for board in queue:
        for neighbour in board.neighbours():
            if neighbour not in distances:
                distances[neighbour] = distances[board] + 1
                queue.append(neighbour)
    results = deepen.solve_many(distances)
    assert len(results) == 360
    assert [result.length for result in results] == list(distances.values())
    assert all(result.boards()[-1] == goal for result in results)


def test_an_unsolvable_board_is_a_false_result() -> None:
    result = deepen.solve([[2, 1], [3, 0]])
    assert not result
    assert (result.status, result.length) == ("unsolvable", None)
    assert not deepen.Board([[2, 1], [3, 0]]).is_solvable()
    assert deepen.solve([[1, 2], [3, 0]])
    with pytest.raises(ValueError, match="unsolvable"):
        result.boards()


@pytest.mark.parametrize(
    ("limit", "name"),
    [({"max_nodes": 1e4}, "max-nodes"), ({"timeout": timedelta(milliseconds=30)}, "timeout")],
)
def test_a_limit_gives_a_solution_that_is_not_called_optimal(limit: Any, name: str) -> None:
    result = deepen.solve(HARD, heuristic="manhattan", **limit)
    assert (result.status, result.limit, result.optimal) == ("stopped", name, False)
    assert result.boards()[-1] == (*range(1, 16), 0)


def test_batches_come_from_arrays_generators_and_files(tmp_path: Path) -> None:
    boards = deepen.random_boards(30, size="3x3", seed=1)
    lengths = [deepen.solve(board).length for board in boards]
    file = tmp_path / "boards.txt"
    file.write_text("\n".join(map(str, boards)))
    array: Any = np.array(boards)
    for batch in (array, array.reshape(-1, 3, 3), pd.DataFrame(array), iter(boards), file):
        assert [result.length for result in deepen.solve_many(batch)] == lengths
    assert list(pd.DataFrame(deepen.solve_many(boards, threads=1))["length"]) == lengths
    assert deepen.solve_many([]) == []


def test_a_batch_names_what_is_wrong() -> None:
    with pytest.raises(ValueError, match=r"boards\[1\]"):
        deepen.solve_many([ROWS, [[1, 1], [2, 0]]])
    with pytest.raises(FileNotFoundError):
        deepen.solve_many("no such file.txt")
    with pytest.raises(TypeError, match="timout"):
        deepen.solve_many([ROWS], timout=1)  # type: ignore[call-arg]
    assert SolveOptions.__optional_keys__ | {"board"} == set(
        inspect.signature(deepen.solve).parameters
    )


@pytest.mark.parametrize("engine", ["ida", "astar"])
def test_a_heuristic_function_counts_the_nodes_of_its_built_in_twin(engine: str) -> None:
    board = "8 6 7/2 5 4/3 0 1"
    own = deepen.solve(board, engine=engine, heuristic=manhattan)
    built_in = deepen.solve(board, engine=engine, heuristic="manhattan")
    assert (own.length, own.optimal, own.generated) == (31, True, built_in.generated)


def test_an_overestimate_is_not_called_optimal() -> None:
    result = deepen.solve("8 6 7/2 5 4/3 0 1", engine="astar", heuristic=lambda t: 9 * manhattan(t))
    assert (result.status, result.optimal, result.lower_bound) == ("solved", False, 31)


def test_a_heuristics_exception_passes_through() -> None:
    with pytest.raises(IndexError):
        deepen.solve(ROWS, heuristic=lambda tiles: tiles[9])


def test_random_boards_are_those_of_the_command() -> None:
    printed = command("random", "--size", "4x3", "--seed", "7", "--count", "3").stdout
    assert list(map(str, deepen.random_boards(3, size=(4, 3), seed=7))) == printed.splitlines()
    boards = deepen.random_boards(4, size=3, depth=20)
    assert [result.length for result in deepen.solve_many(boards)] == [20] * 4
    with pytest.raises(ValueError, match="found 2 boards"):
        deepen.random_boards(3, size=3, depth=31)


def test_a_board_moves_within_its_edges_and_walls() -> None:
    board = deepen.Board("1 @ 3/4 0 A")
    assert [str(it) for it in board.neighbours()] == ["1 @ 3/0 4 A", "1 @ 3/4 A 0"]
    with pytest.raises(ValueError, match="1"):
        board.after("U")
    assert deepen.solve("1 2 3/4 0 6/7 5 8").tiles() == [5, 8]
    assert deepen.solve(deepen.Board([[1, 0, 2, 3]])).moves == "RR"


@pytest.mark.parametrize("metric", ["stm", "mtm"])
def test_a_pickled_result_draws_the_commands_picture(metric: Any, tmp_path: Path) -> None:
    result = deepen.solve("1 2 3/0 4 5", metric=metric, engine="ida", trace=True)
    copy = pickle.loads(pickle.dumps(result))
    command("solve", "1 2 3/0 4 5", "--metric", metric, "--svg", str(tmp_path / "it.svg"))
    assert copy == result
    assert copy._repr_svg_() == (tmp_path / "it.svg").read_text()
    assert ElementTree.fromstring(copy.trace._repr_svg_()).tag.endswith("svg")


def test_a_pickled_board_keeps_its_shape_and_draws_its_tiles() -> None:
    board = pickle.loads(pickle.dumps(deepen.Board("A B C/0 D E")))
    texts = ElementTree.fromstring(board._repr_svg_()).findall(".//{*}text")
    assert (board.width, "".join(text.text or "" for text in texts)) == (3, "ABCDE")
