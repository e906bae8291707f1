//! The board and the moves that led to it.

use deepen_search::game::zobrist;

use crate::attacks::Reach;
use crate::square::{Squares, lowest};
use crate::sum::{Sum, Terms};
use crate::{Error, Kind, Move, Piece, Side, Square};

/// A legal position, with the history that undoing and the repetition rules need.
///
/// It is read from FEN with [`str::parse`] and written as FEN by `Display`.
/// The default is the starting position.
#[derive(Clone, Debug)]
pub struct Position {
    board: [Option<Piece>; Square::COUNT],
    sides: [Squares; 2],
    kinds: [Squares; 7],
    /// How many pieces of each kind each side has.
    counts: [[u8; 7]; 2],
    turn: Side,
    pub(crate) now: State,
    pub(crate) past: Vec<State>,
}

/// What cannot be worked out again when a move is undone.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct State {
    pub(crate) key: u64,
    pub(crate) in_check: bool,
    /// The part of the evaluation that each piece adds on its own.
    pub(crate) placement: Sum,
    /// Plies since the last capture.
    pub(crate) quiet_plies: u32,
    /// Plies since the game began.
    pub(crate) plies: u32,
    /// The move that led here; none at the start and after a pass.
    pub(crate) last: Option<Move>,
    captured: Option<Piece>,
}

const BLACK_TO_MOVE: u64 = zobrist(u32::MAX);

impl Position {
    /// The pieces as given, which the caller has yet to validate.
    pub(crate) fn unchecked(pieces: &[(Square, Piece)], turn: Side) -> Self {
        let mut position = Self {
            board: [None; Square::COUNT],
            sides: [0; 2],
            kinds: [0; 7],
            counts: [[0; 7]; 2],
            turn,
            now: State::default(),
            past: Vec::new(),
        };
        for &(square, piece) in pieces {
            position.put(square, piece);
            position.now.placement.add_piece(piece.side, piece, square);
        }
        if turn == Side::Black {
            position.now.key ^= BLACK_TO_MOVE;
        }
        position
    }

    /// The side to move.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The piece on a point.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board[square.index()]
    }

    /// Whether the side to move is in check.
    pub fn in_check(&self) -> bool {
        self.now.in_check
    }

    /// The move that led here.
    pub fn last_move(&self) -> Option<Move> {
        self.now.last
    }

    /// Plays a move.
    ///
    /// # Errors
    /// [`Error::Illegal`] if the rules forbid it; the position is then unchanged.
    pub fn play(&mut self, mv: Move) -> Result<(), Error> {
        if !self.legal_moves().contains(&mv) {
            return Err(Error::Illegal(mv));
        }
        self.advance(Some(mv));
        Ok(())
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<Move> {
        let before = self.past.pop()?;
        let State { last, captured, .. } = self.now;
        if let Some(Move { from, to }) = last {
            self.shift(to, from);
            if let Some(piece) = captured {
                self.put(to, piece);
            }
        }
        self.turn = !self.turn;
        self.now = before;
        last
    }

    /// Plays a move known to be legal, or passes.
    pub(crate) fn advance(&mut self, mv: Option<Move>) {
        self.past.push(self.now);
        self.now.last = mv;
        self.now.captured = mv.and_then(|mv| self.piece_at(mv.to));
        self.now.plies = self.now.plies.saturating_add(1);
        self.now.quiet_plies = self.now.quiet_plies.saturating_add(1);
        if let Some(Move { from, to }) = mv {
            if let Some(piece) = self.now.captured {
                self.remove(to, piece);
                // To take a piece's terms away from one side is to give them to the other.
                self.now.placement.add_piece(self.turn, piece, to);
                self.now.quiet_plies = 0;
            }
            if let Some(piece) = self.piece_at(from) {
                self.now.placement.add_piece(!self.turn, piece, from);
                self.now.placement.add_piece(self.turn, piece, to);
            }
            self.shift(from, to);
        }
        self.turn = !self.turn;
        self.now.key ^= BLACK_TO_MOVE;
        let touched = mv.map_or(0, |mv| mv.from.bit() | mv.to.bit());
        let may_check = touched & Reach::of(self.general(self.turn)).sensitive != 0;
        self.now.in_check = may_check && self.is_exposed(self.turn);
    }

    /// A copy that takes no allocation.
    pub(crate) fn without_history(&self) -> Self {
        Self {
            past: Vec::new(),
            ..*self
        }
    }

    /// The pieces and the turn after a move by either side, for asking what would be attacked.
    pub(crate) fn after(&self, mv: Move) -> Self {
        let mut next = self.without_history();
        if let Some(victim) = self.piece_at(mv.to) {
            next.remove(mv.to, victim);
        }
        next.shift(mv.from, mv.to);
        next.turn = !self.turn;
        next
    }

    fn shift(&mut self, from: Square, to: Square) {
        if let Some(piece) = self.board[from.index()].take() {
            self.board[to.index()] = Some(piece);
            self.toggle(from, piece);
            self.toggle(to, piece);
        }
    }

    fn put(&mut self, square: Square, piece: Piece) {
        self.board[square.index()] = Some(piece);
        self.counts[piece.side as usize][piece.kind as usize] += 1;
        self.toggle(square, piece);
    }

    fn remove(&mut self, square: Square, piece: Piece) {
        self.board[square.index()] = None;
        self.counts[piece.side as usize][piece.kind as usize] -= 1;
        self.toggle(square, piece);
    }

    fn toggle(&mut self, square: Square, Piece { side, kind }: Piece) {
        self.sides[side as usize] ^= square.bit();
        self.kinds[kind as usize] ^= square.bit();
        self.now.key ^= zobrist((square.index() as u32) << 4 | (kind as u32) << 1 | side as u32);
    }

    pub(crate) fn occupied(&self) -> Squares {
        self.sides[0] | self.sides[1]
    }

    pub(crate) fn occupied_by(&self, side: Side) -> Squares {
        self.sides[side as usize]
    }

    pub(crate) fn pieces(&self, side: Side, kind: Kind) -> Squares {
        self.occupied_by(side) & self.kinds[kind as usize]
    }

    pub(crate) fn count(&self, side: Side, kind: Kind) -> usize {
        self.counts[side as usize][kind as usize].into()
    }

    pub(crate) fn general(&self, side: Side) -> Square {
        lowest(self.pieces(side, Kind::General))
    }
}
