//! Cuts a pass into units for threads and other processes, and says what they need to search one.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use deepen_board::Move;
use deepen_heuristics::pdb::View;
use deepen_search::engine::{Engine, Frontier, Listener, Pass, Report, Split};
use deepen_search::{Counts, Error, Stop};

use super::{Kernel, Margins, Node};

/// A move to spare makes a subtree about as much larger as this many levels make it smaller.
const LEVELS_PER_SPARE_MOVE: i32 = 3;

impl Kernel {
    pub(crate) fn views(&self) -> &[View] {
        &self.guide.views
    }

    /// Cuts the subtrees at `roots` into about `units` prefixes, in dictionary order. It takes
    /// those that look largest apart first, and leaves a goal as a unit of its own.
    pub(crate) fn divide(
        &self,
        pass: &Pass<'_, u32>,
        roots: &[Vec<Move>],
        units: usize,
    ) -> Result<Frontier<Move, u32>, Error> {
        let automaton = self.unit(pass).automaton;
        let (mut open, mut prefixes) = (Open::default(), Vec::new());
        for root in roots {
            if let Some(node) = self.root.after(&self.guide, automaton, root) {
                open.push(self, root.clone(), node);
            }
        }
        let (mut counts, mut meter, mut ticked) = (Counts::default(), pass.budget.meter(), Ok(()));
        while ticked.is_ok()
            && prefixes.len() + open.len < units
            && let Some((prefix, node)) = open.pop()
        {
            if node.manhattan == 0 {
                prefixes.push(prefix);
                continue;
            }
            let made = self.expand(pass, &node, prefix.len(), |step, child| {
                open.push(self, [&prefix[..], &[step]].concat(), child);
            });
            counts += made;
            ticked = meter.tick(made.generated);
        }
        prefixes.extend(open.by_size.into_values().flatten().map(|open| open.0));
        prefixes.sort_unstable();
        let report = self.report_on(pass, counts, ticked)?;
        Ok(Frontier { prefixes, report })
    }

    /// The units at `prefixes`, with those first that are likeliest to hold a solution for their
    /// size: the ones with the least drag.
    pub(crate) fn by_promise(
        &self,
        pass: &Pass<'_, u32>,
        prefixes: &[Vec<Move>],
    ) -> Vec<Vec<Move>> {
        let automaton = self.unit(pass).automaton;
        let mut ordered = prefixes.to_vec();
        ordered.sort_by_cached_key(|prefix| {
            let node = self.root.after(&self.guide, automaton, prefix)?;
            let spent = prefix.len() as u32 + node.estimate(&self.guide);
            Some(node.drag(&self.guide) + spent as i32)
        });
        ordered
    }

    /// Hands `keep` each child of a node at `depth` that fits the bound.
    fn expand(
        &self,
        pass: &Pass<'_, u32>,
        node: &Node,
        depth: usize,
        mut keep: impl FnMut(Move, Node),
    ) -> Counts {
        let left = pass.bound.saturating_sub(depth as u32);
        let mut counts = Counts {
            expanded: 1,
            ..Counts::default()
        };
        for exit in node.exits(self.unit(pass).automaton) {
            counts.generated += 1;
            let child = node.child(&self.guide, exit);
            let margin = |margins: &Margins| margins.of(child.drag(&self.guide), left);
            if child.estimate(&self.guide) + self.margins.as_deref().map_or(0, margin) < left {
                keep(exit.0.step(), child);
            }
        }
        counts
    }

    fn report_on(
        &self,
        pass: &Pass<'_, u32>,
        counts: Counts,
        ticked: Result<(), Stop>,
    ) -> Result<Report<u32>, Error> {
        let stopped = |stop: Stop| ControlFlow::Break(stop.into());
        let flow = ticked.map_or_else(stopped, ControlFlow::Continue);
        Self::report(pass, &self.root, counts, flow)
    }
}

/// Nodes with their paths, by the size that their subtrees seem to have.
#[derive(Default)]
struct Open {
    by_size: BTreeMap<i32, Vec<(Vec<Move>, Node)>>,
    len: usize,
}

impl Open {
    fn push(&mut self, kernel: &Kernel, prefix: Vec<Move>, node: Node) {
        let depth = prefix.len() as i32;
        let spent = depth + node.estimate(&kernel.guide) as i32;
        let size = -(LEVELS_PER_SPARE_MOVE * spent + depth);
        self.by_size.entry(size).or_default().push((prefix, node));
        self.len += 1;
    }

    fn pop(&mut self) -> Option<(Vec<Move>, Node)> {
        let mut largest = self.by_size.last_entry()?;
        let open = largest.get_mut().pop();
        if largest.get().is_empty() {
            largest.remove();
        }
        self.len -= 1;
        open
    }
}

impl Split for Kernel {
    fn fork(&self) -> Self {
        self.clone()
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[Move],
        children: &mut Vec<Move>,
        listener: &mut dyn Listener<Move, u32>,
    ) -> Result<Report<u32>, Error> {
        let automaton = self.unit(pass).automaton;
        let node = self.root.after(&self.guide, automaton, prefix);
        let Some(node) = node.filter(|node| node.manhattan > 0) else {
            return self.pass(pass, &[prefix.to_vec()], listener);
        };
        let counts = self.expand(pass, &node, prefix.len(), |step, _| children.push(step));
        self.report_on(pass, counts, pass.budget.meter().tick(counts.generated))
    }

    fn split(
        &mut self,
        pass: &Pass<'_, u32>,
        units: usize,
        _: &mut dyn Listener<Move, u32>,
    ) -> Result<Frontier<Move, u32>, Error> {
        self.divide(pass, &[Vec::new()], units)
    }
}
