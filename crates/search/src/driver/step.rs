//! One pass of a [`Run`]: planning it, listening to it, and learning from it.

use alloc::vec::Vec;
use core::ops::ControlFlow;
use core::time::Duration;

use super::run::{PlannedPass, Run};
use super::{Collect, Driver};
use crate::cost::{max, min};
use crate::engine::{End, Engine, Listener, Pass, Report, Seek};
use crate::{Budget, Cost, Counts, Error, Progress, Solution, Stage, Status, Stop};

impl<M: Clone, C: Cost> Driver<'_, M, C> {
    /// Runs the next pass of `run`, or the rest of one that a limit stopped. Returns how the search
    /// has ended, or `None` if it needs another step.
    ///
    /// After [`Status::Stopped`], a step under a new budget goes on. An engine that cannot
    /// [continue](Engine::continue_pass) a pass begins it again, and lists its solutions again.
    ///
    /// # Errors
    /// If a cost is negative or NaN, or if every path left overflows the cost type.
    pub fn step(
        &mut self,
        run: &mut Run<M, C>,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        budget: &Budget,
    ) -> Result<Option<Status>, Error> {
        if let Some(status) = self.ending(run) {
            return Ok(Some(status));
        } else if let Err(stop) = budget.check() {
            return Ok(Some(Status::Stopped(stop)));
        }
        let (pass, report) = self.search(run, engine, budget)?;
        run.stats.peak_memory = run.stats.peak_memory.max(engine.peak_memory());
        let mut stage = Stage::Interrupted;
        if report.end == End::Completed {
            stage = Stage::Completed;
            run.stats.completed += pass.report.counts;
            run.raise_lower_bound(&pass, self.ceiling_of(run))?;
            run.forecast.completed(pass.report.counts.generated);
        }
        self.announce_pass(run, budget, &pass, stage, report.counts);
        run.stats.counts += report.counts;
        Ok(Self::learn(run, pass).or_else(|| self.ending(run)))
    }

    /// Whether `run` needs no further pass, or may have none within the ceiling.
    pub fn has_ended(&self, run: &Run<M, C>) -> bool {
        self.ending(run).is_some()
    }

    fn ceiling_of(&self, run: &Run<M, C>) -> C {
        min(self.ceiling, run.single_pass.unwrap_or(C::INFINITY))
    }

    /// How the search ends, if it needs or may have no further pass.
    fn ending(&self, run: &Run<M, C>) -> Option<Status> {
        if run.status.is_some() || run.paused.is_some() {
            run.status
        } else if run.lower == C::INFINITY && run.best.is_none() {
            Some(Status::Exhausted)
        } else if run.lower > self.ceiling_of(run).last_tie() {
            Some(Status::Stopped(Stop::Ceiling))
        } else {
            (run.is_solved() && !self.wants_more_than_one()).then_some(Status::Solved)
        }
    }

    /// Chooses the bound of the next pass, and the solutions that it looks for.
    fn plan(&self, run: &Run<M, C>, budget: &Budget) -> PlannedPass<C> {
        let listing = match self.collect {
            Collect::First => None,
            Collect::Count => Some(Seek::Count),
            Collect::All(_) => Some(Seek::All),
        };
        let highest = run.highest_bound(self.ceiling_of(run));
        let (bound, seek, nodes_left) = match (listing, &run.best) {
            _ if run.single_pass.is_some() => {
                let enough = C::INFINITY;
                (highest, listing.unwrap_or(Seek::Best { enough }), None)
            }
            // The optimal solutions get a pass of their own, so that the passes before it may prune
            // ties and jump bounds, and yet nothing reaches the caller before it is proved optimal.
            (Some(seek), Some(best)) if run.is_solved() => (best.cost.last_tie(), seek, None),
            _ => {
                let plan = run.planner.plan(run.lower);
                let bound = min(max(plan.bound, self.guess), highest);
                (bound, Seek::Best { enough: run.lower }, plan.max_nodes)
            }
        };
        PlannedPass {
            bound,
            seek,
            nodes_left,
            has_overrun: false,
            report: Report::default(),
            // A search that nobody watches need not read the clock.
            began: (self.on_progress.as_ref())
                .map_or(Duration::ZERO, |_| run.stats.elapsed + budget.elapsed()),
        }
    }

    /// Has the engine go on with the paused pass, or begin a new one. Returns the pass with all its
    /// work, and the report on this part of it.
    fn search(
        &mut self,
        run: &mut Run<M, C>,
        engine: &mut dyn Engine<Move = M, Cost = C>,
        budget: &Budget,
    ) -> Result<(PlannedPass<C>, Report<C>), Error> {
        let paused = run.paused.take();
        let mut open = paused.unwrap_or_else(|| self.plan(run, budget));
        if paused.is_none() {
            (run.stats.passes, run.count) = (run.stats.passes + 1, 0);
        }
        let portion = open.nodes_left.map(|nodes| budget.portion(nodes));
        let pass = Pass {
            number: run.stats.passes,
            bound: open.bound,
            seek: open.seek,
            forecast: run.forecast(),
            budget: portion.as_ref().unwrap_or(budget),
        };
        let listener = &mut RunListener {
            driver: self,
            run,
            open: &open,
            pass,
        };
        let report = match paused {
            None => engine.pass(&pass, &[Vec::new()], listener)?,
            Some(_) => match engine.continue_pass(&pass, listener)? {
                Some(report) => report,
                None => return self.search(run, engine, budget),
            },
        };
        open.report.end = End::Completed;
        open.report.merge(report);
        if let Some((portion, nodes)) = portion.zip(open.nodes_left) {
            budget.charge(portion.spent());
            open.nodes_left = Some(nodes.saturating_sub(portion.spent()));
            open.has_overrun = portion.spent() > nodes;
        }
        Ok((open, report))
    }

    /// Takes in how a pass ended, and returns the status if a limit has stopped it.
    fn learn(run: &mut Run<M, C>, pass: PlannedPass<C>) -> Option<Status> {
        let is_last = pass.seek.keeps_ties() || run.single_pass.is_some();
        match pass.report.end {
            End::Stopped(_) if pass.has_overrun => run.planner.overran(pass.bound.to_f64()),
            End::Stopped(stop) => {
                run.paused = Some(pass);
                return Some(Status::Stopped(stop));
            }
            End::Answered if pass.seek.keeps_ties() => {
                run.status = Some(Status::Stopped(Stop::Cancelled));
            }
            _ if is_last && run.best.is_some() => run.status = Some(Status::Solved),
            _ if is_last && run.lower < C::INFINITY => {
                run.status = Some(Status::Stopped(Stop::Ceiling));
            }
            End::Completed => run
                .planner
                .completed(pass.bound.to_f64(), pass.report.counts),
            End::Answered => {}
        }
        None
    }

    /// Reports on a pass whose latest `counts` are not yet in the statistics.
    fn announce_pass(
        &mut self,
        run: &Run<M, C>,
        budget: &Budget,
        open: &PlannedPass<C>,
        stage: Stage,
        counts: Counts,
    ) {
        self.announce(|| {
            let (mut stats, mut pass) = (run.stats, open.report.counts);
            stats.elapsed += budget.elapsed();
            stats.counts += counts;
            let time = stats.elapsed.saturating_sub(open.began);
            let mut pass_elapsed = Duration::ZERO;
            if let Stage::Running { .. } = stage {
                pass += counts;
                pass_elapsed = time;
            }
            Progress {
                bound: open.bound,
                stage,
                pass,
                lower_bound: run.lower,
                best: run.best.as_ref().map(|best| best.cost),
                stats,
                pass_elapsed,
                pass_estimate: run.forecast.time(stage, time, pass.generated),
            }
        });
    }
}

/// Enters what a pass finds in its run, and tells the driver's callbacks.
struct RunListener<'r, 'a, M, C> {
    driver: &'r mut Driver<'a, M, C>,
    run: &'r mut Run<M, C>,
    open: &'r PlannedPass<C>,
    pass: Pass<'r, C>,
}

impl<M: Clone, C: Cost> Listener<M, C> for RunListener<'_, '_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        let best = match &self.run.best {
            Some(best) if best.cost <= cost => best.cost,
            _ => {
                let solution = self.run.best.insert(Solution::new(moves.to_vec(), cost));
                solution.start = self.run.start;
                self.driver.announce_improvement(solution);
                cost
            }
        };
        if self.pass.seek.keeps_ties() {
            self.tally(1);
            if let Collect::All(visit) = &mut self.driver.collect {
                visit(moves)?;
            }
        }
        self.pass.after(best)
    }

    fn start(&mut self, start: usize) {
        self.run.start = start;
    }

    fn tally(&mut self, solutions: u64) {
        self.run.count = self.run.count.saturating_add(solutions);
    }

    fn advanced(&mut self, done: usize, total: usize, counts: Counts) {
        let stage = Stage::Running { done, total };
        (self.driver).announce_pass(self.run, self.pass.budget, self.open, stage, counts);
    }

    fn forecast(&mut self, nodes: f64) {
        self.run.forecast.nodes = Some(nodes);
    }
}
