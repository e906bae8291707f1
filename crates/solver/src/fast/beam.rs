//! Beam search: breadth-first, keeping only the best-scoring states of each level.

use deepen_board::{Move, Slide};
use deepen_search::Meter;

use super::window::{self, Offset, Scoring, Window};
use super::working_board::{Area, WorkingBoard};
use crate::types::Metric;

/// The search gives up after this many levels without a better score.
const PATIENCE: usize = 50;
/// The links that no state needs are dropped when there are this many for each state of the width.
const LINKS_PER_STATE: usize = 32;
/// A wide level is expanded in parts of this many states, with a look at the limits after each.
const STATES_PER_TICK: usize = 1024;

/// How to search a window.
#[derive(Clone, Copy)]
pub(super) struct Beam {
    pub(super) metric: Metric,
    pub(super) scoring: Scoring,
    /// The states kept at each level.
    pub(super) width: usize,
    /// The most levels.
    pub(super) depth: usize,
}

impl Beam {
    /// A beam narrower than this does no better than construction.
    pub(super) const NARROWEST: usize = 4;

    /// The widest beam over `area` that fits in this many bytes.
    pub(super) fn widest(metric: Metric, area: &Area, bytes: usize) -> usize {
        let children = match metric {
            Metric::SingleTile => 3,
            Metric::MultiTile => area.rows.len().max(area.columns.len()),
        };
        // Each state has two levels, its children with their ranks, its links with their new
        // numbers, and up to 32 hashes. Vectors may be twice as large as their contents.
        let level = size_of::<Node>() + size_of::<Offset>() * (area.len().min(Window::CELLS) + 1);
        let links = LINKS_PER_STATE * (2 * size_of::<Link>() + 4);
        let state = 2 * level + 2 * children * (size_of::<Child>() + 8) + links + 32 * 4;
        (bytes / state).min(u32::MAX as usize / (4 * LINKS_PER_STATE))
    }

    /// The moves within `area` that solve it, or else those to the best score found.
    pub(super) fn search(
        self,
        working: &WorkingBoard,
        area: &Area,
        meter: &mut Meter<'_>,
    ) -> Vec<Move> {
        let (window, offsets) = Window::new(working, area, self.scoring);
        let mut run = Run::new(&window, &offsets, self.metric, self.width);
        let (mut least, mut best_depth, mut depth) = (run.level.nodes[0].score, 0, 0);
        while depth < self.depth.min(best_depth + PATIENCE) && run.solved().is_none() {
            if !run.advance_while(|states| meter.tick(states as u64).is_ok()) {
                break;
            }
            depth += 1;
            match run.level.nodes.iter().min_by_key(|node| node.score) {
                Some(node) if node.score < least => {
                    (least, run.best, best_depth) = (node.score, node.link, depth);
                }
                Some(_) => {}
                None => break,
            }
        }
        let slides = run.path(run.solved().unwrap_or(run.best));
        slides.into_iter().flat_map(Slide::steps).collect()
    }
}

/// A move, and the index of the link before it.
#[derive(Clone, Copy)]
struct Link {
    previous: u32,
    direction: Move,
    tiles: u8,
}

#[derive(Clone, Copy)]
struct Node {
    hash: u64,
    score: i32,
    /// The last move; 0 at the start, which has none.
    link: u32,
    blank: u8,
    /// A bit for each direction that would undo or extend the last move.
    barred: u8,
}

/// A move from a node of the current level, scored but not yet made.
#[derive(Clone, Copy)]
struct Child {
    score: i32,
    parent: u32,
    direction: Move,
    tiles: u8,
}

/// Nodes, and the contents of the window for each, end to end.
#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    offsets: Vec<Offset>,
}

/// A beam search under way.
struct Run<'a> {
    window: &'a Window,
    metric: Metric,
    width: usize,
    /// One window's contents, to try long slides on.
    scratch: Vec<Offset>,
    level: Level,
    next: Level,
    children: Vec<Child>,
    /// The score and index of each child, as one number.
    ranks: Vec<i64>,
    links: Vec<Link>,
    /// The number of links at which those that no state needs are dropped.
    most_links: usize,
    /// The link of the best state of any level.
    best: u32,
    /// Parts of the hashes of recent states. A collision only drops a state or admits one twice.
    seen: Vec<u32>,
}

impl<'a> Run<'a> {
    fn new(window: &'a Window, offsets: &[Offset], metric: Metric, width: usize) -> Self {
        let level = || Level {
            nodes: Vec::with_capacity(width),
            offsets: Vec::with_capacity(width * offsets.len()),
        };
        let mut first = level();
        first.offsets.extend(offsets);
        first.nodes.push(Node {
            hash: 1,
            score: window.score(offsets),
            link: 0,
            blank: window::blank(offsets) as u8,
            barred: 0,
        });
        Self {
            window,
            metric,
            width,
            scratch: offsets.to_vec(),
            level: first,
            next: level(),
            children: Vec::new(),
            ranks: Vec::new(),
            links: vec![Link {
                previous: 0,
                direction: Move::Up,
                tiles: 0,
            }],
            most_links: (LINKS_PER_STATE * width).max(1 << 16),
            best: 0,
            seen: vec![0; (16 * width).next_power_of_two()],
        }
    }

    /// The score and contents of each state of the current level.
    fn states(&self) -> impl Iterator<Item = (i32, &[Offset])> {
        let scores = self.level.nodes.iter().map(|node| node.score);
        scores.zip(self.level.offsets.chunks_exact(self.scratch.len()))
    }

    /// The link of a solved state of the current level.
    fn solved(&self) -> Option<u32> {
        let is_solved = |(score, offsets)| score == 0 && window::is_solved(offsets);
        Some(self.level.nodes[self.states().position(is_solved)?].link)
    }

    /// Goes one level deeper, unless `tick` refuses a number of states that have been scored.
    // A browser optimises a busy function only for its next call, which must come soon.
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn advance_while(&mut self, mut tick: impl FnMut(usize) -> bool) -> bool {
        self.children.clear();
        let mut counted = 0;
        for parent in 0..self.level.nodes.len() {
            self.expand(parent);
            if (self.level.nodes.len() - 1 - parent).is_multiple_of(STATES_PER_TICK) {
                if !tick(self.children.len() - counted) {
                    return false;
                }
                counted = self.children.len();
            }
        }
        if self.links.len() + self.width > self.most_links {
            self.drop_unused_links();
        }
        self.select();
        true
    }

    #[inline]
    fn expand(&mut self, parent: usize) {
        let (node, length) = (self.level.nodes[parent], self.scratch.len());
        let offsets = &self.level.offsets[parent * length..][..length];
        let blank = usize::from(node.blank);
        let is_open = |&step: &Move| node.barred >> step as u8 & 1 == 0;
        for direction in Move::ALL.into_iter().filter(is_open) {
            let Some(cell) = self.window.neighbour(blank, direction) else {
                continue;
            };
            let child = Child {
                score: node.score + self.window.change(offsets, blank, cell, direction),
                parent: parent as u32,
                direction,
                tiles: 1,
            };
            self.children.push(child);
            if self.metric == Metric::MultiTile {
                self.scratch.copy_from_slice(offsets);
                let longer = longer_slides(self.window, &mut self.scratch, [blank, cell], child);
                self.children.extend(longer);
            }
        }
    }

    /// Makes the best children the next level, going back for more if many were seen before. They
    /// are taken in their own order, so that a wide level is read from start to end.
    fn select(&mut self) {
        let rank = |(index, child): (i64, &Child)| i64::from(child.score) << 32 | index;
        let mut ranks = std::mem::take(&mut self.ranks);
        ranks.clear();
        ranks.extend((0..).zip(&self.children).map(rank));
        self.next.nodes.clear();
        self.next.offsets.clear();
        let (mut rest, mut least) = (&mut ranks[..], i64::MIN);
        while 8 * self.next.nodes.len() < 7 * self.width && !rest.is_empty() {
            let wanted = rest.len().min(self.width - self.next.nodes.len());
            let most = *rest.select_nth_unstable(wanted - 1).1;
            let best;
            (best, rest) = rest.split_at_mut(wanted);
            let mut count = 0;
            for rank in (0..).zip(&self.children).map(rank) {
                // Every rank is written and only some are kept, which spares a random branch.
                let Some(slot) = best.get_mut(count) else {
                    break;
                };
                *slot = rank;
                count += usize::from((least <= rank) & (rank <= most));
            }
            for &rank in &*best {
                self.admit(self.children[rank as u32 as usize]);
            }
            least = most + 1;
        }
        std::mem::swap(&mut self.level, &mut self.next);
        self.ranks = ranks;
    }

    /// Most paths die out within a few levels, so this keeps memory in proportion to the width.
    fn drop_unused_links(&mut self) {
        let mut numbers = vec![0; self.links.len()];
        let ends = self.level.nodes.iter().map(|node| node.link);
        (ends.chain([0, self.best])).for_each(|link| numbers[link as usize] = 1);
        for (index, link) in self.links.iter().enumerate().rev() {
            numbers[link.previous as usize] |= numbers[index];
        }
        let mut count = 0;
        for index in 0..self.links.len() {
            let is_used = std::mem::replace(&mut numbers[index], count);
            let link = self.links[index];
            let previous = numbers[link.previous as usize];
            self.links[count as usize] = Link { previous, ..link };
            count += is_used;
        }
        self.links.truncate(count as usize);
        self.most_links = self.most_links.max(self.links.len() + 8 * self.width);
        let ends = self.level.nodes.iter_mut().map(|node| &mut node.link);
        (ends.chain([&mut self.best])).for_each(|link| *link = numbers[*link as usize]);
    }

    #[inline]
    fn admit(
        &mut self,
        Child {
            score,
            parent,
            direction,
            tiles,
        }: Child,
    ) {
        let (length, start) = (self.scratch.len(), self.next.offsets.len());
        let Node {
            mut hash,
            mut blank,
            link: previous,
            ..
        } = self.level.nodes[parent as usize];
        self.next
            .offsets
            .extend_from_slice(&self.level.offsets[parent as usize * length..][..length]);
        for _ in 0..tiles {
            let Some(cell) = self.window.neighbour(blank.into(), direction) else {
                break;
            };
            hash = hash.wrapping_add(window::slide(
                &mut self.next.offsets[start..],
                blank.into(),
                cell,
                direction,
            ));
            blank = cell as u8;
        }
        let slot = (hash >> 32) as usize & (self.seen.len() - 1);
        if std::mem::replace(&mut self.seen[slot], hash as u32) == hash as u32 {
            return self.next.offsets.truncate(start);
        }
        let onward = u8::from(self.metric == Metric::MultiTile) << direction as u8;
        let barred = 1 << direction.reverse() as u8 | onward;
        self.next.nodes.push(Node {
            hash,
            score,
            link: self.links.len() as u32,
            blank,
            barred,
        });
        self.links.push(Link {
            previous,
            direction,
            tiles,
        });
    }

    fn path(&self, mut link: u32) -> Vec<Slide> {
        let mut slides = Vec::new();
        while link != 0 {
            let Link {
                previous,
                direction,
                tiles,
            } = self.links[link as usize];
            slides.push(Slide {
                direction,
                tiles: tiles.into(),
            });
            link = previous;
        }
        slides.reverse();
        slides
    }
}

/// The slides that go on from `child`, whose step from `blank` to `cell` is yet to be made.
fn longer_slides(
    window: &Window,
    offsets: &mut [Offset],
    [mut blank, mut cell]: [usize; 2],
    mut child: Child,
) -> impl Iterator<Item = Child> {
    std::iter::from_fn(move || {
        let next = window.neighbour(cell, child.direction)?;
        window::slide(offsets, blank, cell, child.direction);
        (blank, cell) = (cell, next);
        child.score += window.change(offsets, blank, cell, child.direction);
        child.tiles += 1;
        Some(child)
    })
}
