//! The generic engines of `deepen-search` on sliding puzzles.

mod run;

use deepen_board::{Form, Packed64, Packed128, Unpacked};
use deepen_heuristics::pdb::PatternDatabase;
use deepen_heuristics::{LinearConflict, Manhattan, Misplaced, Puzzle};
use deepen_search::Blind;

use crate::front::{Found, Job};
use crate::mtm::{Crossings, Slides};
use crate::{Error, Metric};

/// A heuristic that is ready for use.
#[derive(Clone, Copy)]
pub(crate) enum Guide<'a> {
    Blind,
    Misplaced,
    Manhattan,
    LinearConflict,
    Tables(&'a PatternDatabase),
}

/// A job for one of the named engines, among which `Auto` means `Ida`.
pub(crate) struct Named<'a> {
    pub(crate) job: &'a Job<'a>,
    /// The bytes that the search may take.
    pub(crate) memory: usize,
}

impl Named<'_> {
    /// Searches without a heuristic, in either metric.
    pub(crate) fn search_blindly(&self) -> Result<Found, Error> {
        match self.job.options.metric {
            Metric::SingleTile => self.search(Guide::Blind),
            Metric::MultiTile => {
                Ok(self.run(&Slides::new(self.job.goal), self.job.board.into(), &Blind)?)
            }
        }
    }

    /// Searches in the multi-tile metric, with the bound that needs no tables.
    pub(crate) fn search_slides(&self) -> Result<Found, Error> {
        let Job { board, goal, .. } = *self.job;
        Ok(self.run(&Slides::new(goal), board.into(), &Crossings::new(goal))?)
    }

    /// Searches in the single-tile metric, on the smallest form that holds the board.
    pub(crate) fn search(&self, guide: Guide<'_>) -> Result<Found, Error> {
        match self.job.board.size().cells() {
            _ if !self.job.options.packed => self.search_as::<Unpacked>(guide),
            ..=Packed64::MAX_CELLS => self.search_as::<Packed64>(guide),
            cells if cells <= Packed128::MAX_CELLS => self.search_as::<Packed128>(guide),
            _ => self.search_as::<Unpacked>(guide),
        }
    }

    fn search_as<F: Form>(&self, guide: Guide<'_>) -> Result<Found, Error> {
        let puzzle = &Puzzle::<F>::new(self.job.goal)?;
        let start = puzzle.state(self.job.board)?;
        Ok(match guide {
            Guide::Blind => self.run(puzzle, start, &Blind),
            Guide::Misplaced => self.run(puzzle, start, &Misplaced::new(puzzle)),
            Guide::Manhattan => self.run(puzzle, start, &Manhattan::new(puzzle)),
            Guide::LinearConflict => self.run(puzzle, start, &LinearConflict::new(puzzle)),
            Guide::Tables(tables) => self.run(puzzle, start, tables),
        }?)
    }
}
