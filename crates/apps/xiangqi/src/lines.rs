//! Where a chariot or a cannon reaches along one rank or file, for every way to fill that line.

use std::sync::LazyLock;

use crate::Square;
use crate::square::Squares;

/// The ways to fill the longer kind of line, a file.
const OCCUPANCIES: usize = 1 << 10;
/// The points of the first file on ranks 0 to 7, which are those in a set's lower half.
const LOW_FILE: u64 = 0x8040_2010_0804_0201;

/// What can be seen along the rank and the file of a point.
#[derive(Clone, Copy)]
pub(crate) struct SliderAttacks {
    /// The points up to and including the first piece in each direction.
    pub(crate) open: Squares,
    /// The points after those, up to and including the second piece. A cannon attacks them.
    pub(crate) screened: Squares,
}

struct Tables {
    /// By place and filling, the open and the screened places of a line.
    sights: [[[u16; 2]; OCCUPANCIES]; 10],
    /// By a set of ranks, its points on the first file.
    files: [Squares; OCCUPANCIES],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| Tables {
    sights: std::array::from_fn(|place| std::array::from_fn(|filled| along_line(place, filled))),
    files: std::array::from_fn(|ranks| {
        (0..10).fold(0, |set, rank| {
            set | (ranks as Squares >> rank & 1) << (9 * rank)
        })
    }),
});

fn along_line(place: usize, filled: usize) -> [u16; 2] {
    let mut seen = [0; 2];
    for step in [1, -1] {
        let places = (1..10).filter_map(|n| place.checked_add_signed(n * step));
        let mut passed = 0;
        for other in places.filter(|&other| other < 10) {
            if let Some(seen) = seen.get_mut(passed) {
                *seen |= 1 << other;
            }
            passed += filled >> other & 1;
        }
    }
    seen
}

impl SliderAttacks {
    #[inline(always)]
    pub(crate) fn from(square: Square, occupied: Squares) -> Self {
        let (tables, file, rank) = (&*TABLES, square.file() as usize, square.rank() as usize);
        let on_rank = (occupied >> (9 * rank)) as usize & 0x1ff;
        // The multiplication gathers every ninth bit in the top byte.
        let shifted = occupied >> file;
        let low = (shifted as u64 & LOW_FILE).wrapping_mul(0x0101_0101_0101_0101) >> 56;
        let on_file =
            low as usize | (shifted >> 64) as usize & 0x100 | (shifted >> 72) as usize & 0x200;
        let (across, along) = (tables.sights[file][on_rank], tables.sights[rank][on_file]);
        let points = |kind: usize| {
            Squares::from(across[kind] & 0x1ff) << (9 * rank)
                | tables.files[usize::from(along[kind]) % OCCUPANCIES] << file
        };
        Self {
            open: points(0),
            screened: points(1),
        }
    }
}
