//! Search: guessing where deduction ends.

use std::ops::ControlFlow;

use deepen_search::engine::End;
use deepen_search::{Backtracker, Budget, Limits, Problem, Search, Status, Stop};
use fearless_simd::Level;

use crate::Grid;
use crate::candidates::{Candidates, Guess};

/// Every guess fills a cell, so no search goes deeper.
const MAX_GUESSES: usize = 81;

/// What a search found out about a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The first solution found.
    pub solution: Option<Grid>,
    /// How many were found.
    pub solutions: u64,
    /// Whether the solution is the only one; `None` if there is none, or that is not known.
    pub unique: Option<bool>,
    /// The limit that ended the search early, if one did.
    pub stop: Option<Stop>,
}

/// Solves, counts and rates. It is cheap to make, and threads may share one.
#[derive(Clone, Debug)]
pub struct Solver {
    level: Level,
    limits: Limits,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new()
    }
}

impl Solver {
    /// A solver without limits.
    pub fn new() -> Self {
        Self {
            level: Level::new(),
            limits: Limits::new(),
        }
    }

    /// Uses the instruction set `avx512`, `avx2`, `neon` or `scalar` (the build's baseline) in
    /// place of the best. `None` if the processor lacks it, or the name is unknown.
    pub fn instruction_set(self, name: &str) -> Option<Self> {
        let level = match name {
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            "avx512" => Level::new().as_avx512().map(Level::Avx512),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            "avx2" => Level::new().as_avx2().map(Level::Avx2),
            #[cfg(target_arch = "aarch64")]
            "neon" => Level::new().as_neon().map(Level::Neon),
            "scalar" => Some(Level::baseline()),
            _ => None,
        };
        level.map(|level| Self { level, ..self })
    }

    /// Limits each call below. A node is a guess.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Finds out whether the puzzle has no solution, one or many: it stops at the second.
    pub fn solve(&self, puzzle: &Grid) -> Answer {
        self.solve_up_to(puzzle, 2)
    }

    /// Counts every solution. A puzzle with few clues has too many: set a limit.
    pub fn count(&self, puzzle: &Grid) -> Answer {
        self.solve_up_to(puzzle, u64::MAX)
    }

    /// Looks for solutions until it has `enough`, and at least for one.
    pub fn solve_up_to(&self, puzzle: &Grid, enough: u64) -> Answer {
        let mut state = Candidates::new(self.level, puzzle);
        if state.open().is_empty() {
            let solution = state.is_solved().then(|| state.solution());
            let unique = solution.map(|_| true);
            return Answer {
                solution,
                solutions: solution.is_some().into(),
                unique,
                stop: None,
            };
        }
        let mut answer = Answer::default();
        let on_solution = |solved: &Candidates, _: &[Guess]| {
            answer.solution.get_or_insert_with(|| solved.solution());
            answer.solutions += 1;
            if answer.solutions < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let (problem, budget) = (
            Guessing {
                level: self.level,
                known: None,
            },
            Budget::start(&self.limits),
        );
        let report = Backtracker::new().search(
            &problem,
            &mut state,
            MAX_GUESSES,
            &mut budget.meter(),
            on_solution,
        );
        answer.unique = match (answer.solutions, report.end) {
            (1, End::Completed) => Some(true),
            (0 | 1, _) => None,
            _ => Some(false),
        };
        if let End::Stopped(stop) = report.end {
            answer.stop = Some(stop);
        }
        answer
    }

    /// Rates a puzzle: the fewest cells that must be guessed, and guessed right, for singles and
    /// locked candidates to do the rest. It deepens on that number, over every choice of cells.
    ///
    /// Only a puzzle with exactly one solution has a rating.
    ///
    /// # Errors
    ///
    /// The limit that was reached.
    pub fn rate(&self, puzzle: &Grid) -> Result<Option<u32>, Stop> {
        let answer = self.solve(puzzle);
        if answer.unique != Some(true) {
            return answer.stop.map_or(Ok(None), Err);
        }
        let problem = Guessing {
            level: self.level,
            known: answer.solution,
        };
        let search = Search::tree(&problem, Candidates::new(self.level, puzzle));
        let outcome = search
            .limits(self.limits.clone())
            .iddfs()
            .expect("81 unit costs cannot overflow");
        match outcome.status {
            Status::Stopped(stop) => Err(stop),
            Status::Solved | Status::Exhausted => Ok(outcome.solution.map(|guesses| guesses.cost)),
        }
    }
}

/// Guessing a digit, and deducing what follows.
struct Guessing {
    level: Level,
    /// With a solution in hand, the guesses are its digits in any cell. Without one, they are the
    /// candidates of the most constrained cell.
    known: Option<Grid>,
}

impl Problem for Guessing {
    type State = Candidates;
    type Move = Guess;
    type Cost = u32;
    type Undo = Candidates;

    const UNDO_IS_SNAPSHOT: bool = true;

    #[inline]
    fn moves(&self, state: &Candidates, last: Option<&Guess>) -> impl Iterator<Item = Guess> {
        let blind = self.known.is_none().then(|| state.guesses());
        // The order of right guesses makes no difference, so only reading order is tried.
        let first = last.map_or(0, |guess| guess.cell.number());
        let right = self.known.as_ref().map(|solution| {
            let cells = state
                .open()
                .iter()
                .filter(move |cell| cell.number() >= first);
            cells.map(|cell| Guess {
                cell,
                digit: solution.cells()[cell.number()] - 1,
            })
        });
        blind
            .into_iter()
            .flatten()
            .chain(right.into_iter().flatten())
    }

    #[inline]
    fn make(&self, state: &mut Candidates, &guess: &Guess) -> Candidates {
        let before = *state;
        state.play(self.level, guess);
        before
    }

    #[inline]
    fn unmake(&self, state: &mut Candidates, _: &Guess, before: Candidates) {
        *state = before;
    }

    #[inline]
    fn is_goal(&self, state: &Candidates) -> bool {
        state.is_solved()
    }
}
