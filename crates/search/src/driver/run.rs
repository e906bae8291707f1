//! One run of a [`Driver`].

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::{Driver, Want};
use crate::cost::{checked_estimate, max, min};
use crate::engine::{End, Engine, Listener, Pass, Report, Seek};
use crate::schedule::Planner;
use crate::{Budget, Cost, Counts, Error, Outcome, Progress, Solution, Stage, Stats, Status, Stop};

type DynEngine<'e, M, C> = dyn Engine<Move = M, Cost = C> + 'e;

/// What is known so far: the optimum lies between `lower` and the cost of `best`.
pub(super) struct Run<'r, 'a, M, C> {
    driver: &'r mut Driver<'a, M, C>,
    budget: &'r Budget,
    lower: C,
    best: Option<Solution<M, C>>,
    count: u64,
    stats: Stats,
}

impl<'r, 'a, M: Clone, C: Cost> Run<'r, 'a, M, C> {
    pub(super) fn start(
        driver: &'r mut Driver<'a, M, C>,
        budget: &'r Budget,
        first_bound: C,
    ) -> Result<Self, Error> {
        for bound in [driver.ceiling, driver.guess, driver.proved] {
            checked_estimate(bound)?;
        }
        let mut stats = Stats::default();
        stats.counts.generated = 1;
        stats.completed.generated = 1;
        let (lower, best) = (max(first_bound, driver.proved), driver.known.clone());
        Ok(Self {
            driver,
            budget,
            lower,
            best,
            count: 0,
            stats,
        })
    }

    pub(super) fn resume(self, outcome: Outcome<M, C>) -> Self {
        Self {
            lower: outcome.lower_bound,
            best: outcome.solution,
            stats: outcome.stats,
            ..self
        }
    }

    /// Raises the lower bound until it meets a solution.
    pub(super) fn deepen(&mut self, engine: &mut DynEngine<'_, M, C>) -> Result<Status, Error> {
        let mut planner = Planner::new(self.driver.schedule);
        loop {
            if let Some(status) = self.verdict() {
                return Ok(status);
            }
            let plan = planner.plan(self.lower);
            let bound = min(max(plan.bound, self.driver.guess), self.highest_bound());
            let seek = Seek::Best { enough: self.lower };
            let report = self.pass(engine, bound, seek, plan.max_nodes)?;
            match report.end {
                End::Completed => planner.completed(bound.to_f64(), report.counts),
                End::Answered => {}
                End::Stopped(Stop::Nodes) if plan.max_nodes.is_some() => {
                    planner.overran(bound.to_f64())
                }
                End::Stopped(stop) => return Ok(Status::Stopped(stop)),
            }
        }
    }

    /// Runs a single pass, as deep as the ceiling allows.
    pub(super) fn once(&mut self, engine: &mut DynEngine<'_, M, C>) -> Result<Status, Error> {
        if let Some(status) = self.verdict() {
            return Ok(status);
        }
        let seek = self.listing().unwrap_or(Seek::Best {
            enough: C::INFINITY,
        });
        let report = self.pass(engine, self.highest_bound(), seek, None)?;
        Ok(match report.end {
            End::Completed if self.best.is_none() => {
                self.verdict().unwrap_or(Status::Stopped(Stop::Ceiling))
            }
            end => Self::status(end, seek),
        })
    }

    /// Ends the run, first listing or counting the optimal solutions if that was asked for.
    ///
    /// They get a pass of their own, so that the passes before it may prune ties and jump bounds,
    /// and yet nothing reaches the caller before it is proved optimal.
    pub(super) fn list_optimal(
        mut self,
        engine: &mut DynEngine<'_, M, C>,
        mut status: Status,
    ) -> Result<Outcome<M, C>, Error> {
        if let (Status::Solved, Some(seek), Some(best)) = (status, self.listing(), &self.best) {
            let report = self.pass(engine, best.cost.last_tie(), seek, None)?;
            status = Self::status(report.end, seek);
        }
        Ok(self.finish(status))
    }

    pub(super) fn finish(mut self, status: Status) -> Outcome<M, C> {
        let optimal = self.is_proved();
        if let Some(best) = &mut self.best {
            best.optimal = optimal;
            self.lower = min(self.lower, best.cost);
        }
        self.stats.elapsed = self.budget.elapsed();
        Outcome {
            status,
            solution: self.best,
            lower_bound: self.lower,
            count: self.count,
            stats: self.stats,
        }
    }

    fn status(end: End, seek: Seek<C>) -> Status {
        match end {
            End::Stopped(stop) => Status::Stopped(stop),
            End::Answered if seek.keeps_ties() => Status::Stopped(Stop::Cancelled),
            End::Answered | End::Completed => Status::Solved,
        }
    }

    fn listing(&self) -> Option<Seek<C>> {
        match self.driver.want {
            Want::First => None,
            Want::Count => Some(Seek::Count),
            Want::All(_) => Some(Seek::All),
        }
    }

    fn is_proved(&self) -> bool {
        self.best
            .as_ref()
            .is_some_and(|best| best.cost <= self.lower.last_tie())
    }

    /// How the search ends, if it needs or may have no further pass.
    fn verdict(&self) -> Option<Status> {
        if self.lower == C::INFINITY && self.best.is_none() {
            Some(Status::Exhausted)
        } else if self.lower > self.driver.ceiling.last_tie() {
            Some(Status::Stopped(Stop::Ceiling))
        } else if self.is_proved() {
            Some(Status::Solved)
        } else {
            self.budget.check().err().map(Status::Stopped)
        }
    }

    /// Above this bound a pass could find nothing of use.
    fn highest_bound(&self) -> C {
        let to_beat = self.best.as_ref().map_or(C::INFINITY, |best| best.cost);
        max(
            self.lower,
            min(self.driver.ceiling.last_tie(), to_beat.just_below()),
        )
    }

    /// Runs one pass, and takes in its counts and what it proves.
    fn pass(
        &mut self,
        engine: &mut DynEngine<'_, M, C>,
        bound: C,
        seek: Seek<C>,
        max_nodes: Option<u64>,
    ) -> Result<Report<C>, Error> {
        self.stats.passes += 1;
        let portion = max_nodes.map(|nodes| self.budget.portion(nodes));
        let budget = portion.as_ref().unwrap_or(self.budget);
        let pass = Pass {
            number: self.stats.passes,
            bound,
            seek,
            budget,
        };
        let report = engine.pass(&pass, &[Vec::new()], &mut Ear { run: self, pass })?;
        if let Some(portion) = &portion {
            self.budget.charge(portion.spent());
        }
        self.stats.peak_memory = self.stats.peak_memory.max(engine.peak_memory());
        let mut stage = Stage::Interrupted;
        if report.end == End::Completed {
            self.stats.completed += report.counts;
            self.raise_lower_bound(bound, seek, report.next_bound)?;
            stage = Stage::Completed;
        }
        self.announce(bound, stage, report.counts);
        self.stats.counts += report.counts;
        Ok(report)
    }

    fn raise_lower_bound(
        &mut self,
        bound: C,
        seek: Seek<C>,
        next_bound: Option<C>,
    ) -> Result<(), Error> {
        let next = next_bound.unwrap_or(C::INFINITY);
        self.lower = match &self.best {
            // A count does not look at each solution, so it may have missed the cheapest.
            Some(_) if seek == Seek::Count => self.lower,
            Some(best) if best.cost.just_below() <= bound => best.cost,
            Some(best) => min(next, best.cost),
            None if next_bound != Some(C::INFINITY) => next,
            None if self.driver.ceiling < C::INFINITY.just_below() => C::INFINITY.just_below(),
            None => return Err(Error::Overflow),
        };
        Ok(())
    }

    /// Reports on a pass whose counts are not yet in the statistics.
    fn announce(&mut self, bound: C, stage: Stage, pass: Counts) {
        self.driver.announce(|| {
            let mut stats = Stats {
                elapsed: self.budget.elapsed(),
                ..self.stats
            };
            stats.counts += pass;
            let best = self.best.as_ref().map(|best| best.cost);
            Progress {
                bound,
                stage,
                pass,
                lower_bound: self.lower,
                best,
                stats,
            }
        });
    }
}

/// A run, listening to one of its passes.
struct Ear<'e, 'r, 'a, M, C> {
    run: &'e mut Run<'r, 'a, M, C>,
    pass: Pass<'e, C>,
}

impl<M: Clone, C: Cost> Listener<M, C> for Ear<'_, '_, '_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        let best = match &self.run.best {
            Some(best) if best.cost <= cost => best.cost,
            _ => {
                self.run
                    .best
                    .insert(Solution {
                        moves: moves.to_vec(),
                        cost,
                        optimal: false,
                    })
                    .cost
            }
        };
        if self.pass.seek.keeps_ties() {
            self.tally(1);
            if let Want::All(visit) = &mut self.run.driver.want {
                visit(moves)?;
            }
        }
        self.pass.after(best)
    }

    fn tally(&mut self, solutions: u64) {
        self.run.count = self.run.count.saturating_add(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, counts: Counts) {
        self.run
            .announce(self.pass.bound, Stage::Running { done, total }, counts);
    }
}
