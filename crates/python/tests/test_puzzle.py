import pickle
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import deepen
import numpy as np
import pytest
from support import command_json, timeless


@pytest.mark.parametrize(
    ("name", "position", "options", "flags"),
    [
        ("3x3x3", "R U R' F2 D", {}, []),
        ("3x3x3", "U D", {"all": True}, ["--all"]),
        ("pancake:6", "6 5 4 3 2 1", {}, []),
        ("topspin:7,4", "2 1 3 4 5 6 7", {"max_depth": 0}, ["--max-depth", "0"]),
    ],
)
def test_attributes_are_the_commands_json(
    name: str, position: str, options: dict[str, Any], flags: list[str]
) -> None:
    result = deepen.Puzzle(name).solve(position, **options)
    assert timeless(result.to_dict()) == command_json("puzzle", name, position, *flags)


def test_pancakes_agree_with_a_search_in_python() -> None:
    def flips(stack: tuple[int, ...]) -> list[tuple[int, ...]]:
        return [stack[:count][::-1] + stack[count:] for count in range(2, 7)]

    generator = np.random.default_rng(1)
    stacks = np.array([generator.permutation(6) + 1 for _ in range(20)])
    puzzle = deepen.Puzzle("pancake:6")
    for stack, result in zip(stacks.tolist(), puzzle.solve_many(stacks), strict=True):
        assert result.length == deepen.bfs(tuple(stack), flips, (1, 2, 3, 4, 5, 6)).length
        assert puzzle.after(stack, result.moves or "") == puzzle.goal


def test_a_definition_is_text_a_file_or_a_dict(tmp_path: Path) -> None:
    text = "swap = (1,2)\nturn = (1,2,3,4)"
    (tmp_path / "puzzle.txt").write_text(text)
    moves: dict[str, Any] = {"swap": [1, 0, 2, 3], "turn": "(1,2,3,4)"}
    for definition in (text, tmp_path / "puzzle.txt", str(tmp_path / "puzzle.txt"), moves):
        assert sum(deepen.Puzzle(definition).census()) == 24


def test_moves_metric_and_goal_change_the_puzzle() -> None:
    cube = pickle.loads(pickle.dumps(deepen.Puzzle("3x3x3", moves="R,U", metric="qtm")))
    assert sorted(cube.moves) == ["R", "R'", "U", "U'"]
    assert cube.solve(["R2", "U"]).length == 3
    assert cube.solve("F").status == "unsolvable"
    assert deepen.Puzzle("3x3x3", goal="R U").solve(cube.goal).moves == "R U"


def test_a_cubes_result_pickles_and_draws_its_net() -> None:
    result = pickle.loads(pickle.dumps(deepen.Puzzle("2x2x2").solve("R U")))
    assert len(ElementTree.fromstring(result._repr_svg_()).findall("{*}rect")) == 1 + 24


def test_mistakes_are_named() -> None:
    with pytest.raises(ValueError, match="pyraminx"):
        deepen.Puzzle("rubik")
    cube = deepen.Puzzle("2x2x2")
    with pytest.raises(ValueError, match=r"positions\[1\].*Q"):
        cube.solve_many(["R", "R Q"])
    with pytest.raises(ValueError, match="only one of"):
        cube.solve("R", fast=True, all=True)
