"""Permutation puzzles, such as Rubik's cube."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from math import isqrt
from pathlib import Path
from typing import Any, Literal

from . import _native
from ._arguments import Cells, File, Memory, Time, list_or_file
from ._results import Result

# Each face's column and row in the usual net, and its colour, in the order of the facelets.
_FACES = {
    "U": (1, 0, "#f5f5f5"),
    "R": (2, 1, "#d7263d"),
    "F": (1, 1, "#1fa34a"),
    "D": (1, 2, "#ffd500"),
    "L": (0, 1, "#ff8419"),
    "B": (3, 1, "#1f63d6"),
}


class PuzzleResult(Result):
    """The `Result` for a permutation puzzle. In a notebook, a cube's is drawn with its moves.

    `moves` has the names of the moves with spaces between, such as "R U2 F'".
    """

    _is_cube = False

    def _repr_svg_(self) -> str | None:
        if not self._is_cube or self.moves is None:
            return None
        side = isqrt(len(self.board) // 6)
        cell, face = 72 // side, 76
        shapes = []
        for index, letter in enumerate(self.board):
            column, row, _ = list(_FACES.values())[index // side**2]
            x, y = column * face + index % side * cell, row * face + index // side % side * cell
            shapes.append(
                f'<rect x="{x + 10}" y="{y + 10}" width="{cell - 2}" height="{cell - 2}" rx="3" '
                f'fill="{_FACES[letter][2]}"/>'
            )
        moves = self.moves.split()
        lines = [" ".join(moves[start : start + 10]) for start in range(0, len(moves), 10)]
        lines.append(f"length {self.length}, {'optimal' if self.optimal else 'not proved optimal'}")
        for number, line in enumerate(lines):
            shapes.append(f'<text x="159" y="{260 + 22 * number}" fill="#e8ebf2">{line}</text>')
        height = 252 + 22 * len(lines)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="318" height="{height}" role="img" '
            'font-family="system-ui, sans-serif" font-size="15" text-anchor="middle">'
            f'<rect width="318" height="{height}" rx="14" fill="#262b38"/>{"".join(shapes)}</svg>'
        )


class Puzzle:
    """A permutation puzzle. Keep one for all its positions, as it holds their tables.

    >>> cube = Puzzle("3x3x3")
    >>> cube.solve("R U R' F2 D").moves
    "D' F2 R U' R'"
    >>> Puzzle({"left": "(1,2,3,4)", "right": "(4,5,6,7)"}).solve([2, 1, 3, 4, 5, 6, 7]).optimal
    True

    Args:
        definition: "2x2x2", "3x3x3", "pyraminx", "skewb", "pancake:N", "topspin:N,K" or
            "loopover:WxH"; a .tws file, KPuzzle JSON or plain generators, as a path or as text;
            or a dict from the name of each move to its cycles, or to the list that it makes of
            0, 1, 2, ...
        metric: What counts as one move: any power of a move ("htm"), or only a move and its
            inverse ("qtm").
        moves: Solve with these moves alone, such as ["R", "U"] or "R,U".
        goal: Solve to this position, in place of the definition's goal.
        any_orientation: Count the puzzle as solved however its rotations have turned it.
        memory: The cap on its tables, in bytes or as "2GiB". The default is half of what is free.

    Raises:
        ValueError: If the definition cannot be read.
    """

    def __init__(
        self,
        definition: File | Mapping[str, str | Sequence[int]],
        *,
        metric: Literal["htm", "qtm"] = "htm",
        moves: str | Iterable[str] | None = None,
        goal: Cells | None = None,
        any_orientation: bool = False,
        memory: Memory | None = None,
    ) -> None:
        if isinstance(moves, str):
            moves = moves.replace(",", " ").split()
        self._definition = _text(definition)
        self._options: dict[str, Any] = {
            "metric": metric,
            "moves": None if moves is None else list(moves),
            "goal": goal,
            "any_orientation": any_orientation,
            "memory": memory,
        }
        self._native = _native.Puzzle(self._definition, self._options)

    @property
    def goal(self) -> str:
        """The solved position, as text."""
        return self._native.goal

    @property
    def moves(self) -> list[str]:
        """The moves that solutions are made of."""
        return self._native.moves()

    def after(self, position: Cells, moves: str) -> str:
        """The position that `moves` make of `position`, as text."""
        return self._native.apply(position, moves)

    def solve(
        self,
        position: Cells,
        *,
        fast: bool = False,
        within: float | str | None = None,
        all: bool = False,
        count: bool = False,
        slack: int = 0,
        max_depth: int | None = None,
        max_nodes: float | None = None,
        timeout: Time | None = None,
        threads: int | None = None,
    ) -> PuzzleResult:
        """Solve a position in the fewest moves. For a well-mixed 3x3x3, ask for `fast`.

        Args:
            position: The moves of a scramble, a list of pieces, or a cube's facelet letters.
            slack: With `all` or `count`, also take solutions of up to this many moves more.

        The other arguments are those of `deepen.solve`.

        Raises:
            ValueError: If it is no position of this puzzle.
        """
        return self._solve(locals())[0]

    def solve_many(
        self,
        positions: Iterable[Cells] | File,
        *,
        fast: bool = False,
        within: float | str | None = None,
        all: bool = False,
        count: bool = False,
        slack: int = 0,
        max_depth: int | None = None,
        max_nodes: float | None = None,
        timeout: Time | None = None,
        threads: int | None = None,
    ) -> list[PuzzleResult]:
        """Solve many positions, or those in a file, on all cores. Limits apply to each."""
        positions = list_or_file(positions)
        return self._solve(locals())

    def census(
        self,
        *,
        max_depth: int | None = None,
        timeout: Time | None = None,
        threads: int | None = None,
    ) -> list[int]:
        """The number of positions at each distance from the goal, up to `max_depth`.

        >>> Puzzle("pancake:4").census()
        [1, 3, 6, 11, 3]

        Raises:
            TimeoutError: If the time runs out first.
            MemoryError: If the positions do not fit the puzzle's `memory`.
        """
        return self._native.census(locals())

    def _solve(self, arguments: dict[str, Any]) -> list[PuzzleResult]:
        results = list(map(PuzzleResult._from_fields, self._native.solve(arguments)))
        for result in results if self._native.is_cube else ():
            result._is_cube = True
        return results

    def __repr__(self) -> str:
        return f"<Puzzle {self._native.name!r}>"

    def __reduce__(self) -> tuple[Any, tuple[str]]:
        return partial(type(self), **self._options), (self._definition,)


def _text(definition: File | Mapping[str, str | Sequence[int]]) -> str:
    """A built-in name, or the text of a definition."""
    if isinstance(definition, Mapping):
        return "".join(
            f"{name} = {move if isinstance(move, str) else [int(slot) for slot in move]}\n"
            for name, move in definition.items()
        )
    if isinstance(definition, os.PathLike) or os.path.isfile(definition):
        return Path(definition).read_text(encoding="utf-8-sig") + "\n"
    return definition
