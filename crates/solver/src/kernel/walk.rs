//! The hot loop: block after block, until the stack is empty or there is something to report.

use std::cell::RefCell;

use deepen_heuristics::pdb::{Cohorts, View};
use deepen_search::{Counts, Meter, Stop};
use fearless_simd::Simd;

use super::block::{Block, Cutoff, Readings, Trail};
use super::guide::Guide;
use super::lanes::{BLOCK, Lanes, Plane, Vectorised, prefetch};
use super::locate::Addresses;
use super::stack::Stack;
use crate::automaton::Row;

/// The storage of one walk.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) stack: Stack,
    /// The goals that the last block reached.
    pub(super) goals: Vec<Trail>,
    block: Block,
    /// Those of one view are worked out while the entries of another are on their way.
    addresses: [Addresses; 2],
    read: Readings,
}

impl Workspace {
    /// Lends one of this thread's workspaces. Making one costs more than solving a small board.
    pub(super) fn with<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local! {
            #[allow(clippy::vec_box)]
            static SPARE: RefCell<Vec<Box<Workspace>>> = const { RefCell::new(Vec::new()) };
        }
        let mut workspace = SPARE.with_borrow_mut(Vec::pop).unwrap_or_default();
        workspace.goals.clear();
        let result = work(&mut workspace);
        SPARE.with_borrow_mut(|spare| spare.push(workspace));
        result
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.stack.bytes()
    }
}

/// One table, as the loop reads it.
#[derive(Clone, Copy)]
struct Source<'a> {
    cohorts: &'a [Cohorts],
    bytes: &'a [u8],
    line_bytes: usize,
}

/// The tables of a view by the numbers of its parts. A tile in no part reads a table of one entry.
type Sources<'a> = [Source<'a>; 2 * Guide::MAX_PARTS];

fn sources(view: &View) -> Sources<'_> {
    let mut sources = [Source {
        cohorts: &[Cohorts::FIRST],
        bytes: &[0],
        line_bytes: 0,
    }; 2 * Guide::MAX_PARTS];
    for (source, part) in sources.iter_mut().zip(view.parts()) {
        let (index, bytes) = (part.table().index(), part.table().bytes());
        *source = Source {
            cohorts: index.by_rank(),
            bytes,
            line_bytes: index.line_bytes(),
        };
    }
    sources
}

/// Works through a workspace's stack. It ends early when a block reaches a goal, and can be run
/// again to go on.
pub(super) struct Walk<'a, 'm> {
    pub(super) guide: &'a Guide,
    pub(super) automaton: &'a [Row],
    pub(super) cutoff: Cutoff<'a>,
    pub(super) workspace: &'a mut Workspace,
    pub(super) meter: &'a mut Meter<'m>,
    pub(super) counts: &'a mut Counts,
}

impl Vectorised for Walk<'_, '_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) -> Result<(), Stop> {
        let Self {
            guide,
            automaton,
            cutoff,
            meter,
            counts,
            ..
        } = self;
        let Workspace {
            stack,
            goals,
            block,
            addresses,
            read,
        } = self.workspace;
        let sources: Vec<_> = guide.views.iter().map(sources).collect();
        let mut entries = [&0; BLOCK];
        while stack.len > 0 && goals.is_empty() {
            // A wide block overshoots a solution that is near, so the first are narrow.
            let width = (meter.nodes() as usize / 1024).clamp(1, BLOCK / 64) * 64;
            block.pop::<S, V>(simd, guide, stack, width, cutoff);
            counts.generated += block.len as u64;
            if guide.views.is_empty() {
                block.settle::<S, V>(simd, guide.layout, 0, None, goals);
            } else {
                for next in 0..=guide.views.len() {
                    let [even, odd] = &mut *addresses;
                    let (ahead, current) = if next % 2 == 0 {
                        (even, &*odd)
                    } else {
                        (odd, &*even)
                    };
                    if let Some(view) = next.checked_sub(1) {
                        request(
                            &sources[view],
                            current,
                            block.living(),
                            &mut entries,
                            &mut read.cohorts,
                        );
                    }
                    if let Some(lens) = guide.lenses.get(next) {
                        let blanks = &block.planes[guide.blank_home];
                        ahead.locate::<S, V>(
                            simd,
                            lens,
                            &block.planes,
                            &block.moved,
                            blanks,
                            block.len,
                        );
                    } else {
                        let states = block
                            .living()
                            .iter()
                            .map(|&node| block.states[usize::from(node)]);
                        states.for_each(|state| prefetch(&automaton[state as usize]));
                    }
                    if let Some(view) = next.checked_sub(1) {
                        for (&node, entry) in block.living().iter().zip(&entries) {
                            read.bytes[usize::from(node)] = **entry;
                        }
                        let read = Some((&guide.lenses[view], &current.parts, &*read));
                        block.settle::<S, V>(simd, guide.layout, view, read, goals);
                    }
                }
            }
            counts.expanded += block.living().len() as u64;
            block.push::<S, V>(simd, guide.layout, automaton, stack);
            meter.tick(block.len as u64)?;
        }
        Ok(())
    }
}

/// Asks for the table entries of the living, so that memory fetches them side by side.
#[inline(always)]
fn request<'a>(
    sources: &Sources<'a>,
    addresses: &Addresses,
    living: &[u8],
    entries: &mut [&'a u8; BLOCK],
    cohorts: &mut Plane,
) {
    for (&node, entry) in living.iter().zip(entries) {
        let node = usize::from(node);
        let source = &sources[usize::from(addresses.parts[node]) % sources.len()];
        let cohort = source.cohorts[addresses.ranks[node] as usize].cohort(addresses.fields[node]);
        cohorts[node] = cohort as u8;
        *entry = &source.bytes[usize::from(addresses.lines[node]) * source.line_bytes + cohort / 8];
        prefetch(*entry);
    }
}
