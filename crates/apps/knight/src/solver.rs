//! Finding and counting tours.

use std::collections::BTreeSet;
use std::iter::once;

use deepen_search::{Limits, Search, Stats, Stop};

use crate::searcher::{Attempt, Searcher, infallible};
use crate::walk::{Order, Walk};
use crate::{Board, BoardError, Impossible, Square, Tour, blocks, theory};

/// The nodes that Warnsdorff's rule may waste on the whole board before blocks take over.
const BACKTRACKING: u64 = 1_000;

/// Larger boards go straight to blocks: one search over all of them would need a stack of about
/// a hundred bytes a square.
const LARGEST_WHOLE: usize = 1 << 16;

/// The result of looking for a tour.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// Here is one.
    Found(Tour),
    /// There is none.
    Impossible(Impossible),
    /// A limit was reached first.
    Stopped(Stop),
}

/// The result of counting tours. A tour and its reverse count as two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// There are this many, and at least one.
    Exactly(u64),
    /// There is none.
    Impossible(Impossible),
    /// A limit was reached when this many were known.
    AtLeast(u64, Stop),
}

/// One plain search for an open tour, with no recovery, for comparing algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Depth-first search that tries the moves clockwise.
    Plain,
    /// Depth-limited search in Warnsdorff's order, which also skips evident dead ends.
    Warnsdorff,
    /// The same under iterative deepening.
    WarnsdorffIddfs,
}

/// What a [`Method`] found and cost.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trial {
    /// How it ended.
    pub answer: Answer,
    /// Its nodes, passes and time.
    pub stats: Stats,
}

/// A question about the tours of one board.
#[derive(Clone, Debug)]
pub struct Solver {
    board: Board,
    start: Option<Square>,
    closed: bool,
    limits: Limits,
}

impl Solver {
    /// Any tour of `board`, from any square, without limits.
    pub fn new(board: Board) -> Self {
        Self {
            board,
            start: None,
            closed: false,
            limits: Limits::new(),
        }
    }

    /// Only tours that begin on `square`.
    ///
    /// # Errors
    ///
    /// If the square is not on the board.
    pub fn start(self, square: Square) -> Result<Self, BoardError> {
        if !self.board.contains(square) {
            return Err(BoardError::Outside(square, self.board));
        }
        Ok(Self {
            start: Some(square),
            ..self
        })
    }

    /// Only tours that end one move from their start.
    #[must_use]
    pub fn closed(self, closed: bool) -> Self {
        Self { closed, ..self }
    }

    /// Limits each call below as a whole. A tour needs five bytes of memory for each square.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Finds a tour in time linear in the squares. If no start was given it
    /// begins in the top left corner, which has a tour if any square has.
    pub fn solve(&self) -> Answer {
        let start = self.start.unwrap_or_default();
        if let Some(reason) = self.known_impossible(start) {
            return Answer::Impossible(reason);
        }
        if !self.fits_in_memory() {
            return Answer::Stopped(Stop::Memory);
        }
        let searcher = &mut Searcher::new(&self.limits);
        answer(if self.closed {
            blocks::tour(self.board, None, searcher).map(|tour| Some(tour?.begun_at(start)))
        } else {
            open_tour(self.board, start, searcher)
        })
    }

    /// Counts the tours by trying every path, which is practical up to about 36 squares.
    ///
    /// If no start was given, it adds up the open tours from every square. A closed tour passes
    /// every square, so it counts once for each direction whatever the start.
    pub fn count(&self) -> Count {
        if let Some(reason) = self.known_impossible(self.start.unwrap_or_default()) {
            return Count::Impossible(reason);
        }
        if !self.fits_in_memory() {
            return Count::AtLeast(0, Stop::Memory);
        }
        let mut searcher = Searcher::new(&self.limits);
        let mut total = 0;
        for (walk, weight) in self.walks_to_count() {
            let (count, stop) = searcher.count(walk);
            total += count * weight;
            if let Some(stop) = stop {
                return Count::AtLeast(total, stop);
            }
        }
        if total == 0 {
            Count::Impossible(Impossible::Exhausted)
        } else {
            Count::Exactly(total)
        }
    }

    /// Runs one plain search for an open tour.
    pub fn trial(&self, method: Method) -> Trial {
        let order = if method == Method::Plain {
            Order::Blind
        } else {
            Order::Warnsdorff
        };
        let walk = Walk {
            order,
            ..Walk::open(self.board, self.start.unwrap_or_default())
        };
        let partial = walk.begin(|_| true);
        let depth = partial.left;
        let mut search = Search::tree(&walk, partial).limits(self.limits.clone());
        let outcome = infallible(if method == Method::WarnsdorffIddfs {
            search.iddfs()
        } else {
            search.dls(depth as usize)
        });
        let tour = (outcome.solution.as_ref())
            .map(|solution| Tour::along(self.board, &walk.squares(&solution.moves)));
        Trial {
            answer: answer(outcome.status.stop().map_or(Ok(tour), Err)),
            stats: outcome.stats,
        }
    }

    fn known_impossible(&self, start: Square) -> Option<Impossible> {
        if self.closed {
            theory::against_closed(self.board)
        } else {
            theory::against_open(self.board, start)
        }
    }

    fn fits_in_memory(&self) -> bool {
        let needed = self.board.area() * Tour::BYTES_PER_SQUARE;
        self.limits.max_memory.is_none_or(|bytes| needed <= bytes)
    }

    /// Each search, and how many tours each of its walks stands for.
    fn walks_to_count(&self) -> Box<dyn Iterator<Item = (Walk, u64)>> {
        let board = self.board;
        match self.start {
            _ if self.closed => Box::new(once((Walk::closed(board), 2))),
            Some(start) => Box::new(once((Walk::open(board, start), 1))),
            None => Box::new(
                (board.squares())
                    .filter(move |&start| theory::against_open(board, start).is_none())
                    .filter_map(move |start| {
                        Some((Walk::open(board, start), images_if_first(board, start)?))
                    }),
            ),
        }
    }
}

/// The number of images of `square` under the board's symmetries, if it is the least of them.
fn images_if_first(board: Board, square: Square) -> Option<u64> {
    let mut images = BTreeSet::new();
    for x in [square.x, board.width - 1 - square.x] {
        for y in [square.y, board.height - 1 - square.y] {
            images.insert(Square { x, y });
            if board.width == board.height {
                images.insert(Square { x: y, y: x });
            }
        }
    }
    (images.first() == Some(&square)).then_some(images.len() as u64)
}

fn open_tour(board: Board, start: Square, searcher: &mut Searcher) -> Result<Option<Tour>, Stop> {
    if board.area() <= LARGEST_WHOLE {
        let walk = Walk::open(board, start);
        match searcher.attempt(&walk, walk.begin(|_| true), BACKTRACKING) {
            Ok(Attempt::Found(squares)) => return Ok(Some(Tour::along(board, &squares))),
            Ok(Attempt::Exhausted) => return Ok(None),
            Ok(Attempt::GaveUp) | Err(Stop::Memory) => {}
            Err(stop) => return Err(stop),
        }
    }
    blocks::tour(board, Some(start), searcher)
}

fn answer(found: Result<Option<Tour>, Stop>) -> Answer {
    match found {
        Ok(Some(tour)) => Answer::Found(tour),
        Ok(None) => Answer::Impossible(Impossible::Exhausted),
        Err(stop) => Answer::Stopped(stop),
    }
}
