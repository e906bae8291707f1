//! Breadth-first search over a [`Space`], which writes each line's [`Entry`] as it expands it.
//!
//! Neighbours' distances differ by at most one, so two bits hold a distance modulo 3 (Breyer and
//! Korf 2010). Threads only read those: they list the lines to mark, and the marks are made between
//! their rounds.

use deepen_search::Cancel;
use deepen_search::blocks::prefetch;
use deepen_tables::{Bytes, BytesMut, TableError, zeroed};
use rayon::prelude::*;

use super::entry::Entry;
use super::space::{Shape, Space};

const LINES_PER_WORD: usize = 32;
const LOW_BITS: u64 = u64::MAX / 3;
/// The words that a thread takes at a time.
const TASK: usize = 128;
const TASKS_PER_THREAD: usize = 8;

/// Where the entries of the columns start, which follow those of the rows, and where they end.
pub(super) fn layout(space: &Space) -> [usize; 2] {
    let bytes = |along| Entry::bytes(space.shapes[along], words(space, along) * LINES_PER_WORD);
    [bytes(0), bytes(0) + bytes(1)]
}

fn words(space: &Space, along: usize) -> usize {
    space.len(along).div_ceil(LINES_PER_WORD)
}

/// The entries of all lines, for their distances from the nearer of `goals`.
pub(super) fn entries(
    space: &Space,
    goals: [u32; 2],
    cancel: &Cancel,
) -> Result<Bytes, TableError> {
    let [middle, end] = layout(space);
    let mut table = zeroed(end + size_of::<Entry>())?;
    let entries: [&mut [u8]; 2] = table[..end].split_at_mut(middle).into();
    let mut marks = [Marks::new(words(space, 0))?, Marks::new(words(space, 1))?];
    // A mark alone would take the lines of three levels back for the frontier again.
    let mut expanded = [0, 1].map(|along| vec![0; words(space, along)]);
    let mut lists = vec![Vec::new(); TASKS_PER_THREAD * rayon::current_num_threads()];
    let round = TASK * lists.len();

    (0..2).for_each(|along| marks[along].set(&goals[along..=along], 1));
    for mark in [1, 2, 3].into_iter().cycle() {
        let mut is_last = true;
        for along in 0..2 {
            let task_bytes = Entry::bytes(space.shapes[along], TASK * LINES_PER_WORD);
            let entries = entries[along].chunks_mut(task_bytes * lists.len());
            let rounds = expanded[along].chunks_mut(round).zip(entries);
            for (first, (expanded, entries)) in (0..).step_by(round).zip(rounds) {
                if cancel.is_cancelled() {
                    return Err(TableError::Cancelled);
                }
                let level = Level {
                    space,
                    along,
                    marks: &marks,
                    mark,
                };
                let parts = expanded.par_chunks_mut(TASK);
                let tasks = (&mut lists, parts, entries.par_chunks_mut(task_bytes));
                (tasks.into_par_iter().enumerate()).for_each(
                    |(task, (list, expanded, entries))| {
                        level.expand(first + task * TASK, expanded, entries, list);
                    },
                );
                for list in &mut lists {
                    is_last &= list.is_empty();
                    marks[1 - along].set(list, mark % 3 + 1);
                    list.clear();
                }
            }
        }
        if is_last {
            break;
        }
    }
    Ok(table.freeze())
}

/// Two bits for each line of one axis: 0 if it is unreached, or else 1 plus its distance modulo 3.
struct Marks(BytesMut);

impl Marks {
    fn new(words: usize) -> Result<Self, TableError> {
        Ok(Self(zeroed(words * size_of::<u64>())?))
    }

    /// Marks lines that are unreached or have `mark` already.
    fn set(&mut self, lines: &[u32], mark: u8) {
        let bytes = &mut *self.0;
        for &line in lines {
            bytes[line as usize / 4] |= mark << (line % 4 * 2);
        }
    }

    /// The low bit of each field of one word that has `mark`.
    #[inline]
    fn fields_with(&self, word: usize, mark: u8) -> u64 {
        let fields = u64::from_le_bytes(self.0.as_chunks().0[word]);
        let differences = fields ^ (u64::from(mark) * LOW_BITS);
        !(differences | differences >> 1) & LOW_BITS
    }
}

/// The lines of one axis at one distance.
struct Level<'a> {
    space: &'a Space,
    along: usize,
    marks: &'a [Marks; 2],
    mark: u8,
}

impl Level<'_> {
    /// Expands those in the words from `first` on, to which `expanded` and `entries` belong. Lists
    /// the unreached lines that cross them.
    fn expand(&self, first: usize, expanded: &mut [u64], entries: &mut [u8], list: &mut Vec<u32>) {
        let mut lines = Vec::new();
        for (word, expanded) in expanded.iter_mut().enumerate() {
            let mut fields =
                self.marks[self.along].fields_with(first + word, self.mark) & !*expanded;
            *expanded |= fields;
            while fields != 0 {
                lines.push((word * LINES_PER_WORD) as u32 + fields.trailing_zeros() / 2);
                fields &= fields - 1;
            }
        }
        self.space.shapes[self.along].specialise(
            #[inline(always)]
            |shape| {
                self.list_crossing(shape, (first * LINES_PER_WORD) as u32, &lines, list);
                self.compare(shape, &lines, entries, list);
            },
        );
    }

    /// Lists all lines that cross `lines`, which count from `first`, and starts to fetch their marks.
    #[inline(always)]
    fn list_crossing(&self, shape: Shape, first: u32, lines: &[u32], list: &mut Vec<u32>) {
        let (space, marks, mut hint) = (self.space, self.marks[1 - self.along].0.as_ptr(), 0);
        let transposition = &space.transpositions[self.along];
        list.resize(lines.len() * usize::from(shape.length), 0);
        for (&line, slots) in lines.iter().zip(list.chunks_exact_mut(shape.length.into())) {
            let line = space.line(first + line, &mut hint);
            for (number, slot) in (0..).zip(slots) {
                *slot = space.index(shape, transposition.crossing(shape, line, number));
                prefetch(marks.wrapping_add(*slot as usize / 4));
            }
        }
    }

    /// Writes the entries of `lines`, and keeps only the unreached ones in `list`.
    #[inline(always)]
    fn compare(&self, shape: Shape, lines: &[u32], entries: &mut [u8], list: &mut Vec<u32>) {
        let (marks, nearer) = (&*self.marks[1 - self.along].0, (self.mark + 1) % 3 + 1);
        let (slots, mut kept) = (list.as_mut_slice(), 0);
        for (at, &line) in (0..).step_by(shape.length.into()).zip(lines) {
            let mut entry = Entry::default();
            for number in 0..shape.length {
                let crossing = slots[at + usize::from(number)];
                let mark = marks[crossing as usize / 4] >> (crossing % 4 * 2) & 3;
                entry.set(shape, number, mark == nearer, mark == self.mark);
                slots[kept] = crossing;
                kept += usize::from(mark == 0);
            }
            entry.write(entries, shape, line);
        }
        list.truncate(kept);
    }
}
