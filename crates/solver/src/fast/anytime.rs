//! Shortens a solution for as long as a budget lasts.
//!
//! Each thread solves the whole board again and again with rising effort, from either end in turn.
//! In between, and once more effort no longer fits in time or memory, it solves random segments of
//! the best solution as puzzles of their own, and puts in their place whatever is no longer.

use std::time::Duration;

use deepen_board::{Board, Move, Moves};
use deepen_search::{Budget, Limits};
use parking_lot::Mutex;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::working_board::push_or_cancel;
use super::{Effort, ShortSearch, learned};
use crate::types::Metric;

/// The memory of all threads together, unless the limits allow less.
const MOST_MEMORY: usize = 1 << 30;
/// The factor by which the effort for the whole board rises.
const GROWTH: u64 = 8;
/// The part of the time left that one solve of the whole board may take.
const WHOLE_SHARE: f64 = 0.75;
/// Segments shorter than this are nearly always optimal already.
const SHORTEST_SEGMENT: usize = 30;
const LONGEST_SEGMENT: usize = 2000;

/// A puzzle, and the best solution of it that any thread has found.
pub(crate) struct Anytime<'a> {
    board: &'a Board,
    goal: &'a Board,
    metric: Metric,
    best: Mutex<Moves>,
}

impl<'a> Anytime<'a> {
    /// `moves` must take `board` to `goal`.
    pub(crate) fn new(board: &'a Board, goal: &'a Board, metric: Metric, moves: Moves) -> Self {
        Self {
            board,
            goal,
            metric,
            best: Mutex::new(moves),
        }
    }

    /// Searches until a limit is reached or the solution is no longer than `enough`, on all
    /// threads of the rayon pool if `parallel`. Returns the best solution and the states scored.
    /// There must be a timeout.
    ///
    /// The calling thread tells `on_best` the length of the best solution, again and again.
    pub(crate) fn improve(
        self,
        enough: u32,
        (limits, parallel): (&Limits, bool),
        on_best: &dyn Fn(u32),
    ) -> (Moves, u64) {
        let threads = match parallel {
            true => rayon::current_num_threads(),
            false => 1,
        };
        // Threads that this search does not use may be solving other boards.
        let memory = (limits.max_memory.unwrap_or(usize::MAX) / threads)
            .min(MOST_MEMORY / rayon::current_num_threads());
        let (size, timeout) = (self.board.size(), limits.timeout.unwrap_or_default());
        let estimator = (Effort::lasting(timeout / 2) > learned::price(size))
            .then(|| learned::trained(size, self.metric, memory * threads))
            .flatten();
        let budget = Budget::start(&limits.clone().max_memory(memory));
        let search = &ShortSearch {
            metric: self.metric,
            estimator: estimator.as_deref(),
            budget: &budget,
            timeout: limits.timeout,
        };
        let (anytime, tell) = (&self, || on_best(self.length()));
        match threads {
            1 => self.work(search, enough, 0, &tell),
            _ => rayon::in_place_scope(|scope| {
                for thread in 1..threads {
                    scope.spawn(move |_| anytime.work(search, enough, thread, &|| ()));
                }
                self.work(search, enough, 0, &tell);
            }),
        }
        (self.best.into_inner(), budget.spent())
    }

    fn length(&self) -> u32 {
        self.metric.length(&self.best.lock())
    }

    /// What the thread with this number does.
    fn work(&self, search: &ShortSearch<'_>, enough: u32, thread: usize, tell: &dyn Fn()) {
        let (budget, full) = (search.budget, Effort::full(self.board.size()).0);
        let is_open = || {
            tell();
            budget.check().is_ok() && self.length() > enough
        };
        let mut random = ChaCha8Rng::seed_from_u64(thread as u64);
        let (start, mut states) = (budget.elapsed(), 0);
        // Threads that start from the same end must differ in effort to differ in result.
        let mut effort = full / 16 * (4 + thread as u64 / 2 % 16);
        let (mut last, mut is_saturated) = (0, false);
        for round in (thread..).take_while(|_| is_open()) {
            let left = search
                .timeout
                .unwrap_or(Duration::ZERO)
                .saturating_sub(budget.elapsed());
            let affordable = match states {
                0 => Effort::lasting(left / 2).0 as f64,
                _ => states as f64 * left.div_duration_f64(budget.elapsed() - start),
            };
            let affordable = (WHOLE_SHARE * affordable) as u64;
            // The last effort that fits takes all that it may.
            if affordable < effort.saturating_mul(GROWTH) && (states > 0 || affordable < effort) {
                effort = affordable;
            }
            if effort > last && !is_saturated {
                let ends = [self.board, self.goal];
                let (moves, spent) = solve(search, ends, effort, round % 2 == 0, tell);
                self.offer(moves);
                is_saturated = effort > full && spent < effort / 4;
                (states, last) = (states + spent, effort);
                effort = effort.saturating_mul(GROWTH);
            }
            let until = states + last / 8;
            while states <= until && is_open() {
                states += 1 + self.shorten_segment(search, last.max(1 << 16), &mut random);
            }
        }
    }

    /// Keeps a solution that is no longer than the best. One of equal length has other segments.
    fn offer(&self, moves: Moves) {
        let mut best = self.best.lock();
        if self.metric.length(&moves) <= self.metric.length(&best) {
            *best = moves;
        }
    }

    /// Solves a random segment with a part of the effort for the whole. Returns the states scored.
    fn shorten_segment(
        &self,
        search: &ShortSearch<'_>,
        effort: u64,
        random: &mut ChaCha8Rng,
    ) -> u64 {
        let moves = self.best.lock().clone();
        let longest = moves.len().min(LONGEST_SEGMENT);
        let length = random.random_range(SHORTEST_SEGMENT.max(longest / 4).min(longest)..=longest);
        // Segments at the ends are drawn more often, or their moves would seldom be in any.
        let spare = moves.len() - length;
        let start = random.random_range(0..=spare + length / 2);
        let start = start.saturating_sub(length / 4).min(spare);
        let play = |board: &Board, moves| board.replay(moves).expect("a solution is legal");
        let from = play(self.board, &moves[..start]);
        let to = play(&from, &moves[start..][..length]);
        let effort =
            effort / random.random_range(8..32) / (moves.len() / length.max(1)).max(1) as u64;
        let (segment, states) = solve(search, [&from, &to], effort, random.random(), &|| ());
        // Another thread may have changed the solution meanwhile.
        let latest = self.best.lock().clone();
        let ends = self.find(&latest, &from).zip(self.find(&latest, &to));
        let (moves, (start, end)) = match ends {
            Some(ends) => (latest, ends),
            None => (moves, (start, start + length)),
        };
        let mut joined = moves[..start].to_vec();
        for &step in segment.iter().chain(&moves[end..]) {
            push_or_cancel(&mut joined, step);
        }
        self.offer(joined.into());
        states
    }

    /// The number of `moves` after which the board is `wanted`.
    fn find(&self, moves: &[Move], wanted: &Board) -> Option<usize> {
        let mut board = self.board.clone();
        (0..=moves.len()).find(|&made| {
            if made > 0 {
                board.step(moves[made - 1]);
            }
            board.blank() == wanted.blank() && board == *wanted
        })
    }
}

/// Moves from one board to the other, which may be found from the far end, and the states scored.
fn solve(
    search: &ShortSearch<'_>,
    [from, to]: [&Board; 2],
    effort: u64,
    backwards: bool,
    on_level: &dyn Fn(),
) -> (Moves, u64) {
    if backwards {
        let (moves, states) = search.solve([to, from], Effort(effort), on_level);
        (moves.reversed(), states)
    } else {
        search.solve([from, to], Effort(effort), on_level)
    }
}
