//! The hot loop: block after block, until the stack is empty or there is something to report.

use std::cell::RefCell;

use deepen_search::{Counts, Meter, Stop};
use fearless_simd::Simd;

use super::block::{Block, Cutoff, FirstMoves};
use super::heuristic::KernelHeuristic;
use super::lanes::{BLOCK, Lanes, Vectorised, WIDEST};
use super::read::{Reader, Sources};
use super::stack::Stack;
use crate::automaton::Row;

/// Blocks grow by one vector for each of this many nodes of a pass.
const NODES_PER_WIDENING: usize = 4096;

/// The storage of one loop.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) stack: Stack,
    /// The goals that the last block reached.
    pub(super) goals: Vec<FirstMoves>,
    block: Block,
    /// One for each view.
    readers: Vec<Reader>,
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
        size_of::<Self>() + size_of_val(&self.readers[..]) + self.stack.bytes()
    }
}

/// Works through a workspace's stack. It ends early when a block reaches a goal, and can be run
/// again to go on.
pub(super) struct BlockLoop<'a, 'm> {
    pub(super) heuristic: &'a KernelHeuristic,
    pub(super) automaton: &'a [Row],
    pub(super) cutoff: Cutoff<'a>,
    pub(super) workspace: &'a mut Workspace,
    pub(super) meter: &'a mut Meter<'m>,
    pub(super) counts: &'a mut Counts,
}

impl Vectorised for BlockLoop<'_, '_> {
    type Output = Result<(), Stop>;

    #[inline(always)]
    fn run<S: Simd, V: Lanes<S>>(self, simd: S) -> Result<(), Stop> {
        let Self {
            heuristic,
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
            readers,
        } = self.workspace;
        let mut sources: Vec<_> = heuristic.views.iter().map(Sources::new).collect();
        let views = heuristic.partition_luts.len();
        readers.resize_with(views.max(readers.len()), Reader::default);
        while stack.len > 0 && goals.is_empty() {
            // A wide block overshoots a solution that is near, so the first are narrow.
            let width =
                (meter.nodes() as usize / NODES_PER_WIDENING).clamp(1, BLOCK / WIDEST) * WIDEST;
            block.pop::<S, V>(simd, heuristic, stack, width, cutoff);
            // A full block asks each view only about the nodes that those before it have left. A
            // narrow one would spend longer on waiting for them in turn.
            let at_once = if block.len <= BLOCK / 2 { views } else { 1 };
            for (view, (reader, lut)) in readers
                .iter_mut()
                .zip(&heuristic.partition_luts)
                .enumerate()
            {
                reader
                    .addresses
                    .locate::<S, V>(simd, lut, block, heuristic.blank_home);
                if view < at_once {
                    reader.request::<S, V>(simd, &mut sources[view], block);
                }
            }
            for (view, reader) in readers[..views].iter_mut().enumerate() {
                if view >= at_once {
                    reader.request::<S, V>(simd, &mut sources[view], block);
                }
                if view + 1 == views {
                    block.request_rows::<S, V>(simd, automaton);
                }
                reader.read(&sources[view]);
                block.update_estimates::<S, V>(simd, heuristic.layout, view, Some(reader), goals);
            }
            if views == 0 {
                block.update_estimates::<S, V>(simd, heuristic.layout, 0, None, goals);
            }
            counts.generated += block.len as u64;
            counts.expanded += block.list_survivors::<S, V>(simd) as u64;
            block.push::<S, V>(simd, heuristic.layout, automaton, stack);
            meter.tick(block.len as u64)?;
        }
        Ok(())
    }
}
