//! A puzzle and its positions.

use std::ops::Range;

use deepen_text::excerpt;

use super::cube::Cube;
use super::notation::{Role, Turn, evaluate};
use super::{Permutation, PuzzleBuilder};
use crate::Error;
use crate::error::invalid;

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    /// Pieces of one set with the same id are equal.
    pub id: u32,
    /// How far it is twisted.
    pub twist: usize,
    /// Its twist counts modulo this divisor of its set's twists, so 1 ignores it. With `None`, a
    /// goal counts the whole twist and a position follows the goal.
    pub modulus: Option<usize>,
}

impl From<u32> for Piece {
    fn from(id: u32) -> Self {
        Self {
            id,
            twist: 0,
            modulus: None,
        }
    }
}

/// Slots whose pieces can take one another's places, such as the corners of a cube.
#[derive(Clone, Debug)]
pub(crate) struct PieceSet {
    pub(crate) name: String,
    pub(crate) slots: usize,
    pub(crate) twists: usize,
    /// The number of its first sticker.
    pub(crate) first: usize,
    /// The colours that its pieces have.
    pub(crate) colours: Range<usize>,
}

impl PieceSet {
    pub(crate) fn stickers(&self) -> Range<usize> {
        self.first..self.first + self.slots * self.twists
    }

    /// The first sticker of each slot, which tells the slot's piece and twist.
    pub(crate) fn leading_stickers(&self) -> impl Iterator<Item = usize> + use<> {
        self.stickers().step_by(self.twists)
    }

    /// The sum of the twists that `permutation` gives to this set's pieces.
    pub(crate) fn twist_sum(&self, permutation: &Permutation) -> usize {
        let twist = |sticker| (permutation.at(sticker) - self.first) % self.twists;
        self.leading_stickers().map(twist).sum::<usize>() % self.twists
    }
}

/// An arrangement of a puzzle's pieces. It has a meaning only with the [`Puzzle`] that made it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Position(pub(crate) Vec<u8>);

/// A puzzle: its pieces, its moves and its goals.
#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) name: String,
    pub(crate) sets: Vec<PieceSet>,
    /// For each colour, the piece that shows it on the first sticker of a slot.
    pub(crate) colours: Vec<Piece>,
    pub(crate) goals: Vec<Position>,
    pub(super) turns: Vec<Turn>,
    /// The powers of turns that a solution is made of.
    pub(super) generators: Vec<(usize, i64)>,
    /// The names of the pieces by id, where the definition does not number them.
    pub(crate) labels: Vec<String>,
    /// The number that the definition gives to the piece with id 0.
    pub(crate) first_id: u32,
    pub(super) cube: Option<Cube>,
}

impl Puzzle {
    /// Begins a definition in Rust.
    pub fn builder(name: &str) -> PuzzleBuilder {
        PuzzleBuilder::new(name)
    }

    /// The name that the definition gives.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The first goal, from which scrambles start.
    pub fn goal(&self) -> &Position {
        &self.goals[0]
    }

    /// Whether `position` is one of the goals.
    pub fn is_solved(&self, position: &Position) -> bool {
        self.goals.contains(position)
    }

    /// The layout of the stickers, for the built-in `2x2x2` and `3x3x3`.
    pub fn cube(&self) -> Option<&Cube> {
        self.cube.as_ref()
    }

    /// The names of the moves that were taken for rotations of the whole puzzle, and so are never
    /// part of a solution.
    pub fn rotations(&self) -> impl Iterator<Item = &str> {
        let searched = |turn| self.generators.iter().any(|it| it.0 == turn);
        (self.turns.iter().enumerate())
            .filter(move |&(number, turn)| turn.role == Role::Rotation && !searched(number))
            .map(|(_, turn)| turn.name.as_str())
    }

    /// Solves with these moves alone. Each is a name or a power of one, such as `R` or `F2`.
    ///
    /// # Errors
    /// If one is not a move of the puzzle.
    pub fn with_moves<'a>(
        mut self,
        names: impl IntoIterator<Item = &'a str>,
    ) -> Result<Self, Error> {
        let find = |name| super::notation::single_move(&self.turns, name);
        self.generators = names.into_iter().map(find).collect::<Result<_, _>>()?;
        Ok(self)
    }

    /// Replaces the goals. Scrambles then start from the first of the new ones.
    ///
    /// # Errors
    /// If there are none or over 1,000, or one is a position of another puzzle.
    pub fn with_goals(mut self, goals: Vec<Position>) -> Result<Self, Error> {
        goals.iter().try_for_each(|goal| self.check(goal))?;
        if !(1..=PuzzleBuilder::MAX_GOALS).contains(&goals.len()) {
            return Err(invalid!("a puzzle needs from 1 to 1,000 goals"));
        }
        self.goals = goals;
        Ok(self)
    }

    /// Also takes for a goal whatever the puzzle's rotations turn a goal into.
    ///
    /// # Errors
    /// If the definition has no rotations, or they make more than 1,000 goals.
    pub fn in_any_orientation(mut self) -> Result<Self, Error> {
        let rotations = self.turns.iter().filter(|it| it.role == Role::Rotation);
        if rotations.clone().next().is_none() {
            return Err(invalid!("the puzzle has no rotations, such as x, y or Uv"));
        }
        let mut next = 0;
        while next < self.goals.len() {
            for rotation in rotations.clone() {
                let turned = Position(rotation.permutation.apply(&self.goals[next].0));
                if !self.goals.contains(&turned) {
                    self.goals.push(turned);
                }
            }
            if self.goals.len() > PuzzleBuilder::MAX_GOALS {
                return Err(invalid!("the rotations make more than 1,000 goals"));
            }
            next += 1;
        }
        Ok(self)
    }

    /// The position that `moves`, such as `R U R'` or `[R, U]2`, make from the goal.
    ///
    /// A built-in cube is then read as it is held, so after `x` the new top face is called `U`.
    ///
    /// # Errors
    /// If the text is not a sequence of this puzzle's moves.
    pub fn scramble(&self, moves: &str) -> Result<Position, Error> {
        let position = self.apply(self.goal(), moves)?;
        Ok(match &self.cube {
            Some(cube) => cube.as_held(position, &self.generator_permutations()),
            None => position,
        })
    }

    /// The position after making `moves` from `position`.
    ///
    /// # Errors
    /// If the text is not a sequence of this puzzle's moves, or the position is of another puzzle.
    pub fn apply(&self, position: &Position, moves: &str) -> Result<Position, Error> {
        self.check(position)?;
        let permutation = evaluate(&self.turns, self.stickers(), moves)?;
        Ok(Position(permutation.apply(&position.0)))
    }

    /// The position with these pieces, slot by slot and set after set.
    ///
    /// # Errors
    /// If they are not the pieces of the goal.
    pub fn position(&self, pieces: &[Piece]) -> Result<Position, Error> {
        let slots = self.slots();
        if pieces.len() != slots {
            let given = pieces.len();
            return Err(invalid!(
                "the puzzle has {slots} pieces, but the list has {given}"
            ));
        }
        let (mut colours, mut pieces) = (Vec::with_capacity(self.stickers()), pieces.iter());
        // How many more stickers may have each colour. The first goal is itself made here.
        let mut left = [if self.goals.is_empty() { u16::MAX } else { 0 }; 256];
        (self.goals.iter().take(1).flat_map(|goal| &goal.0))
            .for_each(|&colour| left[usize::from(colour)] += 1);
        for set in &self.sets {
            for piece in pieces.by_ref().take(set.slots) {
                let (first, modulus) = self.colours_of(set, piece)?;
                let mut twist = piece.twist % modulus;
                for _ in 0..set.twists {
                    let colour = first + twist;
                    left[colour] = left[colour].checked_sub(1).ok_or_else(|| {
                        let (label, set) = (self.label(piece.id), &set.name);
                        invalid!("{set} has piece {label} more often than the goal does")
                    })?;
                    colours.push(colour as u8);
                    twist = if twist + 1 == modulus { 0 } else { twist + 1 };
                }
            }
        }
        Ok(Position(colours))
    }

    /// The first of the colours of `piece`, and how many it has.
    fn colours_of(&self, set: &PieceSet, piece: &Piece) -> Result<(usize, usize), Error> {
        let (name, label) = (&set.name, || self.label(piece.id));
        if piece.twist >= set.twists {
            let (twist, twists) = (piece.twist, set.twists);
            return Err(invalid!("a twist of {name} is below {twists}, not {twist}"));
        }
        // A piece's colours with the whole twist come before any that ignore some of it.
        let first = set.colours.clone().find(|&colour| {
            let known = &self.colours[colour];
            known.id == piece.id && (piece.modulus.is_none() || known.modulus == piece.modulus)
        });
        let first = first.ok_or_else(|| match piece.modulus {
            None => invalid!("{name} has no piece {}", label()),
            Some(_) => invalid!("{name} has no piece {} whose twist is ignored", label()),
        })?;
        Ok((first, self.colours[first].modulus.unwrap_or(1)))
    }

    fn label(&self, id: u32) -> String {
        match self.labels.get(id as usize) {
            Some(label) => excerpt(label),
            None => (u64::from(id) + u64::from(self.first_id)).to_string(),
        }
    }

    /// The pieces of `position`, slot by slot and set after set.
    pub fn pieces<'a>(&'a self, position: &'a Position) -> impl Iterator<Item = Piece> + 'a {
        let stickers = self.sets.iter().flat_map(PieceSet::leading_stickers);
        stickers.filter_map(|it| self.colours.get(usize::from(*position.0.get(it)?)).copied())
    }

    /// `position` as text that [`parse_position`](Self::parse_position) reads: the facelet letters
    /// of a built-in cube, or else the pieces, as in `2 1:2 3:1 / 1 2`. A twist follows its piece
    /// after a colon, and a slash ends each set but the last.
    pub fn format_position(&self, position: &Position) -> String {
        if let Some(cube) = &self.cube {
            return cube.facelets(position);
        }
        let (mut text, mut pieces) = (String::with_capacity(96), self.pieces(position));
        let mut number = itoa::Buffer::new();
        for set in &self.sets {
            for piece in pieces.by_ref().take(set.slots) {
                text.push_str(match self.labels.get(piece.id as usize) {
                    Some(label) => label,
                    None => number.format(u64::from(piece.id) + u64::from(self.first_id)),
                });
                if piece.twist > 0 {
                    text.push(':');
                    text.push_str(number.format(piece.twist));
                }
                text.push(' ');
            }
            text.push_str("/ ");
        }
        text.truncate(text.len().saturating_sub(3));
        text
    }

    /// Refuses a position that cannot be one of this puzzle's.
    pub(crate) fn check(&self, position: &Position) -> Result<(), Error> {
        let mut surplus = [0_i16; 256];
        for (&found, &wanted) in position.0.iter().zip(&self.goal().0) {
            surplus[usize::from(found)] += 1;
            surplus[usize::from(wanted)] -= 1;
        }
        (position.0.len() == self.stickers() && surplus == [0; 256])
            .then_some(())
            .ok_or_else(|| invalid!("the position belongs to another puzzle"))
    }

    pub(crate) fn stickers(&self) -> usize {
        self.sets.last().map_or(0, |set| set.stickers().end)
    }

    pub(crate) fn slots(&self) -> usize {
        self.sets.iter().map(|set| set.slots).sum()
    }

    pub(crate) fn generator_permutations(&self) -> Vec<Permutation> {
        let power = |&(turn, power): &(usize, i64)| self.turns[turn].permutation.power(power);
        self.generators.iter().map(power).collect()
    }
}
