//! `--depth`: distinct boards at an exact distance from the goal.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use deepen_board::{Board, RandomBoards};
use deepen_search::Limits;
use deepen_solver::{Context, Metric, Options, Solver};
use deepen_variants::Census;
use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

use crate::exit::{Exit, note};
use crate::interrupt;
use crate::tiles::text;
use crate::words::counted;

/// Up to this size a census takes a moment, and gives every board at the distance.
const CENSUS_CELLS: usize = 10;
/// How many boards are solved, without a new one at the distance, before the search gives up.
const MAX_TRIES: u32 = 5000;
/// A walk takes a step towards the goal only after so many tries at one that is not.
const PATIENCE: u32 = 6;
/// The most steps that a walk takes before its board is solved.
const MAX_STEPS: u32 = 1000;

/// Finds random boards whose optimal solution has an exact length.
pub struct AtDepth<'a> {
    /// Proves each board's length.
    pub solver: &'a Solver,
    /// The arrangement to reach.
    pub goal: &'a Board,
    /// The length.
    pub depth: u32,
    /// What counts as a move.
    pub metric: Metric,
    /// What each proof may spend.
    pub limits: Limits,
    /// The same seed gives the same boards.
    pub seed: u64,
}

impl AtDepth<'_> {
    /// Hands up to `count` distinct boards to `visit`, and returns how many it has found.
    pub fn find(&self, count: u64, visit: impl Fn(Board) -> Result<()>) -> Result<u64> {
        match self.takes_census() {
            true => self.draw(count, visit),
            false => self.walk(count, visit),
        }
    }

    /// Why [`find`](Self::find) has found no more than `found` boards.
    pub fn shortfall(&self, found: u64) -> String {
        let cause = match self.takes_census() {
            true => "there are no others",
            false => "others are too rare or too hard to find, if there are any",
        };
        let depth = text::length(self.depth, self.metric);
        format!(
            "found {} of exactly {depth}; {cause}",
            counted(found, "board")
        )
    }

    fn takes_census(&self) -> bool {
        let size = self.goal.size();
        size.cells() <= CENSUS_CELLS && !size.is_line()
    }

    /// The exit code after finding `found` of `count` boards. A note says why there are fewer.
    pub(super) fn conclude(&self, found: u64, count: u64) -> Exit {
        if found == count {
            return Exit::Solved;
        } else if interrupt::is_raised() {
            note(format_args!(
                "note: interrupted after {}",
                counted(found, "board")
            ));
            return Exit::Stopped;
        }
        note(format_args!("note: {}", self.shortfall(found)));
        match self.takes_census() {
            true => Exit::NoSolution,
            false => Exit::Stopped,
        }
    }

    /// A stream that the seed makes the same on every platform.
    fn random_numbers(&self) -> impl Iterator<Item = u64> {
        let mut generator = ChaCha8Rng::seed_from_u64(self.seed);
        std::iter::repeat_with(move || generator.next_u64())
    }

    /// Draws from all the boards at the distance alike. Returns how many it has found.
    fn draw(&self, count: u64, visit: impl Fn(Board) -> Result<()>) -> Result<u64> {
        let census = Census::new(self.goal, self.metric == Metric::MultiTile, Limits::new())?;
        let mut boards: Vec<_> = self
            .random_numbers()
            .zip(census.boards_at(self.depth))
            .collect();
        boards.sort_by_key(|&(key, _)| key);
        boards.truncate(count.try_into().unwrap_or(usize::MAX));
        let found = boards.len() as u64;
        boards.into_iter().try_for_each(|(_, board)| visit(board))?;
        Ok(found)
    }

    /// Walks at random from the goal. A step changes the distance by at most one, so a walk of as
    /// many steps as are missing never goes too far. Returns how many boards it has found.
    fn walk(&self, count: u64, visit: impl Fn(Board) -> Result<()>) -> Result<u64> {
        let mut seeds = self.random_numbers();
        let (mut board, mut distance) = (self.goal.clone(), 0);
        let (mut seen, mut tries, mut refusals) = (HashSet::new(), 0, 0);
        while (seen.len() as u64) < count && tries < MAX_TRIES {
            tries += 1;
            let steps = (self.depth - distance).min(MAX_STEPS) as usize;
            let walk = |seed| RandomBoards::scrambled(&board, steps, seed).next();
            let next = seeds
                .next()
                .and_then(walk)
                .context("the random numbers ran out")?;
            let Some(reached) = self.distance(&next, count - seen.len() as u64)? else {
                break;
            };
            refusals += 1;
            if reached == self.depth {
                if seen.insert(next.clone()) {
                    visit(next)?;
                    tries = 0;
                }
                (board, distance) = (self.goal.clone(), 0);
            } else if reached >= distance || refusals > PATIENCE {
                (board, distance, refusals) = (next, reached, 0);
            }
        }
        Ok(seen.len() as u64)
    }

    /// The optimal length, unless a limit stops its proof.
    fn distance(&self, board: &Board, boards_left: u64) -> Result<Option<u32>> {
        let options = Options {
            goal: self.goal.clone().into(),
            metric: self.metric,
            limits: self.limits.clone(),
            best_effort: false,
            ..Options::default()
        };
        let context = Context {
            waiting: boards_left.min(1 << 20) as usize - 1,
            on_progress: None,
        };
        let report = self.solver.solve_with(board, &options, context)?;
        Ok(report.length().filter(|_| report.is_optimal()))
    }
}
