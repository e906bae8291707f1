//! Looks for a solution of exactly the proved bound with the beam search of [`fast`].
//!
//! The probes miss the solution of about one board in four, and the last pass then takes longer than
//! all the others together. The beam ranks by a learned estimate, and so misses other boards. Its
//! best solution is kept, as the bound may yet rise to meet it.

use deepen_board::Moves;
use deepen_search::engine::Pass;
use deepen_search::{Cancel, Limits};
use deepen_tables::{Store, within_budget};

use super::setup::Ends;
use crate::fast::{self, Effort};
use crate::types::Metric;

/// Passes with fewer nodes than this leave a beam too little time to find an optimal solution.
const WORTH_NODES: f64 = 2e7;
/// The states that the beams score for each node of a pass. A state takes a little longer than a node.
const STATES_PER_NODE: f64 = 0.03;
/// The most that one beam scores, and the most memory that it takes.
const MOST_STATES: u64 = 200_000_000;
const MOST_MEMORY: u64 = 1 << 29;

/// The beam searches of one board.
#[derive(Default)]
pub(super) struct Beams {
    best: Option<Moves>,
}

impl Beams {
    /// The best solution so far, if it has at most `bound` moves.
    pub(super) fn solution(&self, bound: u32) -> Option<&Moves> {
        self.best.as_ref().filter(|it| it.len() <= bound as usize)
    }

    /// Searches from both ends, for a small share of the time of `pass`. Returns the states scored.
    pub(super) fn search(
        &mut self,
        ends: Ends<'_>,
        pass: &Pass<'_, u32>,
        store: &Store,
        parallel: bool,
    ) -> u64 {
        if pass.forecast < WORTH_NODES {
            return 0;
        }
        let states = (STATES_PER_NODE * pass.forecast) as u64;
        let (effort, memory) = (
            Effort(MOST_STATES.min(states / 2)),
            store.reserve_up_to(2 * MOST_MEMORY),
        );
        let search = |cancel: &Cancel| {
            let limits =
                (Limits::new().cancel(cancel.clone())).max_memory(memory.bytes() as usize / 2);
            let solve = |ends| fast::solve(ends, Metric::SingleTile, effort, &limits);
            let forward = || solve([ends.board, ends.goal]);
            let backward = || solve([ends.goal, ends.board]);
            match parallel {
                true => rayon::join(forward, backward),
                false => (forward(), backward()),
            }
        };
        let (forward, backward) = within_budget(pass.budget, search);
        let found = [forward.0, backward.0.reversed()].into_iter();
        self.best = found.chain(self.best.take()).min_by_key(|it| it.len());
        forward.1 + backward.1
    }
}

#[cfg(test)]
mod tests {
    use deepen_board::{Board, Goal};
    use deepen_search::Budget;
    use deepen_search::engine::Seek;
    use deepen_tables::CacheDir;

    use super::*;

    #[test]
    fn a_solution_is_offered_once_the_bound_has_risen_to_its_length() {
        // Korf's (1985) board 79, which takes 42 moves.
        let board: &Board = &"0 1 9 7/11 13 5 3/14 12 4 2/8 6 10 15".parse().unwrap();
        let goal = &Goal::BlankFirst.board(board.size()).unwrap();
        let pass = Pass {
            forecast: 2.0 * WORTH_NODES,
            number: 0,
            bound: 40,
            seek: Seek::Best { enough: 40 },
            budget: &Budget::start(&Limits::new()),
        };
        let mut beams = Beams::default();
        beams.search(
            Ends { board, goal },
            &pass,
            &Store::new(CacheDir::None),
            true,
        );
        assert_eq!(beams.solution(40), None);
        assert!(board.is_solved_by(beams.solution(42).unwrap(), goal));
    }
}
