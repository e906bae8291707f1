//! The tables as a heuristic: the greater of a lookup by rows and a lookup by columns.

use std::sync::Arc;

use deepen_board::{Board, Form, Move, Size, Slide, Unpacked};
use deepen_search::{Estimate, Heuristic};

use super::{
    slides::{Slides, axis},
    space::{Grid, Space},
    table::{Plan, Residues, Table},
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

    fn step(self, step: Move) -> Move {
        let step = if self.mirrors[axis(step)] {
            step.reverse()
        } else {
            step
        };
        if self.transposes {
            step.transposed()
        } else {
            step
        }
    }
}

/// One table, seen through one symmetry.
struct View<'a> {
    table: &'a Table,
    space: &'a Space,
    residues: Residues<'a>,
    symmetry: Symmetry,
    steps: [Move; 4],
}

/// What a view knows of a state: its colours, and the distance of its line along each real axis.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    grid: Grid,
    distances: [u8; 2],
}

impl View<'_> {
    fn look(&self, state: &Unpacked, homes: &[usize]) -> Sight {
        let colour =
            |cell| self.table.colours[self.symmetry.cell(homes[usize::from(state.tile(cell))])];
        let colours = (0..homes.len()).map(|cell| colour(cell) << (2 * self.symmetry.cell(cell)));
        let grid = self
            .space
            .grid(colours.sum(), self.symmetry.cell(state.blank()));
        let distance = |step: Move| {
            self.table
                .distance(self.space.line(&grid, axis(self.steps[step as usize])))
        };
        Sight {
            grid,
            distances: [Move::Right, Move::Down].map(distance),
        }
    }

    /// A slide stays on its own line, and comes to a new line across it.
    #[inline]
    fn follow(&self, parent: &Sight, slide: &Slide) -> (Sight, u8) {
        let (along, direction) = (axis(slide.direction), self.steps[slide.direction as usize]);
        let grid = self.space.slide(
            &parent.grid,
            Slide {
                direction,
                ..*slide
            },
        );
        let known = parent.distances[along];
        let across = self
            .residues
            .next_to(known, self.space.line(&grid, 1 - axis(direction)));
        (
            Sight {
                grid,
                distances: if along == 0 {
                    [known, across]
                } else {
                    [across, known]
                },
            },
            across,
        )
    }
}

/// The heuristic for one goal. After a slide it counts on the next being along the other axis.
pub(super) struct Lookups<'a> {
    views: [View<'a>; 2],
    /// The goal cell of each tile.
    homes: Vec<usize>,
}

impl<'a> Lookups<'a> {
    /// `tables` are those of the plans of [`Symmetry::pair`].
    pub(super) fn new(goal: &Board, tables: &'a [Arc<Table>; 2]) -> Self {
        let view = |at: usize| {
            let (table, symmetry) = (&*tables[at], Symmetry::pair(goal)[at]);
            let steps = Move::ALL.map(|step| symmetry.step(step));
            View {
                table,
                space: &table.space,
                residues: table.residues(),
                symmetry,
                steps,
            }
        };
        Self {
            views: [0, 1].map(view),
            homes: goal.positions(),
        }
    }
}

/// A path takes one slide on each of its lines, but none if it starts at the goal.
#[inline]
fn slides(distance: u8) -> u32 {
    u32::from(distance) + u32::from(distance > 0)
}

impl Heuristic<Slides> for Lookups<'_> {
    type Memo = [Sight; 2];

    fn evaluate(&self, state: &Unpacked) -> Estimate<u32, Self::Memo> {
        let memo = self
            .views
            .each_ref()
            .map(|view| view.look(state, &self.homes));
        let along = |axis: usize| memo[0].distances[axis].max(memo[1].distances[axis]);
        Estimate {
            cost: slides(along(0).min(along(1))),
            memo,
        }
    }

    #[inline]
    fn update(
        &self,
        parent: &Estimate<u32, Self::Memo>,
        _: &Unpacked,
        slide: &Slide,
    ) -> Option<Estimate<u32, Self::Memo>> {
        let (rows, by_rows) = self.views[0].follow(&parent.memo[0], slide);
        let (columns, by_columns) = self.views[1].follow(&parent.memo[1], slide);
        Some(Estimate {
            cost: slides(by_rows.max(by_columns)),
            memo: [rows, columns],
        })
    }
}
