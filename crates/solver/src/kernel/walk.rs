//! The hot loop: block after block, until the stack is empty or there is something to report.

use std::cell::RefCell;

use deepen_search::{Counts, Meter, Stop};
use fearless_simd::Simd;

use super::block::{Block, Cutoff, Trail};
use super::guide::Guide;
use super::lanes::{BLOCK, Lanes, Vectorised};
use super::locate::Addresses;
use super::read::Reader;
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
    reader: Reader,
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
            reader,
        } = self.workspace;
        while stack.len > 0 && goals.is_empty() {
            // A wide block overshoots a solution that is near, so the first are narrow.
            let width = (meter.nodes() as usize / 1024).clamp(1, BLOCK / 64) * 64;
            block.pop::<S, V>(simd, guide, stack, width, cutoff);
            if guide.views.is_empty() {
                block.settle::<S, V>(simd, guide.layout, 0, None, goals);
            }
            // Each turn asks for the entries of one view, and locates those of the next meanwhile.
            for next in (0..=guide.views.len()).filter(|_| !guide.views.is_empty()) {
                let [even, odd] = &mut *addresses;
                let (ahead, current) = if next % 2 == 0 {
                    (even, &*odd)
                } else {
                    (odd, &*even)
                };
                if let Some(view) = next.checked_sub(1) {
                    reader.request::<S, V>(
                        simd,
                        &guide.views[view],
                        current,
                        &block.caps,
                        block.len,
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
                    block.request_rows::<S, V>(simd, automaton);
                }
                if let Some(view) = next.checked_sub(1) {
                    reader.read(&guide.views[view]);
                    let read = Some((&guide.lenses[view], &current.parts, &reader.bits));
                    block.settle::<S, V>(simd, guide.layout, view, read, goals);
                }
            }
            counts.generated += block.len as u64;
            counts.expanded += block.muster::<S, V>(simd) as u64;
            block.push::<S, V>(simd, guide.layout, automaton, stack);
            meter.tick(block.len as u64)?;
        }
        Ok(())
    }
}
