//! Many depth-limited searches under one set of limits.

use deepen_search::{Budget, Limits, Search, Stats, Status, Stop};

use crate::Square;
use crate::walk::{Order, PartialTour, Walk};

/// How one search with a small allowance of nodes ended.
pub(crate) enum Attempt {
    Found(Vec<Square>),
    /// There is no such walk.
    Exhausted,
    GaveUp,
}

pub(crate) struct Searcher<'a> {
    limits: &'a Limits,
    clock: Budget,
    spent: Stats,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(limits: &'a Limits) -> Self {
        Self {
            limits,
            clock: Budget::start(limits),
            spent: Stats::default(),
        }
    }

    /// Fails if the time has run out, or the search has been cancelled.
    pub(crate) fn check(&self) -> Result<(), Stop> {
        self.clock.check()
    }

    fn left(&mut self) -> Limits {
        self.spent.elapsed = self.clock.elapsed();
        self.limits.after(&self.spent)
    }

    /// Looks for a walk, and gives up after `slack` nodes more than a walk without a wrong turn.
    pub(crate) fn attempt(
        &mut self,
        walk: &Walk,
        partial: PartialTour,
        slack: u64,
    ) -> Result<Attempt, Stop> {
        self.check()?;
        // A node limit counts every move that is listed, and a straight walk lists each of the
        // board's moves, four to a square, at most once.
        let (depth, allowance) = (
            partial.left,
            slack.saturating_add(4 * u64::from(partial.left)),
        );
        let left = self.left();
        let last_nodes = left.max_nodes.filter(|&nodes| nodes <= allowance);
        let outcome = infallible(
            Search::tree(walk, partial)
                .limits(left.max_nodes(last_nodes.unwrap_or(allowance)))
                .dls(depth as usize),
        );
        self.spent += outcome.stats;
        match (outcome.solution, outcome.status) {
            (Some(solution), _) => Ok(Attempt::Found(walk.squares(&solution.moves))),
            (None, Status::Stopped(Stop::Nodes)) if last_nodes.is_none() => Ok(Attempt::GaveUp),
            (None, Status::Stopped(stop)) => Err(stop),
            (None, _) => Ok(Attempt::Exhausted),
        }
    }

    /// Finds a walk over a small board, or proves that there is none.
    ///
    /// One early mistake can hold up a depth-first search for very long, while other tie-breaks succeed at once. So
    /// it restarts often, with an allowance that grows until a search can finish. Another `variant`
    /// usually gives another walk.
    pub(crate) fn find_with_restarts(
        &mut self,
        mut walk: Walk,
        variant: u32,
    ) -> Result<Option<Vec<Square>>, Stop> {
        let mut slack = walk.board.area() as u64;
        let mut salt = u64::from(variant) << 32;
        loop {
            walk.order = if salt == 0 {
                Order::Warnsdorff
            } else {
                Order::Shuffled(salt)
            };
            match self.attempt(&walk, walk.begin(|_| true), slack)? {
                Attempt::Found(squares) => return Ok(Some(squares)),
                Attempt::Exhausted => return Ok(None),
                Attempt::GaveUp => (slack, salt) = (slack.saturating_add(slack / 4), salt + 1),
            }
        }
    }

    /// The number of walks, and the limit that cut the count short, if one did.
    pub(crate) fn count(&mut self, walk: Walk) -> (u64, Option<Stop>) {
        // In a large count that will be stopped, a good order at least finds some.
        let order = if walk.board.area() <= 42 {
            Order::Fixed
        } else {
            Order::Warnsdorff
        };
        let walk = Walk { order, ..walk };
        let partial = walk.begin(|_| true);
        let depth = partial.left;
        let outcome = infallible(
            Search::tree(&walk, partial)
                .limits(self.left())
                .count()
                .parallel()
                .dls(depth as usize),
        );
        self.spent += outcome.stats;
        (outcome.count, outcome.status.stop())
    }
}

pub(crate) fn infallible<T>(result: Result<T, deepen_search::Error>) -> T {
    result.expect("moves cost one, and a board has too few squares for their sum to overflow")
}
