//! Two-player games: iterative-deepening alpha-beta.
//!
//! Implement [`Game`] and hand it to [`AlphaBeta`]. Each pass is a principal variation search in a
//! narrow window around the last score, on one thread or several. It tries the last pass's best
//! move first, then killer moves and those with a good history. With only the required methods a
//! pass returns the minimax value of its depth; the optional ones add a quiescence search and
//! selective pruning.
//!
//! ```
//! use deepen_search::game::{AlphaBeta, Game, Moves, Score};
//!
//! /// Take one to three counters. Whoever cannot has lost.
//! struct Nim(u8);
//!
//! impl Game for Nim {
//!     type Move = u8;
//!
//!     fn moves(&self, moves: &mut Moves<u8>) {
//!         moves.extend(1..=self.0.min(3));
//!     }
//!     fn make(&mut self, taken: u8) {
//!         self.0 -= taken;
//!     }
//!     fn unmake(&mut self, taken: u8) {
//!         self.0 += taken;
//!     }
//!     fn key(&self) -> u64 {
//!         self.0.into()
//!     }
//!     fn evaluate(&self) -> i32 {
//!         0
//!     }
//! }
//!
//! let analysis = AlphaBeta::new(&mut Nim(22)).run();
//! assert_eq!(analysis.best_move(), Some(2));
//! assert_eq!(analysis.score, Score::win_in(11));
//! ```

mod alpha_beta;
mod analysis;
mod history;
mod node;
mod ordering;
mod score;
mod sharing;
mod table;
mod terms;
mod threads;
mod tree;

use core::hash::Hash;

pub use alpha_beta::{AlphaBeta, Deepening, MAX_THREADS};
pub use analysis::Analysis;
pub use ordering::Moves;
pub use score::Score;
pub use table::Table;
pub use terms::{Tunable, WeightTable};

/// A position in a game of two players who move in turn, see everything and want opposite results.
///
/// Every value is from the side of the player to move.
pub trait Game {
    /// A move. Equal moves in different positions share their killer and history records.
    type Move: Copy + Eq + Hash;

    /// Lists the legal moves.
    fn moves(&self, moves: &mut Moves<Self::Move>);

    /// Plays one of the listed moves.
    fn make(&mut self, mv: Self::Move);

    /// Takes back the last move made.
    fn unmake(&mut self, mv: Self::Move);

    /// A number that tells positions apart, the player to move included. See [`zobrist`].
    fn key(&self) -> u64;

    /// A guess at the position's worth, within [`Score::MAX_ESTIMATE`] of zero.
    fn evaluate(&self) -> i32;

    /// The result, if it is known without a search: the game is over, or its end is certain.
    /// The position must be left as it was.
    fn verdict(&mut self) -> Option<Score> {
        None
    }

    /// The result of having no move and no [`verdict`](Self::verdict).
    fn without_moves(&self) -> Score {
        Score::LOSS
    }

    /// The result, if the moves that led here decide one, as by repetition. Unlike a
    /// [`verdict`](Self::verdict) it is kept out of the table, and is not asked of the root.
    fn by_history(&self) -> Option<Score> {
        None
    }

    /// Lists the moves, such as captures, that are followed past the depth of a pass until the
    /// position is quiet. The player may always decline them. They must run out.
    fn noisy_moves(&self, _moves: &mut Moves<Self::Move>) {}

    /// Whether the player must answer a threat, such as check. The answer costs no depth, and the
    /// position is never evaluated or pruned.
    fn is_forced(&self) -> bool {
        false
    }

    /// By how many plies to shorten the search of a move that is not
    /// [urgent](Moves::URGENT), once `tried` others (one or more) have been searched with `depth`
    /// plies to go. A move that still looks best is searched again in full. A reduction of `depth`
    /// or more skips the rest, unless every move so far loses.
    ///
    /// The search reduces a ply less on the principal variation, and a ply more where it expected
    /// a cutoff. It counts `tried` half as much again if the player's evaluation is falling.
    fn reduction(&self, _depth: u32, _tried: u32) -> u32 {
        0
    }

    /// The plies to add to the [`reduction`](Self::reduction) of a move, or take from it, given the
    /// move's priority with what the search has [added](Moves).
    fn extra_reduction(&self, _depth: u32, _priority: i32) -> i32 {
        0
    }

    /// How far above the evaluation a search of `depth` plies that begins with this move may be
    /// expected to end. A move that is too poor even so is not searched (futility pruning). The
    /// depth is zero for a [noisy move](Self::noisy_moves).
    fn gain(&self, _mv: Self::Move, _depth: u32) -> Option<i32> {
        None
    }

    /// How far below the evaluation a search of `depth` plies may be expected to end. A position
    /// that is good enough even so is not searched.
    fn margin(&self, _depth: u32) -> Option<i32> {
        None
    }

    /// Gives the turn away and returns true, if that is surely worse than the best move. A position
    /// that is good enough even then gets only a shallow search (null-move pruning).
    fn pass(&mut self) -> bool {
        false
    }

    /// Takes back a [`pass`](Self::pass).
    fn unpass(&mut self) {}
}

/// A [`Game::reduction`] that suits many games: `percent` hundredths of ln(`depth`) ln(`tried` + 1),
/// rounded, and less than `depth`. Strong chess engines use about 50 percent.
#[inline]
pub fn logarithmic_reduction(depth: u32, tried: u32, percent: u32) -> u32 {
    // The bits of a float are close to its logarithm to base 2, plus 127, in units of 2^-23.
    let log = |n: u32| u64::from(((n.max(1) as f32).to_bits() >> 19) - (127 << 4));
    // The logarithms are in sixteenths, and 16^2 * 100 / ln(2)^2 is this.
    const UNIT: u64 = 53_283;
    let plies = (log(depth) * log(tried.saturating_add(1)) * u64::from(percent) + UNIT / 2) / UNIT;
    plies.min(depth.saturating_sub(1).into()) as u32
}

/// A fixed random-looking number for a feature of a position, such as a piece on a square.
///
/// The exclusive-or of those present makes a [`Game::key`] that a move can update.
#[inline]
pub const fn zobrist(feature: u32) -> u64 {
    // The output function of SplitMix64 (Steele, Lea and Flood 2014).
    let x = (feature as u64 + 1).wrapping_mul(GOLDEN_RATIO);
    let x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// Multiplying by this spreads any numbers over the high bits.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
