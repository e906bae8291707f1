//! The facelets of the built-in cubes.

use super::builtin::{Slots, find_slot};
use super::{Permutation, Position};
use crate::Error;
use crate::error::invalid;

pub(super) const EDGES: Slots = (
    "EDGES",
    &[
        "UR", "UF", "UL", "UB", "DR", "DF", "DL", "DB", "FR", "FL", "BL", "BR",
    ],
);
pub(super) const CORNERS: Slots = (
    "CORNERS",
    &["UFR", "ULF", "UBL", "URB", "DRF", "DFL", "DLB", "DBR"],
);

/// Each face in the order of a facelet string, with the faces above, below, left and right of it.
const FACES: [&[u8; 5]; 6] = [b"UBFLR", b"RUDFB", b"FUDLR", b"DFBLR", b"LUDBF", b"BUDRL"];

/// Where the stickers of a built-in cube lie on its faces.
#[derive(Clone, Debug)]
pub struct Cube {
    size: usize,
    sets: Vec<Slots>,
    /// The face that each sticker is on. A colour is numbered as the sticker that is its home.
    faces: Vec<u8>,
    /// The sticker at each place of a facelet string.
    layout: Vec<usize>,
    /// The solved cube, held in each of the 24 ways.
    orientations: Vec<Permutation>,
    /// The stickers that tell how the cube is held: the centres, or a corner that stays still.
    reference: Vec<usize>,
}

impl Cube {
    pub(super) fn new(size: usize, sets: &[Slots], orientations: &[Position]) -> Self {
        let slots = || {
            sets.iter()
                .flat_map(|set| set.1.iter().map(|it| it.as_bytes()))
        };
        let stickers: Vec<(&[u8], u8)> =
            (slots().flat_map(|slot| slot.iter().map(move |&face| (slot, face)))).collect();
        let mut layout = Vec::new();
        for &[face, above, below, left, right] in FACES {
            for place in 0..size * size {
                let (row, column, last) = (place / size, place % size, size - 1);
                let sides = [
                    (0, row, above),
                    (last, row, below),
                    (0, column, left),
                    (last, column, right),
                ];
                let touched: Vec<_> = sides
                    .iter()
                    .filter(|it| it.0 == it.1)
                    .map(|it| it.2)
                    .collect();
                layout.extend(stickers.iter().position(|&(slot, on)| {
                    on == face
                        && slot.len() == touched.len() + 1
                        && touched.iter().all(|it| slot.contains(it))
                }));
            }
        }
        let is_reference = |slot: &[u8]| {
            if size == 2 {
                slot == b"DLB"
            } else {
                slot.len() == 1
            }
        };
        Self {
            size,
            sets: sets.to_vec(),
            faces: stickers.iter().map(|it| it.1).collect(),
            layout,
            orientations: orientations
                .iter()
                .map(|it| it.0.iter().copied().collect())
                .collect(),
            reference: (0..stickers.len())
                .filter(|&it| is_reference(stickers[it].0))
                .collect(),
        }
    }

    /// The number of pieces along an edge.
    pub fn size(&self) -> usize {
        self.size
    }

    /// For each facelet, the letter of the face that its colour belongs to. The faces come in the
    /// order `URFDLB`, each row by row as it lies in the usual net.
    pub fn facelets(&self, position: &Position) -> String {
        let face = |&sticker: &usize| self.faces.get(usize::from(*position.0.get(sticker)?));
        self.layout
            .iter()
            .filter_map(face)
            .map(|&it| char::from(it))
            .collect()
    }

    /// Renames the colours after the faces that they now belong to, unless `moves` can turn the
    /// cube back themselves.
    pub(super) fn as_held(&self, position: Position, moves: &[Permutation]) -> Position {
        let agrees = |a: &[u8], b: &[u8]| self.reference.iter().all(|&it| a[it] == b[it]);
        let stays = moves.iter().all(|it| agrees(it, &self.orientations[0]));
        match self.orientations.iter().find(|it| agrees(it, &position.0)) {
            Some(held) if stays => {
                Position(Permutation::from_iter(position.0).apply(&held.inverse()))
            }
            _ => position,
        }
    }

    /// The position that `letters` show, in the order of [`facelets`](Self::facelets). Any six
    /// letters may stand for the colours.
    pub(crate) fn read(&self, letters: &[char]) -> Result<Position, Error> {
        let (count, each) = (self.layout.len(), self.size * self.size);
        if letters.len() != count {
            return Err(invalid!(
                "{} facelets are given, but the cube needs {count} on one line; \
                 if these are moves, put spaces between them",
                letters.len()
            ));
        }
        let mut seen = vec![' '; count];
        for (&sticker, letter) in self.layout.iter().zip(letters) {
            let times = letters.iter().filter(|&it| it == letter).count();
            if times != each {
                return Err(invalid!(
                    "{times} facelets are {letter}; each colour has {each}"
                ));
            }
            seen[sticker] = *letter;
        }
        let face_of = self.faces_of_colours(&seen);
        let mut colours = Vec::new();
        for &(_, slots) in &self.sets {
            let first = colours.len();
            for slot in slots {
                let shown = &seen[colours.len()..][..slot.len()];
                let face = |colour: &char| {
                    face_of
                        .iter()
                        .find(|it| it.0 == *colour)
                        .map_or('?', |it| it.1)
                };
                let found = find_slot(slots, &shown.iter().map(face).collect::<String>());
                let shown = String::from_iter(shown);
                let (piece, twist) = found
                    .ok_or_else(|| invalid!("no piece has the colours {shown}, seen at {slot}"))?;
                let home = first + piece * slot.len();
                if colours.contains(&(home as u8)) {
                    return Err(invalid!("two pieces have the colours {shown}"));
                }
                colours
                    .extend((0..slot.len()).map(|side| (home + (side + twist) % slot.len()) as u8));
            }
        }
        Ok(Position(colours))
    }

    /// Pairs colours with faces, given the colour of each sticker.
    fn faces_of_colours(&self, seen: &[char]) -> Vec<(char, char)> {
        let pair = |&sticker: &usize| (seen[sticker], char::from(self.faces[sticker]));
        let mut pairs: Vec<_> = self.reference.iter().map(pair).collect();
        if self.size == 2 {
            // Without centres, opposite colours are those that share no corner.
            for ((colour, _), opposite) in pairs.clone().into_iter().zip(['U', 'R', 'F']) {
                let meets = |other: char| {
                    seen.chunks(3)
                        .any(|it| it.contains(&colour) && it.contains(&other))
                };
                pairs.extend(
                    seen.iter()
                        .find(|&&other| !meets(other))
                        .map(|&it| (it, opposite)),
                );
            }
        }
        pairs
    }
}
