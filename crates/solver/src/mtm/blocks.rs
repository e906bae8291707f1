//! The search over the tables, as a problem for the block-wise loop.

use deepen_board::{Board, Slide};
use deepen_search::Error;
use deepen_search::blocks::{BlockProblem, BlockSearch, Expansion};
use deepen_search::engine::Pass;

use super::entry::Entry;
use super::lookups::{Lookups, Node};
use super::slides::axis;
use super::space::Shape;

/// The nodes that are expanded together. Blocks shrink as they near the bound, and small ones wait
/// for memory.
const BLOCK: usize = 512;

/// One board to solve. Slides take the two axes in turn, so all nodes of a block share theirs.
#[derive(Clone)]
pub(super) struct TableSlides<'a> {
    lookups: &'a Lookups<'a>,
    board: &'a Board,
    goal: &'a Board,
    /// The board, about to move along each axis.
    starts: [Node; 2],
    /// The entries of each parent of the current block.
    entries: Vec<[Entry; 2]>,
    /// Room for all children of a block. Those that are chosen come first.
    choices: Vec<Choice>,
}

/// A child that is yet to be made: the place of its parent, and the number of its line.
#[derive(Clone, Copy, Default)]
struct Choice(u32);

impl Choice {
    #[inline(always)]
    fn new(parent: usize, number: u8) -> Self {
        Self((parent as u32) << 8 | u32::from(number))
    }

    #[inline(always)]
    fn parts(self) -> (usize, u8) {
        (self.0 as usize >> 8, self.0 as u8)
    }
}

impl<'a> TableSlides<'a> {
    /// The engine that solves `board`.
    pub(super) fn engine(
        lookups: &'a Lookups<'a>,
        board: &'a Board,
        goal: &'a Board,
    ) -> BlockSearch<Self> {
        BlockSearch::new(Self {
            lookups,
            board,
            goal,
            starts: lookups.roots(board),
            entries: Vec::new(),
            choices: Vec::new(),
        })
    }

    /// Makes the children whose distances are both at most `most`.
    #[inline(always)]
    fn expand_within(
        &mut self,
        shape: Shape,
        parents: &[Node],
        most: i32,
        children: &mut Vec<Node>,
    ) {
        let successors = &self.lookups.successors[usize::from(parents[0].along)];
        let room = parents.len() * usize::from(shape.length);
        if self.choices.len() < room {
            self.choices.resize(room, Choice::default());
            self.entries.resize(room, Default::default());
        }
        let entries = &mut self.entries[..parents.len()];
        // Nothing else in this loop, so that as many reads as possible are under way at once.
        for (entries, node) in entries.iter_mut().zip(parents) {
            *entries = successors.entries(shape, node);
        }
        let (choices, mut count) = (&mut self.choices[..room], 0);
        for (parent, (node, entries)) in parents.iter().zip(&*entries).enumerate() {
            let within = |view: usize| entries[view].within(shape, node.distances[view], most);
            let numbers = within(0) & within(1) & !(1 << node.place);
            for number in 0..shape.length {
                choices[count] = Choice::new(parent, number);
                count += (numbers >> number & 1) as usize;
            }
        }
        children.resize(count, Node::default());
        for (child, choice) in children.iter_mut().zip(choices) {
            let (parent, number) = choice.parts();
            *child = successors.child(shape, &parents[parent], entries[parent], number);
            child.parent = parent as u16;
            successors.prefetch(shape, child);
        }
    }
}

impl BlockProblem for TableSlides<'_> {
    type Node = Node;
    type Move = Slide;
    type Cost = u32;

    fn block_size(&self) -> usize {
        BLOCK
    }

    fn first_bound(&mut self) -> Result<u32, Error> {
        Ok(self.starts[0].estimate().min(self.starts[1].estimate()))
    }

    fn roots(
        &mut self,
        _: &Pass<'_, u32>,
        prefix: &[Slide],
        roots: &mut Vec<Node>,
    ) -> Result<(), Error> {
        let first = prefix.first().map(|slide| axis(slide.direction));
        let axes = [1, 0].into_iter();
        for along in axes.filter(|&along| first.is_none_or(|first| first == along)) {
            let follow = |node, &slide| self.lookups.follow(node, slide);
            roots.extend(prefix.iter().try_fold(self.starts[along], follow));
        }
        Ok(())
    }

    fn expand(
        &mut self,
        parents: &[Node],
        depth: usize,
        bound: u32,
        children: &mut Vec<Node>,
    ) -> Result<Expansion<u32>, Error> {
        // A child takes one slide more than its distance, unless that is zero.
        let most = match i64::from(bound) - depth as i64 - 1 {
            room @ 1.. => (room - 1).min(u8::MAX.into()) as i32,
            room => room.max(-1) as i32,
        };
        let shape = self.lookups.shape(parents[0].along.into());
        shape.specialise(
            #[inline(always)]
            |shape| self.expand_within(shape, parents, most, children),
        );
        let generated = parents.len() * usize::from(shape.length - 1);
        Ok(Expansion {
            generated: generated as u64,
            next_bound: (children.len() < generated).then(|| bound + 1),
        })
    }

    fn parent(&self, child: &Node) -> usize {
        child.parent.into()
    }

    fn move_between(&self, parent: &Node, child: &Node) -> Slide {
        self.lookups.slide(parent, child)
    }

    #[inline]
    fn may_be_goal(&self, node: &Node) -> bool {
        node.distances == [0, 0]
    }

    /// The tables see only colours, so the slides are played on the real board.
    fn solution_cost(&self, _: &Node, path: &mut Vec<Slide>) -> Option<u32> {
        let steps: Vec<_> = path.iter().flat_map(|slide| slide.steps()).collect();
        let is_solved = self.board.is_solved_by(&steps, self.goal);
        is_solved.then_some(path.len() as u32)
    }
}
