//! Runs a textbook algorithm on a small problem, for a student to watch.

use std::hash::Hash;

use deepen_board::{Form, Packed64};
use deepen_heuristics::pdb::{Partition, PatternDatabase};
use deepen_heuristics::{LinearConflict, Manhattan, Misplaced, Puzzle};
use deepen_search::{Heuristic, Limits, Problem, Schedule, Search, Status, Stop};
use serde::{Deserialize, Serialize};

use crate::maze::MazeProblem;
use crate::recorder::Recorder;
use crate::{Error, Grid, Maze, Recording};

/// A search is given up after this many nodes, which keeps A* within the memory of a phone.
const MAX_NODES: u64 = 1_000_000;
/// The bytes of the transposition table, which has room for every state of a maze or an 8-puzzle.
const TABLE_BYTES: usize = 16 << 20;
/// The most tiles in a pattern, so that the tables are built in a moment.
const PATTERN_TILES: usize = 4;

/// A search to watch or to count.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Lesson {
    /// The problem.
    pub space: Space,
    /// How to search it.
    pub algorithm: Algorithm,
    /// The heuristic of A* and IDA*.
    pub heuristic: Estimate,
    /// The depth limit of DLS.
    pub limit: usize,
    /// Whether a depth-first search keeps a transposition table. Without one, it only avoids the
    /// states on its path.
    pub table: bool,
    /// How many steps to record. The rest are only counted.
    pub max_steps: usize,
}

/// A problem that is small enough to watch.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Space {
    /// A sliding puzzle of up to 16 cells.
    Puzzle {
        /// The start.
        board: Grid,
        /// The arrangement to reach.
        goal: Grid,
    },
    /// A maze.
    Maze(Maze),
}

/// The algorithms that can be watched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Algorithm {
    /// Depth-limited search.
    Dls,
    /// Iterative-deepening depth-first search.
    Iddfs,
    /// A*.
    Astar,
    /// IDA*.
    Ida,
}

/// The heuristics that can be compared. None of them overestimates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Estimate {
    /// Zero everywhere.
    None,
    /// The number of tiles that are out of place.
    Misplaced,
    /// The straight line to the exit of a maze.
    StraightLine,
    /// The rows and columns to the exit, or those of each tile to its place.
    Manhattan,
    /// The Manhattan distance, and two moves for each tile that must make way in its line.
    LinearConflict,
    /// The exact costs of groups of up to four tiles.
    PatternDatabase,
}

/// What a search did, and how it ended.
#[derive(Clone, Debug, Serialize)]
pub struct Run {
    /// Its passes and steps.
    pub recording: Recording,
    /// Why it ended.
    pub ending: Ending,
    /// The number of moves of its solution.
    pub length: Option<u32>,
    /// Whether it is proved that no solution is shorter.
    pub optimal: bool,
}

/// Why a search ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// It found a solution.
    Solved,
    /// It proved that there is none.
    Exhausted,
    /// There is none within the depth limit, but there may be one beyond.
    DepthLimit,
    /// It was given up after a million nodes.
    NodeLimit,
}

/// Runs the search that `lesson` describes.
///
/// # Errors
/// If the problem is invalid or too large, the board cannot reach its goal, or the heuristic is
/// for the other kind of problem.
pub fn run(lesson: &Lesson) -> Result<Run, Error> {
    match &lesson.space {
        Space::Puzzle { board, goal } => on_puzzle(lesson, board, goal),
        Space::Maze(maze) => on_maze(lesson, maze),
    }
}

/// A heuristic behind a pointer, so that each search is compiled once for each kind of problem.
type EstimateFn<'a, S> = Box<dyn Fn(&S) -> u32 + 'a>;

fn on_puzzle(lesson: &Lesson, board: &Grid, goal: &Grid) -> Result<Run, Error> {
    fn boxed<'a>(heuristic: impl Heuristic<Puzzle<Packed64>> + 'a) -> EstimateFn<'a, Packed64> {
        Box::new(move |state| heuristic.evaluate(state).cost)
    }
    let goal = goal.board()?;
    let cells = goal.size().cells();
    if cells > Packed64::MAX_CELLS {
        return Err(Error::TooLargeToWatch(goal.size()));
    }
    let puzzle = Puzzle::<Packed64>::new(&goal)?;
    let estimate = match lesson.heuristic {
        Estimate::None => Box::new(|_: &_| 0),
        Estimate::Misplaced => boxed(Misplaced::new(&puzzle)),
        Estimate::Manhattan => boxed(Manhattan::new(&puzzle)),
        Estimate::LinearConflict => boxed(LinearConflict::new(&puzzle)),
        Estimate::PatternDatabase => {
            let partition = Partition::compact(&goal, PATTERN_TILES)?;
            boxed(PatternDatabase::build(&goal, &partition)?)
        }
        Estimate::StraightLine => return Err(Error::Heuristic),
    };
    let describe = |state: &Packed64| (0..cells).map(|cell| state.tile(cell)).collect();
    let start = puzzle.state(&board.board()?)?;
    search(lesson, &puzzle, start, estimate, describe)
}

fn on_maze(lesson: &Lesson, maze: &Maze) -> Result<Run, Error> {
    let problem = MazeProblem::new(maze)?;
    let estimate: EstimateFn<'_, usize> = match lesson.heuristic {
        Estimate::None => Box::new(|_| 0),
        Estimate::StraightLine => Box::new(|&cell| problem.straight_line(cell)),
        Estimate::Manhattan => Box::new(|&cell| problem.manhattan(cell)),
        _ => return Err(Error::Heuristic),
    };
    let describe = |&cell: &usize| vec![cell as u16];
    search(lesson, &problem, maze.start, estimate, describe)
}

fn search<P: Problem<Cost = u32, State: Eq + Hash>>(
    lesson: &Lesson,
    problem: &P,
    start: P::State,
    estimate: EstimateFn<'_, P::State>,
    describe: impl Fn(&P::State) -> Vec<u16>,
) -> Result<Run, Error> {
    let mut recorder = Recorder::new(describe, lesson.max_steps);
    let mut search = Search::graph(problem, start)
        .cache(if lesson.table { TABLE_BYTES } else { 0 })
        .estimate(estimate)
        .schedule(Schedule::LeastExceeded)
        .limits(Limits::new().max_nodes(MAX_NODES))
        .observer(&mut recorder);
    let outcome = match lesson.algorithm {
        Algorithm::Dls => search.dls(lesson.limit),
        Algorithm::Iddfs => search.iddfs(),
        Algorithm::Astar => search.astar(),
        Algorithm::Ida => search.ida(),
    }?;
    drop(search);
    Ok(Run {
        recording: recorder.recording,
        ending: match outcome.status {
            Status::Solved => Ending::Solved,
            Status::Exhausted => Ending::Exhausted,
            Status::Stopped(Stop::Ceiling) => Ending::DepthLimit,
            Status::Stopped(_) => Ending::NodeLimit,
        },
        length: outcome.solution.as_ref().map(|solution| solution.cost),
        optimal: outcome.solution.is_some_and(|solution| solution.optimal),
    })
}
