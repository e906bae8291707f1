"""Signals, threads, forks, and the command."""

import multiprocessing
import os
import signal
import subprocess
import sys
import sysconfig
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import deepen
import pytest
from support import ELEVEN_MOVES, HARD, command

unix = pytest.mark.skipif(os.name != "posix", reason="it needs signals and fork")
SCRIPT = Path(sysconfig.get_path("scripts"), "deepen")
SUPERFLIP = "U R2 F B R B2 R U2 L B2 R U' D' R2 F R' L B2 U2 F2"


@unix
@pytest.mark.parametrize(
    "endless",
    [
        lambda: deepen.solve(HARD, engine="iddfs"),
        lambda: deepen.solve_many([HARD] * 9, engine="iddfs"),
        lambda: deepen.solve(HARD, heuristic=len),
        lambda: deepen.Puzzle("3x3x3", memory="64MiB").solve(SUPERFLIP),
        # These successors run no Python code, which would notice the signal.
        lambda: deepen.iddfs(60, range, -1, cache=False),
    ],
)
def test_ctrl_c_interrupts_while_other_threads_run(endless: Callable[[], object]) -> None:
    # A process in the background starts with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupted() -> None:
        # The timer needs the GIL to send the signal.
        threading.Timer(0.1, signal.raise_signal, [signal.SIGINT]).start()
        endless()

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert deepen.solve_many([ELEVEN_MOVES] * 2)[1].length == 11


def lengths(seed: int) -> list[int | None]:
    boards = deepen.random_boards(20, size="4x3", seed=seed)
    return [result.length for result in deepen.solve_many(boards)]


def test_threads_share_the_solver() -> None:
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lengths, range(12))) == list(map(lengths, range(12)))


@unix
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_solves() -> None:
    expected = list(map(lengths, range(4)))
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(lengths, range(4)).get(timeout=60) == expected


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (["solve", ELEVEN_MOVES], 0),
        (["solve", "2 1/3 0"], 1),
        (["solve", "--no-such-flag"], 2),
        (["solve", HARD, "--max-nodes", "10"], 3),
    ],
)
def test_the_commands_exit_codes(arguments: list[str], code: int) -> None:
    assert command(*arguments).returncode == code


def test_the_command_reads_its_input_and_has_the_packages_version() -> None:
    assert "11 moves, optimal" in command("solve", stdin=ELEVEN_MOVES).stdout
    assert command("--version").stdout.split() == ["deepen", deepen.__version__]


@unix
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_the_installed_command_with_its_best_solution(number: int) -> None:
    arguments = [str(SCRIPT), "solve", "--json", "--engine", "iddfs", "1 2/0 3", HARD]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        assert '"solved"' in process.stdout.readline()
        process.send_signal(number)
        assert process.wait(timeout=60) == 3


@unix
def test_a_link_to_the_command_is_a_game_engine(tmp_path: Path) -> None:
    engine = tmp_path / "pbrain-deepen"
    engine.symlink_to(SCRIPT)
    played = subprocess.check_output([sys.executable, engine], input="START 15\nEND\n", text=True)
    assert "OK" in played
