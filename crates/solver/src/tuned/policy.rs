//! When better tables pay for themselves.

use deepen_search::Limits;

use super::Workshop;
use super::course::Steering;
use super::kit::Kit;
use super::ladder::{Ladder, Rung};
use super::stock::Price;
use super::survey::{Approach, Direction, Look, Route, Survey};
use crate::front::Job;

/// Less work than this many seconds is not worth a look at the disk.
const SHORT_WORK: f64 = 0.5e-3;
/// Less work than this is not worth listing the tables of a pool.
const LONG_WORK: f64 = 0.1;
/// A board's passes still to come, as a multiple of the next.
const PASSES_AHEAD: f64 = 2.0;

/// Steers one board on one rung.
pub(super) struct Policy<'a, 'l> {
    workshop: &'a Workshop<'a>,
    job: &'a Job<'a>,
    limits: &'a Limits,
    ladder: &'l Ladder,
    rung: &'l Rung,
    kit: &'a Kit,
    /// The rung that the search has stopped for.
    pub(super) higher: Option<&'l Rung>,
    /// How closely the two directions have been compared.
    looked: Look,
    /// With a pool, the directions that are still in question after the first survey.
    approaches: Vec<Approach<'a>>,
}

impl<'a, 'l> Policy<'a, 'l> {
    pub(super) fn new(
        workshop: &'a Workshop<'a>,
        job: &'a Job<'a>,
        limits: &'a Limits,
        ladder: &'l Ladder,
        rung: &'l Rung,
        kit: &'a Kit,
    ) -> Self {
        Self {
            workshop,
            job,
            limits,
            ladder,
            rung,
            kit,
            higher: None,
            looked: Look::None,
            approaches: Vec::new(),
        }
    }

    /// The seconds that this board and those behind it are expected to take on the present rung.
    fn work_ahead(&self, spent: u64, next_pass: f64) -> f64 {
        let node_seconds = self.kit.guide.node_seconds();
        if self.ladder.is_fixed {
            // The nodes of a named heuristic must not depend on the machine or on other boards.
            return PASSES_AHEAD * next_pass * node_seconds;
        }
        let nodes =
            PASSES_AHEAD * next_pass + self.rung.ledger.nodes_ahead(spent, self.job.waiting);
        let boards = self.job.waiting as f64 + 1.0;
        let nodes = nodes.min(
            self.limits
                .max_nodes
                .map_or(f64::MAX, |most| most as f64 * boards),
        );
        if nodes * node_seconds < SHORT_WORK {
            return 0.0;
        }
        let threads = if self.job.options.parallel {
            rayon::current_num_threads()
        } else {
            1
        } as f64;
        let seconds = nodes * node_seconds * self.workshop.simd.slowness() / threads;
        seconds.min(
            self.limits
                .timeout
                .map_or(f64::MAX, |most| most.as_secs_f64() * boards / 2.0),
        )
    }

    /// The seconds that it takes to get `rung` in hand, if that can be done.
    fn price(&self, rung: &Rung) -> Option<f64> {
        let Workshop {
            tuned,
            store,
            memory,
            ..
        } = *self.workshop;
        let items = || rung.items(&self.ladder.goal, memory);
        match rung.kit.get() {
            _ if rung.is_given_up() => None,
            _ if self.ladder.is_fixed => Some(Price::of_automata(&items())),
            Some(_) => Some(0.0),
            None => Some(
                *rung
                    .price
                    .get_or_init(|| tuned.stock.price(store, &items()).seconds),
            ),
        }
    }
}

impl Steering for Policy<'_, '_> {
    fn climbs(&mut self, spent: u64, next_pass: f64) -> bool {
        let work = self.work_ahead(spent, next_pass);
        if work < SHORT_WORK {
            return false;
        }
        let rungs = self
            .ladder
            .higher()
            .iter()
            .filter(|rung| rung.speed > self.rung.speed);
        let (mut best, mut least) = (None, work);
        for rung in rungs {
            if rung.pool.is_some() && least < LONG_WORK {
                break;
            }
            let total = self
                .price(rung)
                .map(|price| price + work * self.rung.speed / rung.speed);
            if let Some(total) = total.filter(|&total| total < least) {
                (best, least) = (Some(rung), total);
            }
        }
        self.higher = best;
        best.is_some()
    }

    fn reroute(&mut self, route: &Route, bound: u32, nodes: f64) -> Option<(Route, f64)> {
        let Job { board, goal, .. } = *self.job;
        let (kit, stock) = (self.kit, &self.workshop.tuned.stock);
        let survey = Survey {
            kit,
            board,
            goal,
            bound,
            nodes,
        };
        let Some(pool) = &self.rung.pool else {
            let look = Some(survey.look(route)).filter(|&look| look > self.looked)?;
            self.looked = look;
            return survey.turn(route, kit.reversal(self.rung, stock, board)?);
        };
        (nodes >= Survey::WORTH_NODES).then_some(())?;
        if self.approaches.is_empty() {
            let ends = [(Direction::Forward, goal), (Direction::Backward, board)];
            for (direction, end) in &ends[..if pool.is_both_ways() { 2 } else { 1 }] {
                let catalogue = kit.catalogue(self.rung, stock, end.blank());
                self.approaches
                    .extend(catalogue.and_then(|it| survey.approach(*direction, it)));
            }
        }
        survey.best(&mut self.approaches)
    }
}
