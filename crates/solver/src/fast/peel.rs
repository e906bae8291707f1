//! Solving by construction: one outer row or column at a time, as a person does (Parberry 1995).
//!
//! It cannot fail and takes time in proportion to its moves, but makes three to five times the
//! Manhattan distance.

use deepen_board::Move;
use deepen_search::Search;

use super::tray::{Area, Tray};

/// Puts tiles in place for good, and keeps track of the area that is left.
pub(super) struct Peeler {
    pub(super) area: Area,
    /// The cells that the blank must not enter.
    fixed: Vec<bool>,
    /// For the blank's route: the cells reached, and the first step from each towards the target.
    reached: Vec<usize>,
    towards: Vec<Option<Move>>,
}

impl Peeler {
    pub(super) fn new(tray: &Tray) -> Self {
        let cells = tray.size.cells();
        Self {
            area: Area::whole(tray.size),
            fixed: vec![false; cells],
            reached: Vec::new(),
            towards: vec![None; cells],
        }
    }

    /// Solves one line across the longer side. Returns `false` once the whole board is solved.
    pub(super) fn peel(&mut self, tray: &mut Tray) -> bool {
        if tray.size.is_line() {
            self.route(tray, tray.blank_home);
            return false;
        }
        if self.area.len() == 4 {
            self.rotate_last_square(tray);
            return false;
        }
        let (line, inwards) = self.take_line(tray);
        let (rest, &[first, second]) = line.split_last_chunk().expect("an area is two cells wide");
        for &home in rest {
            self.carry(tray, home, home, |_| false);
            self.fixed[home] = true;
        }
        self.place_last_two(tray, [first, second], inwards);
        true
    }

    /// Takes from the area the outer line that is farther from the blank's home. Returns its
    /// cells, starting at the end nearer the blank, and the offset of the next line in.
    fn take_line(&mut self, tray: &Tray) -> (Vec<usize>, isize) {
        let (size, Area { rows, columns }) = (tray.size, &mut self.area);
        let (lines, along, home, stride, pitch) = if rows.len() >= columns.len() {
            (rows, columns, size.row(tray.blank_home), size.width(), 1)
        } else {
            (columns, rows, size.column(tray.blank_home), 1, size.width())
        };
        let is_first = home - lines.start >= lines.end - 1 - home;
        let line = if is_first {
            lines.next()
        } else {
            lines.next_back()
        }
        .unwrap_or_default();
        let mut cells: Vec<_> = along.clone().map(|at| line * stride + at * pitch).collect();
        if size.distance(tray.blank(), cells[0])
            > size.distance(tray.blank(), cells[cells.len() - 1])
        {
            cells.reverse();
        }
        (
            cells,
            if is_first {
                stride as isize
            } else {
                -(stride as isize)
            },
        )
    }

    /// Moves the tile that belongs in `home` towards `target`, until it is there or `near` it.
    /// It takes the step that is nearer the blank, which makes a zigzag at three moves a cell.
    fn carry(&mut self, tray: &mut Tray, home: usize, target: usize, near: impl Fn(usize) -> bool) {
        let size = tray.size;
        while tray.cell(home) != target && !near(tray.cell(home)) {
            let cell = tray.cell(home);
            let (step, next) = (size.neighbours(cell))
                .filter(|&(_, next)| {
                    !self.fixed[next] && size.distance(next, target) < size.distance(cell, target)
                })
                .min_by_key(|&(_, next)| size.distance(next, tray.blank()))
                .expect("fixed cells lie behind the target");
            self.fixed[cell] = true;
            self.route(tray, next);
            self.fixed[cell] = false;
            tray.step(step.reverse());
        }
    }

    /// Takes the blank to `target` around the fixed cells.
    pub(super) fn route(&mut self, tray: &mut Tray, target: usize) {
        let size = tray.size;
        while size.distance(tray.blank(), target) > 2 {
            let blank = tray.blank();
            let is_closer = |a, b, to| size.distance(a, to) < size.distance(b, to);
            let best = (size.neighbours(blank))
                .filter(|&(_, next)| !self.fixed[next] && is_closer(next, blank, target))
                .max_by_key(|&(_, next)| is_closer(blank, next, tray.home(next)));
            let Some((step, _)) = best else { break };
            tray.step(step);
        }
        self.flood(tray, target);
        while let Some(step) = self.towards[tray.blank()] {
            tray.step(step);
        }
        self.reached
            .drain(..)
            .for_each(|cell| self.towards[cell] = None);
    }

    /// Searches breadth-first from `target` until the blank is reached.
    fn flood(&mut self, tray: &Tray, target: usize) {
        self.reached.push(target);
        let mut done = 0;
        while tray.blank() != target && self.towards[tray.blank()].is_none() {
            for (step, next) in tray.size.neighbours(self.reached[done]) {
                if next != target && !self.fixed[next] && self.towards[next].is_none() {
                    self.towards[next] = Some(step.reverse());
                    self.reached.push(next);
                }
            }
            done += 1;
        }
    }

    /// The last two tiles of a line must go in together. Both are brought with the blank into the
    /// two by three cells at its end, where a search finds the way.
    fn place_last_two(&mut self, tray: &mut Tray, homes: [usize; 2], inwards: isize) {
        let pocket =
            [0, 1, 2].map(|depth| homes.map(|home| home.wrapping_add_signed(depth * inwards)));
        let pocket = pocket.as_flattened();
        if homes.map(|home| tray.cell(home)) != homes {
            self.carry(tray, homes[0], homes[0], |_| false);
            self.fixed[homes[0]] = true;
            self.carry(tray, homes[1], pocket[5], |cell| pocket.contains(&cell));
            if !pocket.contains(&tray.blank()) {
                let second = tray.cell(homes[1]);
                self.fixed[second] = true;
                self.route(
                    tray,
                    if second == pocket[4] {
                        pocket[5]
                    } else {
                        pocket[4]
                    },
                );
                self.fixed[second] = false;
            }
            search_pocket(tray, pocket, homes)
                .into_iter()
                .for_each(|step| tray.step(step));
        }
        homes.into_iter().for_each(|home| self.fixed[home] = true);
    }

    /// Three tiles can only go round, and twelve moves bring them back.
    fn rotate_last_square(&self, tray: &mut Tray) {
        let cells: Vec<_> = self
            .area
            .spots()
            .map(|(row, column)| tray.size.cell(row, column))
            .collect();
        let homes = [cells[0], cells[1], cells[2]];
        search_pocket(tray, &cells, homes)
            .into_iter()
            .for_each(|step| tray.step(step));
    }
}

/// The fewest moves within `pocket` that bring home the tiles of `homes`.
fn search_pocket<const N: usize>(tray: &Tray, pocket: &[usize], homes: [usize; N]) -> Vec<Move> {
    let steps = |&(blank, cells): &(usize, [usize; N])| {
        let around = tray.size.neighbours(blank);
        let child = move |(step, next)| {
            let swap = |cell| match cell {
                _ if cell == next => blank,
                _ if cell == blank => next,
                _ => cell,
            };
            (step, (next, cells.map(swap)), 1u32)
        };
        around.filter(|(_, next)| pocket.contains(next)).map(child)
    };
    let start = (tray.blank(), homes.map(|home| tray.cell(home)));
    let found = Search::labelled(start, steps, |_| 0, |state| state.1 == homes).bfs();
    let solution = found.ok().and_then(|found| found.solution);
    let moves = solution.expect("the board is solvable").moves;
    moves.into_iter().map(|step| step.label).collect()
}
