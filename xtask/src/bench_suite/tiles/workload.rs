//! The sets of boards that the flags ask for.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use deepen_board::{Board, Goal, Size};
use deepen_solver::Heuristic;
use deepen_suite::Set;

use crate::bench_suite::args::Args;
use crate::bench_suite::report::Unit;

/// Boards up to this size are within reach of blind engines.
const SMALL_CELLS: usize = 9;
/// Boards up to this size have pattern databases.
const TABLE_CELLS: usize = 25;
/// A walk that leaves a 15-puzzle about 40 moves from its goal.
const LONG_WALK: usize = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Uniformly random boards, or the user's.
    Main,
    /// Scrambles that blind engines can finish.
    Shallow,
    /// Scrambles that Manhattan distance can finish.
    Deep,
}

pub(super) struct Workload {
    pub kind: Kind,
    /// Names it in the result files.
    pub key: String,
    pub title: String,
    pub set: Set,
    /// The size of its largest board.
    pub size: Size,
    /// No board of it needs more moves.
    pub depth: u32,
}

impl Workload {
    pub(super) fn all(args: &Args) -> Result<Vec<Self>> {
        let only_size = (args.sizes.len() == 1).then(|| args.sizes[0]);
        let goal = Goal::parse(&args.goal, only_size).context("--goal")?;
        if let Some(path) = &args.instances {
            ensure!(
                args.sizes.len() <= 1,
                "a file's flat lists can have only one size"
            );
            return Ok(vec![Self::file(path, goal, only_size)?]);
        }
        let mut workloads = Vec::new();
        for (size, count) in sizes_and_counts(args, &goal)? {
            workloads.extend(Self::random(args, goal.board(size)?, count));
        }
        Ok(workloads)
    }

    fn random(args: &Args, goal: Board, count: usize) -> Vec<Self> {
        let main = Self::uniform(goal.clone(), count, args.seed);
        if main.is_small() {
            return vec![main];
        }
        let longest: usize = args
            .scramble
            .map_or(args.scale(16, 14), |depth| depth.get().into());
        let scrambled = |kind, walks| Self::scrambled(kind, goal.clone(), walks, count, args.seed);
        let shallow = scrambled(Kind::Shallow, longest.div_ceil(2)..=longest);
        vec![main, shallow, scrambled(Kind::Deep, LONG_WALK..=LONG_WALK)]
    }

    pub(super) fn uniform(goal: Board, count: usize, seed: u64) -> Self {
        let size = goal.size();
        Self {
            kind: Kind::Main,
            key: size.to_string(),
            title: format!(
                "{} random {}",
                Unit::exact(count as u64),
                puzzles(size, count)
            ),
            set: Set::uniform(goal, count, seed),
            size,
            depth: diameter(size),
        }
    }

    pub(super) fn scrambled(
        kind: Kind,
        goal: Board,
        walks: RangeInclusive<usize>,
        count: usize,
        seed: u64,
    ) -> Self {
        let (size, shortest) = (goal.size(), *walks.start());
        let longest = (*walks.end()).min(shortest + count - 1);
        let span = if shortest < longest {
            format!("{shortest}–")
        } else {
            String::new()
        };
        let boards = format!(
            "{} scrambled {}",
            Unit::exact(count as u64),
            puzzles(size, count)
        );
        Self {
            kind,
            key: format!("{size}-scrambled-{longest}"),
            title: format!("{boards} ({span}{longest} moves)"),
            set: Set::scrambled(goal, walks, count, seed),
            size,
            depth: longest as u32,
        }
    }

    fn file(path: &Path, goal: Goal, size: Option<Size>) -> Result<Self> {
        let set = Set::file(path, goal.clone(), size)?;
        let size = set
            .largest()
            .with_context(|| format!("{} holds no boards", path.display()))?;
        let solvable = |board: Board| {
            goal.board(board.size())
                .is_ok_and(|goal| board.can_reach(&goal))
        };
        ensure!(
            set.boards()?.flatten().any(solvable),
            "no board of {} can reach the goal {goal}; choose another with --goal",
            path.display()
        );
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let plural = if set.count() == 1 { "" } else { "s" };
        let title = format!(
            "{} board{plural} from {name}",
            Unit::exact(set.count() as u64)
        );
        Ok(Self {
            kind: Kind::Main,
            key: "file".into(),
            title,
            set,
            size,
            depth: diameter(size),
        })
    }

    pub(super) fn is_small(&self) -> bool {
        self.size.cells() <= SMALL_CELLS
    }

    pub(super) fn has_tables(&self) -> bool {
        self.size.cells() <= TABLE_CELLS
    }

    /// The simplest heuristic with which IDA* can be expected to finish.
    pub(super) fn heuristic(&self) -> Heuristic {
        let hard = self.kind == Kind::Main && !self.is_small();
        if hard && self.has_tables() {
            Heuristic::Pdb
        } else {
            Heuristic::Manhattan
        }
    }
}

fn sizes_and_counts(args: &Args, goal: &Goal) -> Result<Vec<(Size, usize)>> {
    let sizes = match goal {
        _ if !args.sizes.is_empty() => args.sizes.clone(),
        Goal::Custom(board) => vec![board.size()],
        _ => vec![Size::new(3, 3)?, Size::new(4, 4)?],
    };
    let repeats = |i: usize| sizes[..i].contains(&sizes[i]);
    ensure!(!(0..sizes.len()).any(repeats), "--sizes names a size twice");
    let counts = &args.counts;
    ensure!(
        counts.len() <= 1 || counts.len() == sizes.len(),
        "--counts takes one number, or one for each of the {} sizes",
        sizes.len()
    );
    let count = |(i, size): (usize, Size)| match counts.get(i).or(counts.first()) {
        Some(count) => (size, count.get()),
        None if size.cells() <= SMALL_CELLS => (size, args.scale(100, 12)),
        None => (size, args.scale(50, 8)),
    };
    Ok(sizes.into_iter().enumerate().map(count).collect())
}

fn puzzles(size: Size, count: usize) -> String {
    let plural = if count == 1 { "" } else { "s" };
    if size.is_square() {
        format!("{}-puzzle{plural}", size.cells() - 1)
    } else {
        format!("{size} puzzle{plural}")
    }
}

/// The most moves that any board needs: the known figure, or else a generous one.
fn diameter(size: Size) -> u32 {
    match (size.width(), size.height()) {
        (3, 3) => 31,
        (4, 4) => 80,
        (width, height) => (size.cells() * (width + height)) as u32,
    }
}
