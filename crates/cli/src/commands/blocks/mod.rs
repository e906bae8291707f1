//! `deepen blocks`.

mod picture;
mod report;

use std::io::{self, BufRead, IsTerminal};
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use deepen_blocks::{Board, Metric, Move, Puzzle, ReadCause, ReadError, Reader, Rules};
use deepen_search::{Limits, Outcome, Status, Stop};
use deepen_suite::{Batch, catch_panic};
use parking_lot::RwLock;

use self::report::Report;
use crate::exit::{Exit, bad_input, note};
use crate::input::Input;
use crate::limits::{LimitArgs, interrupted};
use crate::output::{Output, svg_path};
use crate::resources::ResourceArgs;
use crate::tally::Tally;

/// Solve Klotski, Rush Hour and other sliding-block puzzles
///
/// A board is its rows, with / between them or one on each line of a file. Each piece has its own
/// letter or number, an empty cell is . or o, and a wall is x. Rush Hour's 36 letters need no /.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  deepen blocks BAAC/BAAC/DEEF/DGHF/I..J --show
  deepen blocks GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo --svg cars.svg
  deepen blocks 2.1/.43 --goal 123/4.. --metric steps")]
pub(crate) struct Args {
    /// A board, a file of boards, or - for standard input
    #[arg(value_name = "BOARD|FILE", default_value = "-")]
    boards: Vec<PathBuf>,
    /// A board, or a file with one, that shows only the pieces whose place matters [default: A at
    /// the bottom middle, or in Rush Hour at the right edge]
    #[arg(long, value_name = "BOARD|FILE")]
    goal: Option<PathBuf>,
    /// Count moves of one piece, however far, or steps of one cell
    #[arg(long, default_value = "moves", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["moves", "steps"]).try_map(|name| name.parse::<Metric>()))]
    metric: Metric,
    /// Pieces slide any way in Klotski, and lengthwise in Rush Hour [default: told from the board]
    #[arg(long, ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(["klotski", "rush-hour"]).try_map(|name| name.parse::<Rules>()))]
    rules: Option<Rules>,
    /// Print the board after each move
    #[arg(long, conflicts_with = "json")]
    show: bool,
    /// Draw the first board's solution in this file, as an animation
    #[arg(long, value_name = "FILE", value_parser = svg_path())]
    svg: Option<PathBuf>,
    /// Print one JSON object for each board
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    resources: ResourceArgs,
}

/// A board and where it came from, or a message that says where and why there is none.
type Entry = Result<(Board, String), String>;
type Entries = Box<dyn Iterator<Item = Entry> + Send>;

pub(crate) fn run(args: &Args) -> Result<Exit> {
    args.resources.start_threads()?;
    let goal = args.goal.as_deref().map(read_goal).transpose()?;
    if args.boards == [Path::new("-")] && io::stdin().is_terminal() {
        note("Type boards such as BAAC/BAAC/DEEF/DGHF/I..J, one a line, and end with Ctrl-D.");
    }
    let entries: Entries = match &args.boards[..] {
        [only] => entries(only),
        several => Box::new(
            Vec::from(several)
                .into_iter()
                .flat_map(|argument| entries(&argument)),
        ),
    };
    let is_one = entries.size_hint().1 == Some(1);
    let searches = Searches {
        args,
        goal,
        limits: args.limits.limits(),
        memory: usize::try_from(args.resources.memory()).unwrap_or(usize::MAX),
        threads: if is_one {
            1
        } else {
            rayon::current_num_threads()
        },
        exclusive: RwLock::new(()),
    };
    let (output, mut tally) = (Output::new(), Tally::new("board"));
    Batch::new().until(&interrupted).run(
        entries,
        |entry, _| {
            let report = catch_panic(|| searches.report(entry));
            report.unwrap_or_else(|panic| Report::Failed(panic.to_string()))
        },
        |done| {
            let length = done.value.solution().map_or(0, |it| it.1.cost);
            tally.add(done.value.exit(), length);
            print(&done.value, done.index == 0, args, &output)
        },
    )?;
    output.finish()?;
    Ok(tally.finish(is_one.then_some(1), !args.json, report::unit(args.metric)))
}

/// What the searches of a batch share.
struct Searches<'a> {
    args: &'a Args,
    goal: Option<Board>,
    limits: Limits,
    memory: usize,
    threads: usize,
    /// Read by each search within its thread's share of the memory, and written by one that needs all.
    exclusive: RwLock<()>,
}

impl Searches<'_> {
    fn report(&self, entry: Entry) -> Report {
        let puzzle = entry.and_then(|(board, origin)| {
            let puzzle = Puzzle::new(board, self.goal.clone(), self.args.rules);
            puzzle.map_err(|error| format!("{origin}: {error}"))
        });
        match puzzle.map(|puzzle| (self.solve(&puzzle), puzzle)) {
            Ok((Ok(outcome), puzzle)) => Report::Searched(Box::new((puzzle, outcome))),
            Ok((Err(error), _)) => Report::Failed(error.to_string()),
            Err(error) => Report::Invalid(error),
        }
    }

    /// A search that outgrows its share of the memory waits for the others, and begins again alone.
    fn solve(&self, puzzle: &Puzzle) -> Result<Outcome<Move, u32>, deepen_search::Error> {
        let (metric, shared) = (self.args.metric, self.exclusive.read());
        let first = puzzle.solve(
            metric,
            self.limits.clone().max_memory(self.memory / self.threads),
        )?;
        if first.status != Status::Stopped(Stop::Memory) || self.threads == 1 {
            return Ok(first);
        }
        drop(shared);
        let _alone = self.exclusive.write();
        let mut second = puzzle.solve(
            metric,
            self.limits.after(&first.stats).max_memory(self.memory),
        )?;
        second.lower_bound = second.lower_bound.max(first.lower_bound);
        second.stats += first.stats;
        Ok(second)
    }
}

fn print(report: &Report, is_first: bool, args: &Args, output: &Output) -> Result<()> {
    match report {
        _ if args.json => output.json(&report.record(args.metric))?,
        Report::Invalid(error) | Report::Failed(error) => note(format_args!("error: {error}")),
        Report::Searched(searched) => {
            let gap = if is_first { "" } else { "\n" };
            output.line(format_args!(
                "{gap}{}",
                report::text(&searched.0, &searched.1, args.metric)
            ))?;
        }
    }
    let solved = report.solution();
    if let Some((puzzle, solution)) = solved.filter(|_| args.show) {
        picture::show(output, puzzle, &solution.moves)?;
    }
    match (args.svg.as_ref().filter(|_| is_first), solved) {
        (Some(path), Some((puzzle, solution))) => {
            let caption = report::verdict(solution, args.metric);
            let animation = picture::animation(puzzle, &solution.moves, &caption);
            output.save(path, animation)?;
        }
        (Some(path), None) => note(format_args!(
            "note: there is no solution to draw in {}",
            path.display()
        )),
        (None, _) => {}
    }
    Ok(())
}

fn read_goal(argument: &Path) -> Result<Board> {
    let mut entries = entries(argument);
    match (entries.next(), entries.next()) {
        (Some(Ok((goal, _))), None) => Ok(goal),
        (Some(Err(error)), _) => Err(bad_input(format_args!("--goal: {error}"))),
        _ => Err(bad_input("--goal: there is more than one board")),
    }
}

/// The boards of the file that the argument names, or else the board that it is.
fn entries(argument: &Path) -> Entries {
    let text = argument.to_string_lossy();
    if argument.exists() || text == "-" {
        return match Input::open(argument) {
            Ok(input) => read(input.name().into(), input),
            Err(error) => Box::new(iter::once(Err(error.to_string()))),
        };
    }
    let origin = format!("\"{}\"", deepen_text::excerpt(&text));
    let entry = match text.parse::<Board>() {
        Ok(board) => Ok((board, origin)),
        Err(ReadError {
            cause: ReadCause::NotOne,
            ..
        }) => Err(format!(
            "{origin} is neither a file nor a board such as BAAC/BAAC/DEEF/DGHF/I..J"
        )),
        Err(error) => Err(format!(
            "{origin} is neither a file nor a board: {}",
            error.cause
        )),
    };
    Box::new(iter::once(entry))
}

fn read(name: String, input: impl BufRead + Send + 'static) -> Entries {
    let (mut reader, mut is_empty) = (Reader::new(input), true);
    Box::new(iter::from_fn(move || {
        let was_empty = std::mem::take(&mut is_empty);
        // Ctrl-C cuts the input short, which is no fault of the last board.
        match reader.next().filter(|_| !interrupted()) {
            Some(Ok(entry)) => Some(Ok((entry.board, format!("{name}, line {}", entry.line)))),
            Some(Err(error)) => Some(Err(format!("{name}, {error}"))),
            None => (was_empty && !interrupted())
                .then(|| Err(format!("{name}: there is no board in it"))),
        }
    }))
}
