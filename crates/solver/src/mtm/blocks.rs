//! IDA* over the tables, a block of nodes at a time.
//!
//! The generic loop waits for one cache miss after another. Here all children of a block have their
//! lines indexed first and then read without a branch, so the misses overlap, and only those that
//! fit the bound are looked up a second time. Each depth keeps the children of one block.

use std::ops::ControlFlow::{self, Break, Continue};

use deepen_board::{Board, Slide};
use deepen_search::{
    Error, Meter,
    engine::{End, Engine, Listener, Pass, Report, Split},
};

use super::{
    lookups::{Lookups, Node, slides_from},
    slides::axis,
    table::next_to,
};

/// The nodes expanded together.
const BLOCK: usize = 64;

#[derive(Default)]
struct Level {
    nodes: Vec<Node>,
    /// How many of them have been expanded.
    done: usize,
}

/// The engine.
pub(super) struct Blocks<'a> {
    lookups: &'a Lookups<'a>,
    board: &'a Board,
    goal: &'a Board,
    roots: [Node; 2],
    /// The first has the end of the prefix.
    levels: Vec<Level>,
    /// What to read, and then what was read, for each child of the current block.
    probes: Vec<u32>,
}

/// The state of a pass.
struct Descent<'a> {
    prefix: &'a [Slide],
    /// The axis of the first slide after the prefix.
    first_axis: usize,
    bound: u32,
    report: Report<u32>,
    meter: Meter<'a>,
    listener: &'a mut dyn Listener<Slide, u32>,
}

impl<'a> Descent<'a> {
    fn new(pass: &Pass<'a, u32>, listener: &'a mut dyn Listener<Slide, u32>) -> Self {
        let (report, meter) = (Report::default(), pass.budget.meter());
        Self {
            prefix: &[],
            first_axis: 0,
            bound: pass.bound,
            report,
            meter,
            listener,
        }
    }

    fn axis_at(&self, depth: usize) -> usize {
        (self.first_axis + depth) % 2
    }

    fn announce(&mut self, path: &[Slide]) -> ControlFlow<End> {
        let cost = path.len() as u32;
        if cost <= self.bound {
            self.bound = self
                .listener
                .solution(path, cost)
                .map_break(|()| End::Answered)?;
        }
        Continue(())
    }

    fn finish(self, ended: ControlFlow<End>) -> Report<u32> {
        Report {
            end: ended.break_value().unwrap_or(End::Completed),
            ..self.report
        }
    }
}

impl<'a> Blocks<'a> {
    pub(super) fn new(lookups: &'a Lookups<'a>, board: &'a Board, goal: &'a Board) -> Self {
        let (roots, levels) = (lookups.roots(board), vec![Level::default()]);
        Self {
            lookups,
            board,
            goal,
            roots,
            levels,
            probes: Vec::new(),
        }
    }

    /// Puts the end of the prefix in the first level and calls `search`; for the empty prefix,
    /// once for each axis.
    fn open(
        &mut self,
        descent: &mut Descent<'_>,
        mut search: impl FnMut(&mut Self, &mut Descent<'_>) -> ControlFlow<End>,
    ) -> ControlFlow<End> {
        let prefix = descent.prefix;
        if self.is_solution(prefix) {
            return descent.announce(prefix);
        }
        descent.report.counts.expanded += 1;
        let is_first = |&along: &usize| {
            prefix
                .first()
                .is_none_or(|first| axis(first.direction) == along)
        };
        for along in [1, 0].into_iter().filter(is_first) {
            let end = prefix.iter().try_fold(self.roots[along], |node, &slide| {
                self.lookups.follow(node, slide)
            });
            self.levels[0] = Level {
                nodes: Vec::from_iter(end),
                done: 0,
            };
            descent.first_axis = (along + prefix.len()) % 2;
            search(self, descent)?;
        }
        Continue(())
    }

    fn search(&mut self, descent: &mut Descent<'_>) -> ControlFlow<End> {
        let mut depth = 0;
        loop {
            if self.levels[depth].done < self.levels[depth].nodes.len() {
                self.expand(depth, descent)?;
                depth += 1;
                self.take_solutions(depth, descent)?;
                descent.report.counts.expanded += self.levels[depth].nodes.len() as u64;
            } else if depth > 0 {
                depth -= 1;
            } else {
                return Continue(());
            }
        }
    }

    /// Fills the next level with those children of this level's next block that fit the bound.
    fn expand(&mut self, depth: usize, descent: &mut Descent<'_>) -> ControlFlow<End> {
        self.levels
            .resize_with(self.levels.len().max(depth + 2), Level::default);
        let (above, below) = self.levels.split_at_mut(depth + 1);
        let (
            parents,
            Level {
                nodes: children,
                done,
            },
        ) = (&mut above[depth], &mut below[0]);
        let (size, along) = (self.board.size(), descent.axis_at(depth));
        let block = parents.done..parents.nodes.len().min(parents.done + BLOCK);
        (parents.done, *done) = (block.end, 0);

        children.resize(
            block.len() * [size.width(), size.height()][along],
            Node::default(),
        );
        let (slots, mut generated) = (children.as_mut_slice(), 0);
        for parent in block {
            let node = Node {
                parent: parent as u32,
                ..parents.nodes[parent]
            };
            for child in self.lookups.around(node, along) {
                slots[generated] = child;
                generated += usize::from(child.number != node.place);
            }
        }
        children.truncate(generated);

        let room = i64::from(descent.bound) - (descent.prefix.len() + depth + 1) as i64;
        sift::<0>(self.lookups, 1 - along, room, children, &mut self.probes);
        sift::<1>(self.lookups, 1 - along, room, children, &mut self.probes);
        if children.len() < generated {
            descent.report.exceeded(descent.bound + 1);
        }
        descent.report.counts.generated += generated as u64;
        descent
            .meter
            .tick(generated as u64)
            .map_or_else(|stop| Break(stop.into()), Continue)
    }

    /// Announces the goals in a level and takes them out. Colours alone cannot tell a goal.
    fn take_solutions(&mut self, depth: usize, descent: &mut Descent<'_>) -> ControlFlow<End> {
        for at in (0..self.levels[depth].nodes.len()).rev() {
            if self.levels[depth].nodes[at].distances == [0, 0] {
                let path = self.path(depth, at, descent);
                if self.is_solution(&path) {
                    self.levels[depth].nodes.remove(at);
                    descent.announce(&path)?;
                }
            }
        }
        Continue(())
    }

    fn path(&self, depth: usize, at: usize, descent: &Descent<'_>) -> Vec<Slide> {
        let mut path = descent.prefix.to_vec();
        let mut child = &self.levels[depth].nodes[at];
        for depth in (0..depth).rev() {
            let parent = &self.levels[depth].nodes[child.parent as usize];
            path.push(self.lookups.slide(parent, child, descent.axis_at(depth)));
            child = parent;
        }
        path[descent.prefix.len()..].reverse();
        path
    }

    fn is_solution(&self, path: &[Slide]) -> bool {
        let steps: Vec<_> = path.iter().flat_map(|slide| slide.steps()).collect();
        self.board.is_solved_by(&steps, self.goal)
    }
}

/// Gives each child its own distance in one view, and keeps those that may finish in `room` slides.
#[inline]
fn sift<const VIEW: usize>(
    lookups: &Lookups<'_>,
    along: usize,
    room: i64,
    children: &mut Vec<Node>,
    probes: &mut Vec<u32>,
) {
    let (view, slots) = (&lookups.views[VIEW], children.as_mut_slice());
    probes.clear();
    probes.extend(
        slots
            .iter()
            .map(|child| view.index(child.line(VIEW), along)),
    );
    // Nothing else in this loop, so that as many reads as possible are under way at once.
    probes
        .iter_mut()
        .for_each(|probe| *probe = view.residue(*probe).into());
    let mut kept = 0;
    for (at, &residue) in probes.iter().enumerate() {
        let distance = next_to(slots[at].distances[VIEW], residue as u8);
        slots[kept] = slots[at];
        slots[kept].distances[VIEW] = distance;
        kept += usize::from(i64::from(slides_from(distance)) <= room);
    }
    children.truncate(kept);
}

impl Engine for Blocks<'_> {
    type Move = Slide;
    type Cost = u32;

    fn first_bound(&mut self) -> Result<u32, Error> {
        Ok(self.roots[0].estimate().min(self.roots[1].estimate()))
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, u32>,
        prefixes: &[Vec<Slide>],
        listener: &mut dyn Listener<Slide, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut descent = Descent::new(pass, listener);
        let ended = prefixes.iter().try_for_each(|prefix| {
            descent.prefix = prefix;
            self.open(&mut descent, Self::search)
        });
        Ok(descent.finish(ended))
    }

    fn peak_memory(&self) -> usize {
        self.levels
            .iter()
            .map(|level| level.nodes.capacity() * size_of::<Node>())
            .sum()
    }
}

impl Split for Blocks<'_> {
    fn fork(&self) -> Self {
        Self {
            levels: vec![Level::default()],
            probes: Vec::new(),
            ..*self
        }
    }

    fn branch(
        &mut self,
        pass: &Pass<'_, u32>,
        prefix: &[Slide],
        children: &mut Vec<Slide>,
        listener: &mut dyn Listener<Slide, u32>,
    ) -> Result<Report<u32>, Error> {
        let mut descent = Descent {
            prefix,
            ..Descent::new(pass, listener)
        };
        let ended = self.open(&mut descent, |engine, descent| {
            engine.expand(0, descent)?;
            let slide = |child| {
                engine
                    .lookups
                    .slide(&engine.levels[0].nodes[0], child, descent.first_axis)
            };
            children.extend(engine.levels[1].nodes.iter().map(slide));
            Continue(())
        });
        Ok(descent.finish(ended))
    }
}
