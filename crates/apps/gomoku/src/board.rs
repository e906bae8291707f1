//! The stones, and what they make of every free point.
//!
//! A stone changes only the points within five steps of it on its four lines, so placing one
//! updates those, and with them the running evaluation and the sets of threatening points.

use std::ops::{Not, RangeInclusive};

use deepen_search::game::zobrist;
use fearless_simd::{Level, dispatch};

use crate::point::{MAX_SIZE, POINTS, Points, STRIDE};
use crate::shape::{CENTRE, Shapes};
use crate::threat::Threat;
use crate::value::{PointShapes, PointValue, ShapeTable};
use crate::{Error, Point, Rule};

/// A player, and that player's stones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stone {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Not for Stone {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

/// A game of Gomoku.
#[derive(Clone, Debug)]
pub struct Board {
    size: u8,
    shapes: &'static Shapes,
    table: &'static ShapeTable,
    lines: [[LineBits; 2 * STRIDE]; 4],
    /// For each free point and player. A taken point keeps its last, ready for an undo.
    point_shapes: [[PointShapes; 2]; POINTS],
    now: Totals,
    past: Vec<(Point, Totals)>,
    /// Points' shapes as they were before they changed, latest last.
    undo_log: Vec<(Point, [PointShapes; 2])>,
}

/// A row, column or diagonal as bits, with a margin of [`CENTRE`] bits below the first point.
#[derive(Clone, Copy, Debug, Default)]
struct LineBits {
    stones: [u32; 2],
    free: u32,
}

/// Totals over the board, which an undo restores whole.
#[derive(Clone, Copy, Debug)]
struct Totals {
    turn: Stone,
    key: u64,
    is_won: bool,
    free: u16,
    undo_log_length: usize,
    /// For each player, the worth of all the free points.
    sums: [PointValue; 2],
    /// The free points where either player would make a threat of any kind.
    useful: Points,
    /// Those where it would be a four or a five.
    pressing: Points,
}

/// How a point's index changes with a step along a row, a column and the two diagonals.
const STEPS: [isize; 4] = [1, STRIDE as isize, STRIDE as isize + 1, 1 - STRIDE as isize];
const WHITE_TO_MOVE: u64 = zobrist(u32::MAX);

/// For each direction, the line through a point and the point's place on it.
fn lines_through(point: Point) -> [(usize, u32); 4] {
    let (x, y) = (usize::from(point.x()), usize::from(point.y()));
    [(y, x), (x, y), (x + STRIDE - y, x), (x + y, x)].map(|(line, place)| (line, place as u32))
}

/// The points, with their places, that `line` has free within `reach` of `point` at `place`.
fn free_near(
    line: LineBits,
    step: isize,
    point: Point,
    place: u32,
    reach: u32,
) -> impl Iterator<Item = (Point, u32)> {
    let mut near = line.free & ((1 << (2 * reach + 1)) - 1) << (place + CENTRE - reach);
    std::iter::from_fn(move || {
        let other = (near != 0).then(|| near.trailing_zeros() - CENTRE)?;
        near &= near - 1;
        let index = point
            .index()
            .wrapping_add_signed(step * (other as isize - place as isize));
        Some((Point::at(index), other))
    })
}

impl Board {
    /// The lengths that a side of the board may have.
    pub const SIZES: RangeInclusive<u8> = 5..=MAX_SIZE;

    /// An empty square board, with Black to move.
    ///
    /// # Errors
    /// [`Error::Size`] for a size outside [`SIZES`](Self::SIZES).
    pub fn new(size: u8, rule: Rule) -> Result<Self, Error> {
        if !Self::SIZES.contains(&size) {
            return Err(Error::Size);
        }
        let mut board = Self {
            size,
            shapes: Shapes::of(rule),
            table: ShapeTable::shared(),
            lines: [[LineBits::default(); 2 * STRIDE]; 4],
            point_shapes: [[PointShapes::default(); 2]; POINTS],
            now: Totals::empty(size, rule),
            past: Vec::new(),
            undo_log: Vec::new(),
        };
        for point in board.points() {
            for (lines, (line, place)) in board.lines.iter_mut().zip(lines_through(point)) {
                lines[line].free |= 1 << (place + CENTRE);
            }
        }
        for point in board.points() {
            board.refresh_around(point, 0);
        }
        board.undo_log.clear();
        Ok(board)
    }

    /// A board with these stones, in any order and number, and `turn` to move.
    /// Rows of five among them do not end the game.
    ///
    /// # Errors
    /// As [`new`](Self::new) and [`play`](Self::play).
    pub fn with_stones(
        size: u8,
        rule: Rule,
        stones: &[(Point, Stone)],
        turn: Stone,
    ) -> Result<Self, Error> {
        let mut board = Self::new(size, rule)?;
        for &(point, stone) in stones {
            board.set_turn(stone);
            board.play(point)?;
            board.now.is_won = false;
        }
        board.set_turn(turn);
        board.past.clear();
        Ok(board)
    }

    /// The length of a side.
    pub fn size(&self) -> u8 {
        self.size
    }

    /// The player to move.
    pub fn turn(&self) -> Stone {
        self.now.turn
    }

    /// The stone on a point.
    pub fn stone_at(&self, point: Point) -> Option<Stone> {
        let stones = self.lines[0][usize::from(point.y())].stones;
        let bit = 1 << (u32::from(point.x()) + CENTRE);
        [Stone::Black, Stone::White]
            .into_iter()
            .find(|&stone| stones[stone as usize] & bit != 0)
    }

    /// The move that led here.
    pub fn last_move(&self) -> Option<Point> {
        self.earlier_move(0)
    }

    /// The player who has made five.
    pub fn winner(&self) -> Option<Stone> {
        self.now.is_won.then_some(!self.turn())
    }

    /// Whether the game is won or the board full.
    pub fn is_over(&self) -> bool {
        self.now.is_won || self.now.free == 0
    }

    /// Places a stone for the player to move.
    ///
    /// # Errors
    /// If the point is off the board or taken, or the game is over.
    pub fn play(&mut self, point: Point) -> Result<(), Error> {
        if point.x().max(point.y()) >= self.size {
            Err(Error::OffBoard)
        } else if self.stone_at(point).is_some() {
            Err(Error::Taken)
        } else if self.is_over() {
            Err(Error::GameOver)
        } else {
            self.place(point);
            Ok(())
        }
    }

    /// Takes back the last move and returns it, if there is one.
    pub fn undo(&mut self) -> Option<Point> {
        let point;
        (point, self.now) = *self.past.last()?;
        self.past.truncate(self.past.len() - 1);
        for (changed, point_shapes) in self.undo_log.drain(self.now.undo_log_length..) {
            self.point_shapes[changed.index()] = point_shapes;
        }
        self.toggle(point);
        Some(point)
    }

    /// Places a stone on a point known to be free.
    pub(crate) fn place(&mut self, point: Point) {
        // With AVX2, a point's whole `PointValue` is added in one instruction.
        dispatch!(Level::new(), _ => self.place_inline(point));
    }

    #[inline(always)]
    fn place_inline(&mut self, point: Point) {
        self.now.undo_log_length = self.undo_log.len();
        self.past.push((point, self.now));
        let stone = self.turn();
        self.now.is_won = self.shapes_at(point, stone).is_at_least(Threat::Five);
        self.now.key ^= zobrist((point.index() as u32) << 1 | stone as u32);
        self.now.free -= 1;
        let taken = [PointShapes::default(); 2];
        self.now
            .replace(self.table, point, self.point_shapes[point.index()], taken);
        self.toggle(point);
        self.refresh_around(point, self.shapes.reach);
        self.set_turn(!stone);
    }

    fn set_turn(&mut self, turn: Stone) {
        self.now.key ^= if turn == self.turn() {
            0
        } else {
            WHITE_TO_MOVE
        };
        self.now.turn = turn;
    }

    fn toggle(&mut self, point: Point) {
        for (lines, (line, place)) in self.lines.iter_mut().zip(lines_through(point)) {
            lines[line].stones[self.now.turn as usize] ^= 1 << (place + CENTRE);
            lines[line].free ^= 1 << (place + CENTRE);
        }
    }

    /// Reads anew the shapes of the free points within `reach` along the lines through `centre`.
    #[inline(always)]
    fn refresh_around(&mut self, centre: Point, reach: u32) {
        // A copy can stay in registers.
        let (mut now, shapes, table) = (self.now, self.shapes, self.table);
        for (direction, (line, place)) in lines_through(centre).into_iter().enumerate() {
            let line = self.lines[direction][line];
            for (point, place) in free_near(line, STEPS[direction], centre, place, reach) {
                let shape =
                    |player: usize| shapes.get(line.stones[player] >> place, line.free >> place);
                let old = self.point_shapes[point.index()];
                let new = [
                    table.with(old[0], direction, shape(0)),
                    table.with(old[1], direction, shape(1)),
                ];
                self.point_shapes[point.index()] = new;
                self.undo_log.push((point, old));
                now.replace(table, point, old, new);
            }
        }
        self.now = now;
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Point> + use<> {
        let size = self.size;
        (0..size).flat_map(move |y| (0..size).filter_map(move |x| Point::new(x, y)))
    }

    pub(crate) fn hash_key(&self) -> u64 {
        self.now.key
    }

    /// The move that was made `back` moves before the last.
    #[inline]
    pub(crate) fn earlier_move(&self, back: usize) -> Option<Point> {
        self.past.iter().nth_back(back).map(|&(point, _)| point)
    }

    /// The worth of all the free points to `stone`.
    #[inline]
    pub(crate) fn sums(&self, stone: Stone) -> &PointValue {
        &self.now.sums[stone as usize]
    }

    /// What `stone` would make on a free point, or would have made on one that is now taken.
    #[inline]
    pub(crate) fn shapes_at(&self, point: Point, stone: Stone) -> PointShapes {
        self.point_shapes[point.index()][stone as usize]
    }

    #[inline]
    pub(crate) fn point_value(&self, point: Point, stone: Stone) -> &PointValue {
        self.table.point_value(self.shapes_at(point, stone))
    }

    /// The free points where either player would make a threat of any kind.
    pub(crate) fn useful_points(&self) -> Points {
        self.now.useful
    }

    /// The free points where `stone` would make this kind of four, or something stronger.
    pub(crate) fn threats(&self, stone: Stone, weakest: Threat) -> impl Iterator<Item = Point> {
        let pressing = self.now.pressing.iter();
        pressing.filter(move |&point| self.shapes_at(point, stone).is_at_least(weakest))
    }

    /// The points that a four by `stone` at `point` needs: that one, and those that may complete it.
    pub(crate) fn needed_by_four(&self, point: Point, stone: Stone) -> Points {
        let makes_four = |point, direction| self.shapes_at(point, stone).makes_four(direction);
        let lines = lines_through(point).into_iter().enumerate();
        lines
            .filter(|&(direction, _)| makes_four(point, direction))
            .flat_map(|(direction, (line, place))| {
                let near = free_near(
                    self.lines[direction][line],
                    STEPS[direction],
                    point,
                    place,
                    4,
                );
                near.map(|(other, _)| other)
                    .filter(move |&other| makes_four(other, direction))
            })
            .collect()
    }
}

impl Totals {
    fn empty(size: u8, rule: Rule) -> Self {
        Self {
            turn: Stone::Black,
            // One table may serve games of any size and rule, so their keys must differ.
            key: zobrist(1 << 16 | u32::from(size) << 1 | rule as u32),
            is_won: false,
            free: u16::from(size).pow(2),
            undo_log_length: 0,
            sums: Default::default(),
            useful: Points::default(),
            pressing: Points::default(),
        }
    }

    #[inline(always)]
    fn replace(
        &mut self,
        table: &ShapeTable,
        point: Point,
        old: [PointShapes; 2],
        new: [PointShapes; 2],
    ) {
        for player in 0..2 {
            self.sums[player].replace(
                table.point_value(old[player]),
                table.point_value(new[player]),
            );
        }
        let reaches = |threat| new[0].is_at_least(threat) | new[1].is_at_least(threat);
        self.useful.set(point, reaches(Threat::Building));
        self.pressing.set(point, reaches(Threat::Four));
    }
}
