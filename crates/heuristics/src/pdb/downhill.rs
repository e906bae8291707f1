//! Reads a distance from one bit an entry, by walking downhill to the goal.

use super::cells::Cells;
use super::table::{Entry, Placing, Table};

/// No table is this deep, so only a damaged one gives a longer walk.
const MAX_STEPS: u16 = 1000;

/// Counts the detours on a shortest way home from each placing. For a placing that cannot get home,
/// it counts those before the walk gets stuck.
///
/// Nearly every step waits for memory, so the walks take their steps together.
pub(super) fn detours<'a>(starts: impl Iterator<Item = (&'a Table, Placing)>) -> Vec<u8> {
    let mut walks: Vec<_> = starts.map(Walk::new).collect();
    let mut is_going = true;
    while std::mem::take(&mut is_going) {
        for walk in &mut walks {
            walk.is_odd = walk.entry.is_some_and(Entry::is_odd);
        }
        for walk in walks.iter_mut().filter(|walk| walk.entry.is_some()) {
            walk.advance();
            is_going = true;
        }
    }
    walks.iter().map(|walk| walk.detours).collect()
}

/// One walk, which tries one move at a time until it finds one that lowers the distance.
struct Walk<'a> {
    table: &'a Table,
    here: Placing,
    /// Whether the detours that are left from here are odd, once that has been read.
    is_odd_here: Option<bool>,
    steps: u16,
    detours: u8,
    /// The blank's region.
    region: Cells,
    /// The tiles whose moves have not all been tried, and where the first of them has yet to go.
    untried: (Cells, Cells),
    /// Moves towards home are tried first, as most of them lead downhill.
    towards: bool,
    /// The placing that is being tried, and its entry. There is none when the walk is over.
    there: Placing,
    entry: Option<Entry<'a>>,
    is_odd: bool,
}

impl<'a> Walk<'a> {
    fn new((table, start): (&'a Table, Placing)) -> Self {
        Self {
            table,
            here: start,
            is_odd_here: None,
            steps: 0,
            detours: 0,
            region: Cells::default(),
            untried: Default::default(),
            towards: true,
            there: start,
            entry: Some(table.entry(&start)),
            is_odd: false,
        }
    }

    /// Takes the move that was tried if it leads downhill, and picks the next to try.
    fn advance(&mut self) {
        // Going downhill, the bit stays on a move towards home and flips on one away from it.
        if self
            .is_odd_here
            .is_none_or(|here| (here == self.is_odd) == self.towards)
        {
            self.detours = self.detours.saturating_add((!self.towards).into());
            (self.here, self.is_odd_here) = (self.there, Some(self.is_odd));
            self.region = (self.table.index()).region(self.here.occupied, self.here.blank);
            (self.untried, self.towards) = (self.all_moves(), true);
            self.steps += 1;
            if self.steps == MAX_STEPS || self.table.is_home(&self.here, self.region) {
                self.entry = None;
                return;
            }
        }
        self.entry = self.next_move().map(|(from, to)| {
            self.there = self.here.slid(from, to);
            self.table.entry(&self.there)
        });
    }

    fn all_moves(&self) -> (Cells, Cells) {
        let grid = &self.table.index().grid;
        (self.here.occupied & grid.around(self.region), grid.all)
    }

    fn next_move(&mut self) -> Option<(usize, usize)> {
        let grid = &self.table.index().grid;
        loop {
            let (tiles, cells) = self.untried;
            let Some(from) = tiles.first() else {
                std::mem::take(&mut self.towards).then_some(())?;
                self.untried = self.all_moves();
                continue;
            };
            let nearer = grid.nearer(from, self.table.home_of(&self.here, from));
            let free = grid.around(Cells::only(from)) & self.region & cells;
            let wanted = if self.towards {
                free & nearer
            } else {
                free - nearer
            };
            if let Some(to) = wanted.first() {
                self.untried.1 = cells - Cells::only(to);
                return Some((from, to));
            }
            self.untried = (tiles - Cells::only(from), grid.all);
        }
    }
}
