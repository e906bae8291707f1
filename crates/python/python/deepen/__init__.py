"""Sliding puzzles, Rubik's cube and your own search problems, solved in the fewest moves.

>>> import deepen
>>> deepen.solve([[1, 2, 3], [4, 0, 6], [7, 5, 8]]).moves
'DR'
>>> deepen.Puzzle("3x3x3").solve("R U F2").moves
"F2 U' R'"
>>> deepen.astar(1, lambda n: [n + 1, n * 2], goal=10).path
[1, 2, 4, 5, 10]
"""

from . import _native
from ._board import Board, random_boards
from ._compare import compare
from ._puzzle import Puzzle, PuzzleResult
from ._results import Result, SearchResult, Trace
from ._search import astar, bfs, dfs, dijkstra, dls, ida, iddfs, search
from ._tiles import BoardResult, solve, solve_many

__all__ = [
    "Board",
    "BoardResult",
    "Puzzle",
    "PuzzleResult",
    "Result",
    "SearchResult",
    "Trace",
    "astar",
    "bfs",
    "compare",
    "dfs",
    "dijkstra",
    "dls",
    "ida",
    "iddfs",
    "random_boards",
    "search",
    "solve",
    "solve_many",
]
__version__ = _native.VERSION

_native.set_file(_native.__file__)
