//! `deepen check`.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;
use deepen_board::{Board, Goal, Moves, Notation, NotationError};
use serde::Serialize;

use crate::exit::{Exit, bad_input};
use crate::input::Input;
use crate::output::Output;
use crate::tiles::args::{NotationArgs, PuzzleArgs};
use crate::tiles::source::{self, Layout};
use crate::tiles::{json, text};
use crate::words::counted;

const MAX_MOVES_BYTES: u64 = 64 << 20;

/// Replay moves on a sliding puzzle, and tell whether they solve it
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  deepen check '1 2 3/4 0 6/7 5 8' DR
  deepen check '1 2 3/4 0 6/7 5 8' UL --notation tile
  deepen check board.txt moves.txt --goal snail

Exit code: 0 if the moves reach the goal, 1 if they do not, 2 for bad input.")]
pub(crate) struct Args {
    /// A board, a file that holds one, or - for standard input
    board: OsString,
    /// The moves, a file that holds them, or - for standard input
    #[arg(required = true)]
    moves: Vec<String>,
    #[command(flatten)]
    puzzle: PuzzleArgs,
    #[command(flatten)]
    notation: NotationArgs,
    /// Print the verdict as a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict {
    status: &'static str,
    #[serde(skip)]
    exit: Exit,
    #[serde(skip_serializing_if = "Option::is_none")]
    length: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slides: Option<usize>,
    message: String,
}

pub(crate) fn run(args: Args) -> Result<Exit> {
    let (goal, output) = (args.puzzle.goal()?, Output::new());
    let exit = match judge(&args, &goal) {
        Ok((verdict, _)) if args.json => output.json(&verdict).map(|()| verdict.exit),
        Ok((verdict, target)) => {
            let heading = text::heading(&goal, &target, args.notation.notation);
            let printed = output.line(format_args!("{heading}\n{}", verdict.message));
            printed.map(|()| verdict.exit)
        }
        Err(error) if args.json => {
            let printed = output.json(&json::invalid(&error.to_string()));
            printed.map(|()| Exit::BadInput)
        }
        Err(error) => Err(error),
    }?;
    output.finish()?;
    Ok(exit)
}

/// The verdict, and the goal as a board.
fn judge(args: &Args, goal: &Goal) -> Result<(Verdict, Board)> {
    let board = one_board(args)?;
    let target = goal.board(board.size()).map_err(bad_input)?;
    let written = moves_text(&args.moves.join(" "))?;
    let played = play(&board, &written, args.notation.notation).map_err(bad_input)?;
    let moves = played.as_ref().ok().map(|(moves, _)| moves);
    let (length, slides) = moves
        .map(|moves| (moves.len(), moves.slides().count()))
        .unzip();
    let fault = match played {
        Ok((_, end)) if end == target => None,
        Ok((_, end)) => Some(format!("the moves end at {}", text::brief(&end))),
        Err(illegal) => Some(illegal),
    };
    let (status, exit, message) = match fault {
        Some(fault) => {
            let hint = hint(&board, &written, goal);
            (
                "unsolved",
                Exit::NoSolution,
                format!("Not solved: {fault}{hint}"),
            )
        }
        None => {
            let (moves, slides) = (
                counted(length.unwrap_or(0), "move"),
                counted(slides.unwrap_or(0), "slide"),
            );
            (
                "solved",
                Exit::Solved,
                format!("Solved in {moves} ({slides})"),
            )
        }
    };
    Ok((
        Verdict {
            status,
            exit,
            length,
            slides,
            message,
        },
        target,
    ))
}

fn one_board(args: &Args) -> Result<Board> {
    let layout = Layout {
        size: args.puzzle.board_size()?,
        extra: None,
    };
    let mut entries = source::entries(std::slice::from_ref(&args.board), layout);
    match (
        entries.next().transpose().map_err(bad_input)?,
        entries.next(),
    ) {
        (Some(task), None) => Ok(task.board),
        _ => Err(bad_input(format_args!(
            "{} must hold exactly one board",
            args.board.display()
        ))),
    }
}

/// The argument itself, unless it is no sequence of moves but names a file.
fn moves_text(argument: &str) -> Result<String> {
    let is_number = |c: char| c.is_ascii_digit() || c == ' ';
    let is_moves = argument.parse::<Moves>().is_ok() || argument.chars().all(is_number);
    let is_name = argument.contains(['.', '/']) && !argument.contains(' ');
    if argument == "-" || !is_moves && (is_name || Path::new(argument).exists()) {
        return Input::open(argument)?.read_text(MAX_MOVES_BYTES);
    }
    Ok(argument.to_owned())
}

/// The moves and the board that they lead to, or why they cannot be played.
type Played = Result<(Moves, Board), String>;

/// Fails only on text that is not moves at all.
fn play(board: &Board, written: &str, notation: Notation) -> Result<Played, NotationError> {
    match notation.parse(board, written) {
        Ok(moves) => Ok(board
            .replay(&moves)
            .map(|end| (moves, end))
            .map_err(|illegal| illegal.to_string())),
        Err(illegal @ NotationError::NotAdjacent { .. }) => Ok(Err(illegal.to_string())),
        Err(error) => Err(error),
    }
}

/// Names the flags, if any, under which these moves are a solution.
fn hint(board: &Board, written: &str, goal: &Goal) -> String {
    let flags = Notation::ALL.into_iter().find_map(|notation| {
        let (_, end) = play(board, written, notation).ok()?.ok()?;
        let reaches = |goal: &Goal| goal.board(end.size()).is_ok_and(|target| target == end);
        if reaches(goal) {
            return Some(format!("--notation {notation}"));
        }
        let other = Goal::NAMED.into_iter().find(reaches)?;
        Some(format!("--goal {other} --notation {notation}"))
    });
    flags
        .map(|flags| format!("; they are a solution with {flags}"))
        .unwrap_or_default()
}
