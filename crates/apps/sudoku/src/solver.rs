//! Search: guessing where deduction ends.

use std::ops::ControlFlow;

use deepen_search::engine::End;
use deepen_search::{Backtracker, Budget, Limits, Problem, Search, Stats, Stop};
use deepen_simd::Simd;
use fearless_simd::Level;

use crate::Grid;
use crate::candidates::{Candidates, Choices, Guess, Rules};

/// Every guess fills a cell, so no search goes deeper.
const MAX_GUESSES: usize = 81;
const UNIT_COSTS: &str = "81 unit costs cannot overflow";

/// A count that gets this far, which takes about a millisecond, starts again on all threads.
const FEW: u64 = 4096;

/// What a search found out about a puzzle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SolveReport {
    /// The first solution found.
    pub solution: Option<Grid>,
    /// How many were found.
    pub solutions: u64,
    /// Whether the solution is the only one; `None` if there is none, or that is not known.
    pub unique: Option<bool>,
    /// The limit that ended the search early, if one did.
    pub stop: Option<Stop>,
}

impl SolveReport {
    /// Adds what follows from the way that the search ended.
    fn ended(mut self, end: End) -> Self {
        self.unique = match (self.solutions, end) {
            (1, End::Completed) => Some(true),
            (0 | 1, _) => None,
            _ => Some(false),
        };
        if let End::Stopped(stop) = end {
            self.stop = Some(stop);
        }
        self
    }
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
        let level = name.parse::<Simd>().ok()?.level()?;
        Some(Self { level, ..self })
    }

    /// Limits each call below. A node is a guess.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Finds out whether the puzzle has no solution, one or many: it stops at the second.
    pub fn solve(&self, puzzle: &Grid) -> SolveReport {
        self.solve_up_to(puzzle, 2)
    }

    /// Counts every solution, on rayon's current pool if there are many. A puzzle with few clues
    /// has too many: set a limit.
    pub fn count(&self, puzzle: &Grid) -> SolveReport {
        let (few, spent) = self.backtrack(puzzle, FEW);
        if few.solutions < FEW {
            return few;
        }
        let problem = self.branching();
        let outcome = Search::tree(&problem, Candidates::new(problem.rules, puzzle))
            .limits(self.limits.after(&spent))
            .count()
            .parallel()
            .dls(MAX_GUESSES)
            .expect(UNIT_COSTS);
        SolveReport {
            solutions: outcome.count.max(FEW),
            stop: outcome.status.stop(),
            ..few
        }
    }

    /// Looks for solutions until it has `enough`, and at least for one.
    pub fn solve_up_to(&self, puzzle: &Grid, enough: u64) -> SolveReport {
        self.backtrack(puzzle, enough).0
    }

    #[inline]
    fn backtrack(&self, puzzle: &Grid, enough: u64) -> (SolveReport, Stats) {
        let problem = self.branching();
        let mut state = Candidates::new(problem.rules, puzzle);
        let (mut answer, mut spent) = (SolveReport::default(), Stats::default());
        let mut on_solution = |solved: &Candidates, _: &[Guess]| {
            answer.solution.get_or_insert_with(|| solved.solution());
            answer.solutions += 1;
            if answer.solutions < enough {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let end = if state.open().is_empty() {
            let _ = state.is_solved().then(|| on_solution(&state, &[]));
            End::Completed
        } else {
            let budget = Budget::start(&self.limits);
            let meter = &mut budget.meter();
            let report =
                Backtracker::new().search(&problem, &mut state, MAX_GUESSES, meter, on_solution);
            (spent.counts, spent.elapsed) = (report.counts, budget.elapsed());
            report.end
        };
        (answer.ended(end), spent)
    }

    /// The search that tries each candidate of the most constrained cell.
    fn branching(&self) -> Guessing<impl Fn(&Candidates, Option<&Guess>) -> Choices + Sync> {
        let rules = Rules {
            level: self.level,
            is_thorough: false,
        };
        let guesses = |state: &Candidates, _: Option<&Guess>| state.guesses();
        Guessing { rules, guesses }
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
        let (answer, spent) = self.backtrack(puzzle, 2);
        let (Some(true), Some(solution)) = (answer.unique, &answer.solution) else {
            return answer.stop.map_or(Ok(None), Err);
        };
        let rules = Rules {
            level: self.level,
            is_thorough: true,
        };
        let guesses = |state: &Candidates, last: Option<&Guess>| {
            // The order of right guesses makes no difference, so only reading order is tried.
            let first = last.map_or(0, |guess| guess.cell.number());
            let cells = (state.open().iter()).filter(move |cell| cell.number() >= first);
            cells.map(|cell| Guess {
                cell,
                digit: solution.cells()[cell.number()] - 1,
            })
        };
        let outcome = Search::tree(&Guessing { rules, guesses }, Candidates::new(rules, puzzle))
            .limits(self.limits.after(&spent))
            .iddfs()
            .expect(UNIT_COSTS);
        outcome
            .status
            .stop()
            .map_or(Ok(outcome.solution.map(|guesses| guesses.cost)), Err)
    }
}

/// Guessing a digit, and deducing what follows.
struct Guessing<G> {
    rules: Rules,
    /// Lists what to guess in a state, given the last guess.
    guesses: G,
}

impl<G, I> Problem for Guessing<G>
where
    G: Fn(&Candidates, Option<&Guess>) -> I,
    I: Iterator<Item = Guess>,
{
    type State = Candidates;
    type Move = Guess;
    type Cost = u32;
    type Undo = Candidates;

    const UNDO_IS_SNAPSHOT: bool = true;

    #[inline]
    fn moves(&self, state: &Candidates, last: Option<&Guess>) -> impl Iterator<Item = Guess> {
        (self.guesses)(state, last)
    }

    #[inline]
    fn make(&self, state: &mut Candidates, &guess: &Guess) -> Candidates {
        let before = *state;
        state.play(self.rules, guess);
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
