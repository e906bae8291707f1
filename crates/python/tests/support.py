"""What several test files share."""

import json
import subprocess
import sys
from typing import Any

COMMAND = [sys.executable, "-m", "deepen"]
ELEVEN_MOVES = "4 2 3/0 5 1/7 8 6"
# Without tables, no search of this board ends within a test.
HARD = "0 12 9 13/15 11 10 14/3 7 2 5/4 8 6 1"


def command(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        [*COMMAND, *arguments], input=stdin, capture_output=True, text=True, check=False
    )


def command_json(*arguments: str) -> dict[str, Any]:
    return timeless(json.loads(command(*arguments, "--json").stdout))


def timeless(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that do not depend on the clock or the scheduler."""
    varying = ("seconds", "generated", "expanded")
    return {name: None if name in varying else value for name, value in fields.items()}


def manhattan(tiles: tuple[int, ...]) -> int:
    return sum(
        abs(cell // 3 - (tile - 1) // 3) + abs(cell % 3 - (tile - 1) % 3)
        for cell, tile in enumerate(tiles)
        if tile
    )
