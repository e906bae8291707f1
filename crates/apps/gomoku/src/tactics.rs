//! Gomoku as a [`Game`]: which moves matter, and which positions need no search.

use deepen_search::game::{Game, Moves, Score, logarithmic_reduction};
use strum::VariantArray;

use crate::point::Points;
use crate::threat::Threat;
use crate::{Board, Point, Stone};

impl Game for Board {
    type Move = Point;

    fn moves(&self, moves: &mut Moves<Point>) {
        let priority = self.priorities();
        for point in self.candidates().iter() {
            moves.push_with(point, priority(point));
        }
        moves.make_relative_to_best();
    }

    /// Fours that prepare something more. After a four, those that do not build on it are left out:
    /// they could have come first.
    fn noisy_moves(&self, moves: &mut Moves<Point>) {
        let us = self.turn();
        if !self.has_any(us, Threat::FourPlus) {
            return;
        }
        let last_four = self
            .earlier_move(1)
            .filter(|&own| self.shapes_at(own, us).is_at_least(Threat::Four));
        for point in self.threats(us, Threat::FourPlus) {
            if last_four.is_none_or(|four| four.is_in_reach_of(point)) {
                moves.push_with(point, self.point_value(point, us).priority(0));
            }
        }
    }

    fn make(&mut self, point: Point) {
        self.place(point);
    }

    fn unmake(&mut self, _: Point) {
        self.undo();
    }

    fn key(&self) -> u64 {
        self.hash_key()
    }

    fn evaluate(&self) -> i32 {
        self.value()
    }

    fn verdict(&mut self) -> Option<Score> {
        let (us, them) = (self.turn(), !self.turn());
        if self.is_over() {
            Some(self.winner().map_or(Score::DRAW, |_| Score::LOSS))
        } else if self.has(us, Threat::Five) {
            Some(Score::win_in(1))
        } else if self.has(them, Threat::Five) {
            (self.sums(them).count(Threat::Five) > 1).then_some(Score::loss_in(2))
        } else if self.has(us, Threat::Unstoppable) {
            Some(Score::win_in(3))
        } else {
            // One stone cannot block two lines, so only a four could answer these.
            let has_fork = self.has(us, Threat::FourThree) || self.has(us, Threat::DoubleThree);
            (has_fork && !self.has_any(them, Threat::Four)).then_some(Score::win_in(5))
        }
    }

    fn is_forced(&self) -> bool {
        self.has(!self.turn(), Threat::Five)
    }

    fn reduction(&self, depth: u32, tried: u32) -> u32 {
        if tried >= 3 + 2 * depth {
            depth
        } else {
            logarithmic_reduction(depth, tried, 50)
        }
    }

    fn extra_reduction(&self, _: u32, priority: i32) -> i32 {
        ((-50 - priority) / 170).clamp(0, 4)
    }

    fn margin(&self, depth: u32) -> Option<i32> {
        (depth <= 8 && !self.is_threatened()).then_some(200 * depth as i32)
    }

    fn gain(&self, point: Point, depth: u32) -> Option<i32> {
        let is_quiet = !self
            .shapes_at(point, self.turn())
            .is_at_least(Threat::Three);
        (is_quiet && !self.is_threatened()).then_some(200 * depth as i32)
    }
}

impl Board {
    /// Whether `stone` can make exactly this threat, which is a three or more.
    #[inline]
    pub(crate) fn has(&self, stone: Stone, threat: Threat) -> bool {
        self.sums(stone).count(threat) > 0
    }

    /// Whether `stone` can make this threat or a stronger one.
    #[inline]
    fn has_any(&self, stone: Stone, weakest: Threat) -> bool {
        let stronger = &Threat::VARIANTS[weakest as usize..];
        stronger.iter().any(|&threat| self.has(stone, threat))
    }

    /// Whether the player to move must prevent an unstoppable four.
    #[inline]
    pub(crate) fn is_threatened(&self) -> bool {
        self.has(!self.turn(), Threat::Unstoppable)
    }

    /// The moves worth a search. Under a threat, every move left out loses.
    pub(crate) fn candidates(&self) -> Points {
        let (us, them) = (self.turn(), !self.turn());
        for (stone, threat) in [
            (us, Threat::Five),
            (them, Threat::Five),
            (us, Threat::Unstoppable),
        ] {
            if self.has(stone, threat) {
                return self.threats(stone, threat).collect();
            }
        }
        if self.is_threatened() {
            (self.defences().iter().chain(self.threats(us, Threat::Four))).collect()
        } else if self.useful_points().is_empty() {
            self.most_central().into_iter().collect()
        } else {
            self.useful_points()
        }
    }

    /// The points that may prevent every unstoppable four that is threatened.
    fn defences(&self) -> Points {
        let them = !self.turn();
        let threats = || self.threats(them, Threat::Unstoppable);
        let needed = threats().map(|point| self.needed_by_four(point, them));
        let common = needed.reduce(|common, points| common.intersection(&points));
        // With no defence there must still be a move to make.
        (common.filter(|common| !common.is_empty())).unwrap_or_else(|| threats().collect())
    }

    fn most_central(&self) -> Option<Point> {
        let off_centre = |coordinate: u8| u16::from(coordinate.abs_diff(self.size() / 2)).pow(2);
        let free = self
            .points()
            .filter(|&point| self.stone_at(point).is_none());
        free.min_by_key(|point| off_centre(point.x()) + off_centre(point.y()))
    }
}
