//! The tables and automata that a solver has in memory, and what it would cost to get others.

use std::collections::BTreeSet;
use std::sync::Arc;

use deepen_board::Size;
use deepen_heuristics::pdb::{BINOMIAL, Builder, Index, Shape, Table};
use deepen_search::Cancel;
use deepen_tables::{Bytes, OnceMap, Store, TableError};
use rayon::prelude::*;

use crate::automaton::Automaton;

/// Seconds of one thread for each byte of a table that is built, and of one that is loaded.
const BUILD_SECONDS: f64 = 12e-9;
const LOAD_SECONDS: f64 = 0.1e-9;
/// Seconds that go into any file.
const FILE_SECONDS: f64 = 0.2e-3;
/// Builds that take less than this pass without a note.
const NOTICEABLE_SECONDS: f64 = 0.5;
/// While a table is built, it takes this many times its size.
const BUILD_ROOM: u64 = 3;
/// The seconds and the bytes that a build takes for each set of cells that the tiles can occupy.
/// With few tiles, these are most of its cost.
const SET_SECONDS: f64 = 0.4e-6;
const SET_ROOM: u64 = 200;

/// Something that the registry can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Item {
    Table(Shape),
    /// An automaton, by its size and depth.
    Automaton(Size, u32),
}

impl Item {
    fn size(self) -> Size {
        match self {
            Self::Table(shape) => shape.size(),
            Self::Automaton(size, _) => size,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Table(shape) => format!("pattern-{shape}"),
            Self::Automaton(size, depth) => format!("moves-{size}-{depth}"),
        }
    }

    /// Roughly: its bytes, the bytes more that it takes while it is built, and the seconds that
    /// one thread needs for that.
    fn needs(self) -> (u64, u64, f64) {
        match self {
            Self::Table(shape) => {
                let bytes = shape.rough_bytes();
                let sets = u64::from(BINOMIAL[shape.size().cells()][shape.tiles()]);
                let seconds = (bytes as f64 * BUILD_SECONDS).max(sets as f64 * SET_SECONDS);
                let room = bytes * BUILD_ROOM + sets * SET_ROOM;
                (bytes, room, 5.0 * FILE_SECONDS + seconds)
            }
            Self::Automaton(size, depth) => {
                let exits = |side: usize| 2.0 - 2.0 / side as f64;
                let branching = (exits(size.width()) + exits(size.height()) - 1.0).max(1.0);
                let strings = 5.0 * branching.powi(depth as i32);
                let all = strings * size.cells() as f64;
                (
                    all as u64 / 2,
                    strings as u64 * 100 * rayon::current_num_threads().min(size.cells()) as u64,
                    all * 30e-9,
                )
            }
        }
    }
}

/// What it takes to get some items.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Price {
    pub(crate) seconds: f64,
    /// At the peak, beyond what is in memory.
    pub(crate) bytes: u64,
}

impl Price {
    /// The seconds to list a small pool of tables of this many `bytes` each, and to load it.
    pub(super) fn least_of_pool(bytes: u64) -> f64 {
        20.0 * (FILE_SECONDS + bytes as f64 * LOAD_SECONDS)
    }

    /// The seconds that the automata among `items` are reckoned to cost whether or not they are in
    /// hand: a part of the time to build them, as they mostly are.
    pub(crate) fn of_automata(items: &BTreeSet<Item>) -> f64 {
        items
            .iter()
            .filter(|item| matches!(item, Item::Automaton(..)))
            .map(|item| item.needs().2 / 16.0)
            .sum()
    }
}

pub(crate) struct TableRegistry {
    pub(crate) store: Arc<Store>,
    indexes: OnceMap<(Size, usize), Index>,
    tables: OnceMap<Shape, Table>,
    automata: OnceMap<(Size, u32), Automaton>,
}

impl TableRegistry {
    pub(crate) fn new(store: Arc<Store>) -> Self {
        Self {
            store,
            indexes: OnceMap::default(),
            tables: OnceMap::default(),
            automata: OnceMap::default(),
        }
    }

    pub(crate) fn loaded_table(&self, shape: Shape) -> Option<Arc<Table>> {
        self.tables.get(&shape)
    }

    fn is_loaded(&self, item: Item) -> bool {
        match item {
            Item::Table(shape) => self.tables.get(&shape).is_some(),
            Item::Automaton(size, depth) => self.automata.get(&(size, depth)).is_some(),
        }
    }

    pub(crate) fn price(&self, items: &BTreeSet<Item>) -> Price {
        // Building is bound by memory, so it gains little beyond a few threads.
        let threads = rayon::current_num_threads().min(8) as f64;
        let (mut price, mut most_room) = (Price::default(), 0);
        for &item in items.iter().filter(|&&item| !self.is_loaded(item)) {
            let (bytes, room, seconds) = item.needs();
            price.bytes += bytes;
            price.seconds += FILE_SECONDS + bytes as f64 * LOAD_SECONDS;
            if !self.store.has(&item.name()) {
                price.seconds += seconds / threads;
                most_room = most_room.max(room);
            }
        }
        price.bytes += most_room;
        price
    }

    /// Gets every item in memory, if they fit the memory limit beside those that already are.
    pub(crate) fn load(&self, items: &BTreeSet<Item>, cancel: &Cancel) -> Result<(), TableError> {
        if items.iter().all(|&item| self.is_loaded(item)) {
            return Ok(());
        }
        let price = self.price(items);
        self.store.check_room(price.bytes)?;
        let (stored, missing): (Vec<Item>, Vec<Item>) = items
            .iter()
            .partition(|item| self.is_loaded(**item) || self.store.has(&item.name()));
        let is_noticeable = !missing.is_empty() && price.seconds > NOTICEABLE_SECONDS;
        let get = |item, builder: &mut Option<Builder>| match item {
            Item::Table(shape) => self.table_by(shape, builder, cancel).map(drop),
            Item::Automaton(size, depth) => self.automaton(size, depth, cancel).map(drop),
        };
        let announce = |done| {
            if is_noticeable {
                let what = format!("tables for {}", missing[0].size());
                let bytes = missing.iter().map(|item| item.needs().0).sum();
                self.store.note_building(what, bytes, done, missing.len());
            }
        };
        announce(0);
        let mut builder = None;
        for (&item, done) in missing.iter().zip(1..) {
            get(item, &mut builder)?;
            announce(done);
        }
        stored
            .into_par_iter()
            .try_for_each(|item| get(item, &mut None))
    }

    pub(crate) fn table(&self, shape: Shape, cancel: &Cancel) -> Result<Arc<Table>, TableError> {
        self.table_by(shape, &mut None, cancel)
    }

    /// Leaves the builder, if it needed one, for the next table of the same index.
    fn table_by(
        &self,
        shape: Shape,
        builder: &mut Option<Builder>,
        cancel: &Cancel,
    ) -> Result<Arc<Table>, TableError> {
        self.tables.get_or_make(shape, cancel, || {
            let index = self
                .indexes
                .get_or_make((shape.size(), shape.tiles()), cancel, || {
                    Ok(shape.index(cancel)?)
                })?;
            let bytes = self.store.bytes(&Item::Table(shape).name(), cancel, || {
                let builder = match builder.take().filter(|it| it.builds(shape)) {
                    Some(kept) => builder.insert(kept),
                    None => builder.insert(Builder::new(index.clone(), cancel)?),
                };
                Ok(builder.build(shape, cancel)?.into_bytes())
            })?;
            Ok(Table::from_bytes(shape, index, bytes)?)
        })
    }

    pub(crate) fn automaton(
        &self,
        size: Size,
        depth: u32,
        cancel: &Cancel,
    ) -> Result<Arc<Automaton>, TableError> {
        self.automata.get_or_make((size, depth), cancel, || {
            let build = || {
                let built = Automaton::build(size, depth, cancel).ok_or(TableError::Cancelled)?;
                Ok(Bytes::copy_of(built.as_ref())?)
            };
            Ok(Automaton::new(
                size,
                self.store
                    .bytes(&Item::Automaton(size, depth).name(), cancel, build)?,
            ))
        })
    }
}
