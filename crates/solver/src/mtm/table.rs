//! Which colouring to use, and the table of its distances.
//!
//! The goal is painted in up to five bands, in the order in which its rows read. On the transposed
//! board the same is done to its columns, and the two together tell nearly every tile apart. On
//! random 15-puzzles that pair generates fewer nodes than blocks or diagonals do, although its
//! values are lower.

use deepen_board::Size;
use deepen_search::Cancel;
use deepen_tables::{Bytes, Store, TableError, off_pool};

use super::{
    build,
    entry::Entry,
    rank::{self, Counts},
    space::{BlankLine, Space},
};

/// Smaller tables are built about as quickly as they would be found on disk.
const SMALLEST_STORED: u64 = 1 << 19;

/// A fifth colour takes a third bit, and the sequences of more cells could then not be ranked.
const MAX_FIVE_COLOUR_CELLS: usize = 16;

/// Everything that decides a table's contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Plan {
    size: Size,
    /// The blank's goal cell.
    blank: usize,
    counts: Counts,
}

impl Plan {
    /// The plan of at most `most_lines` lines whose widest band is the narrowest.
    pub(super) fn new(size: Size, blank: usize, most_lines: u64) -> Self {
        let tiles = size.cells() as u8 - 1;
        let smallest = if size.cells() <= MAX_FIVE_COLOUR_CELLS {
            tiles / 5
        } else {
            0
        };
        let ascending = (0..=smallest).flat_map(|a| {
            (a..=(tiles - a) / 4).flat_map(move |b| {
                (b..=(tiles - a - b) / 3).flat_map(move |c| {
                    let rest = tiles - a - b - c;
                    (c..=rest / 2).map(move |d| [a, b, c, d, rest - d])
                })
            })
        });
        let plan = |counts| Self {
            size,
            blank,
            counts,
        };
        let affordable = ascending
            .map(plan)
            .filter(|plan| plan.lines() <= most_lines);
        let best = affordable.min_by_key(|plan| (plan.counts[4], !plan.lines()));
        let mut counts = best.map_or([0, 0, 0, 0, tiles], |plan| plan.counts);
        counts.sort_by_key(|&count| count == 0);
        plan(counts)
    }

    pub(super) fn lines(&self) -> u64 {
        rank::sequences(self.counts) * (self.size.width() + self.size.height()) as u64
    }

    pub(super) fn bytes(&self) -> u64 {
        rank::sequences(self.counts) * self.size.cells() as u64 / 2
    }

    pub(super) fn is_stored(&self, store: &Store) -> bool {
        self.lines() >= SMALLEST_STORED && store.has(&self.name())
    }

    fn name(&self) -> String {
        let [a, b, c, d, e] = self.counts;
        format!(
            "mtm-{}-blank{}-crossing-{a}-{b}-{c}-{d}-{e}",
            self.size, self.blank
        )
    }

    /// The colour of each goal cell.
    fn colours(&self) -> Vec<u64> {
        let band = |(colour, count)| std::iter::repeat_n(colour, usize::from(count));
        let mut colours: Vec<_> = (0..).zip(self.counts).flat_map(band).collect();
        colours.insert(self.blank, 0);
        colours
    }
}

/// An [`Entry`] for every line of one [`Plan`].
pub(super) struct Table {
    pub(super) space: Space,
    /// The colour of each goal cell.
    pub(super) colours: Vec<u64>,
    bytes: Bytes,
}

impl Table {
    /// Loads or builds the table.
    pub(super) fn new(plan: Plan, store: &Store, cancel: &Cancel) -> Result<Self, TableError> {
        let (space, colours) = (Space::new(plan.size, plan.counts), plan.colours());
        let goals = space.lines_of(
            colours
                .iter()
                .rfold(0, |all, colour| all << space.shapes[0].bits | colour),
            plan.blank,
        );
        let goals = goals.map(|line| space.index(space.shapes[0], line));
        let build = || build::entries(&space, goals, cancel);
        let bytes = if plan.lines() < SMALLEST_STORED {
            store.count(off_pool(build)?)
        } else {
            store.bytes(&plan.name(), cancel, || announced(plan, store, build))?
        };
        Ok(Self {
            space,
            colours,
            bytes,
        })
    }

    /// The entries of the lines along an axis, and whatever follows them.
    pub(super) fn entries(&self, along: usize) -> &[u8] {
        &self.bytes[along * build::layout(&self.space)[0]..]
    }

    /// The distance of a line, found by walking downhill.
    pub(super) fn distance(&self, line: BlankLine, along: usize) -> u8 {
        let downhill = |&(line, along): &(BlankLine, usize)| {
            let shape = self.space.shapes[along];
            let entry = Entry::read(self.entries(along), shape, self.space.index(shape, line));
            let number = (0..shape.length).find(|&it| entry.distance(shape, 1, it) == 0)?;
            Some((self.space.crossing(line, along, number), 1 - along))
        };
        let path = std::iter::successors(Some((line, along)), downhill).skip(1);
        path.take(usize::from(u8::MAX) - 1).count() as u8
    }
}

/// Tells the user of a build that takes long enough to be noticed.
fn announced<T>(plan: Plan, store: &Store, build: impl FnOnce() -> T) -> T {
    let note = |done| {
        if plan.lines() > 1 << 24 {
            let what = format_args!("a multi-tile table for {}", plan.size);
            store.note_building(what, plan.bytes(), done, 1);
        }
    };
    note(0);
    let built = build();
    note(1);
    built
}
