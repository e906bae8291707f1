//! A board as the tables see it: one view with its goal's rows in bands, and one with its columns.

use std::sync::Arc;

use deepen_board::{Board, Move, Size, Slide};

use super::{
    entry::Entry,
    slides::axis,
    space::{BlankLine, Shape, Space, Transposition},
    table::{Plan, Table},
};

/// A way to turn the board so that the blank's goal is in the top left quarter, which lets goals
/// that mirror each other share a table.
#[derive(Clone, Copy, Debug)]
pub(super) struct Symmetry {
    size: Size,
    /// Whether to reverse each row, and each column.
    mirrors: [bool; 2],
    transposes: bool,
}

impl Symmetry {
    /// The two for `goal`: without and with transposition.
    pub(super) fn pair(goal: &Board) -> [Self; 2] {
        let (size, blank) = (goal.size(), goal.blank());
        let mirrors = [
            2 * size.column(blank) >= size.width(),
            2 * size.row(blank) >= size.height(),
        ];
        [false, true].map(|transposes| Self {
            size,
            mirrors,
            transposes,
        })
    }

    pub(super) fn plan(self, goal: &Board, most_lines: u64) -> Plan {
        let size = if self.transposes {
            self.size.transposed()
        } else {
            self.size
        };
        Plan::new(size, self.cell(goal.blank()), most_lines)
    }

    fn cell(self, cell: usize) -> usize {
        let mirror = |axis: usize, at: usize, length: usize| {
            if self.mirrors[axis] {
                length - 1 - at
            } else {
                at
            }
        };
        let column = mirror(0, self.size.column(cell), self.size.width());
        let row = mirror(1, self.size.row(cell), self.size.height());
        if self.transposes {
            self.size.transposed().cell(column, row)
        } else {
            self.size.cell(row, column)
        }
    }
}

/// One table, seen through one symmetry. Axes are those of the real board.
struct View<'a> {
    table: &'a Table,
    symmetry: Symmetry,
}

impl View<'_> {
    fn axis(&self, along: usize) -> usize {
        along ^ usize::from(self.symmetry.transposes)
    }

    /// The board's two lines, and their distances.
    fn lines_of(&self, board: &Board, homes: &[usize]) -> [(BlankLine, u8); 2] {
        let (space, turn) = (&self.table.space, |cell| self.symmetry.cell(cell));
        let bits = usize::from(space.shapes[0].bits);
        let colour = |(cell, &tile)| {
            self.table.colours[turn(homes[usize::from(tile)])] << (bits * turn(cell))
        };
        let lines = space.lines_of(
            board.tiles().iter().enumerate().map(colour).sum(),
            turn(board.blank()),
        );
        [0, 1].map(|along| {
            let along = self.axis(along);
            (lines[along], self.table.distance(lines[along], along))
        })
    }
}

/// A board that is about to move along a given axis, as both views see it.
///
/// The views are mirrored alike, so they agree on how rows and columns are numbered.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Node {
    sequences: [u64; 2],
    indices: [u32; 2],
    pub(super) distances: [u8; 2],
    /// The number of the blank's line, and its place in that line.
    number: u8,
    pub(super) place: u8,
    /// The axis.
    pub(super) along: u8,
    /// Where its parent is in the block that was expanded.
    pub(super) parent: u16,
}

impl Node {
    /// A lower bound on its slides. A path takes one slide on each of its lines, but none if it
    /// starts at the goal.
    pub(super) fn estimate(&self) -> u32 {
        let distance = self.distances[0].max(self.distances[1]);
        u32::from(distance) + u32::from(distance > 0)
    }
}

/// All that it takes to make the children of nodes that are about to move along one axis.
pub(super) struct Successors<'a> {
    transposition: &'a Transposition,
    spaces: [&'a Space; 2],
    /// The entries of each view for the nodes, and for their children.
    own: [&'a [u8]; 2],
    crossing: [&'a [u8]; 2],
}

impl Successors<'_> {
    #[inline(always)]
    pub(super) fn entries(&self, shape: Shape, node: &Node) -> [Entry; 2] {
        let entry = |view: usize| Entry::read(self.own[view], shape, node.indices[view]);
        [entry(0), entry(1)]
    }

    /// The child of `node` on the crossing line with this `number`.
    #[inline(always)]
    pub(super) fn child(&self, shape: Shape, node: &Node, entries: [Entry; 2], number: u8) -> Node {
        let mut child = Node {
            number,
            place: node.number,
            along: 1 - node.along,
            ..Node::default()
        };
        for (view, entry) in entries.into_iter().enumerate() {
            let line = BlankLine {
                sequence: node.sequences[view],
                number: node.number,
            };
            let line = self.transposition.crossing(shape, line, number);
            let index = self.spaces[view].index(shape, line);
            (child.sequences[view], child.indices[view]) = (line.sequence, index);
            child.distances[view] = entry.distance(shape, node.distances[view], number);
        }
        child
    }

    /// Starts to fetch the entries of a child of a node with this shape.
    #[inline(always)]
    pub(super) fn prefetch(&self, shape: Shape, child: &Node) {
        for (entries, index) in self.crossing.into_iter().zip(child.indices) {
            Entry::prefetch(entries, shape.across(), index);
        }
    }
}

/// The two views for one goal.
pub(super) struct Lookups<'a> {
    views: [View<'a>; 2],
    /// For each axis.
    pub(super) successors: [Successors<'a>; 2],
    /// The goal cell of each tile.
    homes: Vec<usize>,
}

impl<'a> Lookups<'a> {
    /// `tables` are those of the plans of [`Symmetry::pair`].
    pub(super) fn new(goal: &Board, tables: &'a [Arc<Table>; 2]) -> Self {
        let symmetries = Symmetry::pair(goal);
        let views = [0, 1].map(|at| View {
            table: &tables[at],
            symmetry: symmetries[at],
        });
        let entries = |along| views.each_ref().map(|it| it.table.entries(it.axis(along)));
        let successors = |along| Successors {
            transposition: &tables[0].space.transpositions[along],
            spaces: tables.each_ref().map(|table| &table.space),
            own: entries(along),
            crossing: entries(1 - along),
        };
        Self {
            successors: [0, 1].map(successors),
            views,
            homes: goal.positions(),
        }
    }

    pub(super) fn shape(&self, along: usize) -> Shape {
        self.views[0].table.space.shapes[along]
    }

    /// The board, about to move along each axis.
    pub(super) fn roots(&self, board: &Board) -> [Node; 2] {
        let seen = (self.views.each_ref()).map(|view| view.lines_of(board, &self.homes));
        let index = |view: usize, along: usize| {
            let space = &self.views[view].table.space;
            space.index(space.shapes[0], seen[view][along].0)
        };
        [0, 1].map(|along| Node {
            sequences: seen.map(|lines| lines[along].0.sequence),
            indices: [0, 1].map(|view| index(view, along)),
            distances: seen.map(|lines| lines[along].1),
            number: seen[0][along].0.number,
            place: seen[0][1 - along].0.number,
            along: along as u8,
            parent: 0,
        })
    }

    /// The child that `slide` leads to, if it is legal.
    pub(super) fn follow(&self, node: Node, slide: Slide) -> Option<Node> {
        let along = axis(slide.direction);
        let (successors, shape) = (&self.successors[along], self.shape(along));
        let child =
            |number| successors.child(shape, &node, successors.entries(shape, &node), number);
        ((0..shape.length).map(child)).find(|child| self.slide(&node, child) == slide)
    }

    /// The slide from `parent` to `child`.
    pub(super) fn slide(&self, parent: &Node, child: &Node) -> Slide {
        let along = usize::from(parent.along);
        let is_forth = (child.number > parent.place) != self.views[0].symmetry.mirrors[along];
        let direction =
            [[Move::Left, Move::Right], [Move::Up, Move::Down]][along][usize::from(is_forth)];
        Slide {
            direction,
            tiles: child.number.abs_diff(parent.place).into(),
        }
    }
}
