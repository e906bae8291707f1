"""Sliding-puzzle boards."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from . import _native
from ._arguments import Cells, Size, Time

if TYPE_CHECKING:
    from typing_extensions import Self


class Board(tuple[Any, ...]):
    """A sliding puzzle: a tuple of its tiles, row by row, with 0 for the blank.

    It is made from anything that `solve` takes, and draws itself in a notebook. Numbers are ints;
    letters and walls ("@") are strings.

    >>> board = Board("1 2 3/4 0 6/7 5 8")
    >>> board.index(0), board.width, board.rows[1]
    (4, 3, (4, 0, 6))
    >>> board.after("DR")
    Board('1 2 3/4 5 6/7 8 0')
    """

    width: int
    """The number of columns."""

    def __new__(cls, board: Cells, *, size: Size | None = None) -> Self:
        return cls._from_grid(_native.read_board(board, {"size": size}))

    @classmethod
    def _from_grid(cls, grid: tuple[list[int | str], int]) -> Self:
        board = tuple.__new__(cls, grid[0])
        board.width = grid[1]
        return board

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self) // self.width

    @property
    def rows(self) -> tuple[tuple[Any, ...], ...]:
        """The tiles of each row."""
        return tuple(self[cell : cell + self.width] for cell in range(0, len(self), self.width))

    def after(self, moves: str) -> Board:
        """The board after the blank has gone up, down, left and right as in "UDLR".

        Raises:
            ValueError: If a move leaves the board or meets a wall.
        """
        return Board._from_grid(_native.replay(self, moves))

    def neighbours(self) -> list[Board]:
        """The boards that are one move away. The method can serve as a search's successors."""
        return [Board._from_grid(grid) for grid in _native.neighbours(self)]

    def is_solvable(self, goal: Cells = "blank-last") -> bool:
        """Whether any moves lead to `goal`. This takes no search."""
        return _native.is_solvable(self, {"goal": goal})

    def __str__(self) -> str:
        rows = "/".join(" ".join(map(str, row)) for row in self.rows)
        return rows if self.height > 1 else rows + "/"

    def __repr__(self) -> str:
        return f"Board({str(self)!r})"

    def __reduce__(self) -> tuple[type[Self], tuple[str]]:
        return type(self), (str(self),)

    def _repr_svg_(self) -> str | None:
        return _native.picture(self, None, "stm", "")


def random_boards(
    count: int,
    *,
    size: Size | None = None,
    goal: Cells = "blank-last",
    seed: int | None = None,
    scramble: int | None = None,
    depth: int | None = None,
    timeout: Time | None = None,
) -> list[Board]:
    """Random boards that can be solved, drawn from all such boards alike.

    >>> boards = random_boards(5, size=3, depth=12, seed=1)
    >>> len(boards), boards[0].width
    (5, 3)

    Args:
        count: How many.
        size: "4x3" or (4, 3), the width first, or the side of a square. The default is the
            goal's size, or else 4x4.
        goal: The arrangement that they can reach.
        seed: The same seed gives the same boards as `deepen random` does, on every machine.
        scramble: Make this many random moves from the goal instead.
        depth: Give distinct boards whose optimal solution has exactly this many moves.
        timeout: With `depth`, the seconds that the proof of each board may take.

    Raises:
        ValueError: If fewer than `count` boards of that depth are found.
    """
    return [Board._from_grid(grid) for grid in _native.random_boards(locals())]
