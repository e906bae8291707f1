//! [`Options::fast`]: a brief try at a proof, and then a short solution without one.
//! [`Options::within`] goes on from there, to prove as much of a lower bound as its share needs.

use std::cell::Cell;

use deepen_search::{Budget, Cancel, Solution, Status, Stop};

use super::Solver;
use super::fallback::shorten;
use super::request::{Found, Request};
use crate::fast::{self, Effort};
use crate::sharing::Sharing;
use crate::types::{Engine, Error, Heuristic, Metric, Options, Progress};

/// Up to this size, tables are cheap, and a proof is usually quicker than a good guess.
const EASY_CELLS: usize = 16;
const EASY_NODES: u64 = 20_000_000;
/// What other boards get: enough to settle those near their goal, and to raise the bound a little.
const TRIAL_NODES: u64 = 100_000;

impl Solver {
    pub(super) fn shortcut(&self, request: &Request<'_>) -> Result<Found, Error> {
        let latest = Cell::new(None);
        let mut found = self.trial(request, &|progress| latest.set(Some(*progress)))?;
        if matches!(
            found.outcome.status,
            Status::Solved | Status::Stopped(Stop::Ceiling)
        ) {
            return Ok(found);
        }
        let (size, mut limits) = (
            request.board.size(),
            request.limits.after(&found.outcome.stats),
        );
        let closing = (request.limits.timeout).map(|timeout| fast::closing_time(size, timeout));
        limits = limits.less_time(closing.unwrap_or_default());
        limits.max_memory = self.beam_memory(request);
        let (effort, budget) = (Effort::first(size, request.limits), Budget::start(&limits));
        let ends = [request.board, request.goal];
        let (mut moves, mut states) = fast::solve(ends, request.options.metric, effort, &limits);
        // Once there is a whole solution, the timeout only ends its improvement.
        let mut stop = budget.check();
        if limits.max_nodes.is_some_and(|most| states > most) {
            stop = stop.and(Err(Stop::Nodes));
        }
        if stop.is_ok() && limits.timeout.is_some() && request.options.fast {
            let left = (limits.less_time(budget.elapsed()))
                .max_nodes(limits.max_nodes.map(|nodes| nodes.saturating_sub(states)));
            let progress = latest.get().map(|mut progress: Progress| {
                progress.stats.elapsed = found.outcome.stats.elapsed + budget.elapsed();
                progress
            });
            let more;
            (moves, more) = shorten(request, moves, (found.outcome.lower_bound, progress), &left);
            states += more;
            if limits.cancel.as_ref().is_some_and(Cancel::is_cancelled) {
                stop = Err(Stop::Cancelled);
            }
        }
        let cost = request.options.metric.length(&moves);
        found.outcome.status = match stop {
            Err(stop) => Status::Stopped(stop),
            Ok(()) if request.options.max_depth.is_some_and(|most| cost > most) => {
                Status::Stopped(Stop::Ceiling)
            }
            Ok(()) => Status::Solved,
        };
        found.outcome.solution = Some(Solution::new(moves.into(), cost));
        found.by_fast_search = true;
        found.outcome.stats.counts.generated += states;
        found.outcome.stats.elapsed += budget.elapsed();
        Ok(found)
    }

    /// Finds a short solution, and then proves that the optimum is at most `share` of itself below
    /// it. If the proof meets a solution instead, that one is optimal.
    pub(super) fn within(&self, request: &Request<'_>, share: f64) -> Result<Found, Error> {
        let mut short = self.shortcut(request)?;
        let Some(cost) = short.outcome.solution.as_ref().map(|it| it.cost) else {
            return Ok(short);
        };
        // The small term keeps a rounding error from asking for one move more than is needed.
        let needed = (f64::from(cost) / (1.0 + share) - 1e-9).ceil() as u32;
        let max_depth = request.options.max_depth.filter(|&most| most < cost);
        if max_depth.is_none() && short.outcome.lower_bound >= needed {
            short.outcome.status = Status::Solved;
            return Ok(short);
        }
        let options = &Options {
            max_depth: max_depth.or(Some(needed.saturating_sub(1))),
            ..request.options.clone()
        };
        let mut proof = self.search(&Request {
            options,
            limits: &request.limits.after(&short.outcome.stats),
            ..*request
        })?;
        let outcome = &mut proof.outcome;
        outcome.stats += short.outcome.stats;
        outcome.lower_bound = outcome.lower_bound.max(short.outcome.lower_bound);
        if outcome.solution.is_none() && max_depth.is_none() {
            (outcome.solution, proof.by_fast_search) = (short.outcome.solution, true);
            if outcome.lower_bound >= needed {
                outcome.status = Status::Solved;
            }
        }
        Ok(proof)
    }

    /// An optimal search on a small part of the limits.
    fn trial(
        &self,
        request: &Request<'_>,
        on_progress: &dyn Fn(&Progress),
    ) -> Result<Found, Error> {
        let (engine, nodes) = match request.options.metric {
            Metric::SingleTile if request.board.size().cells() <= EASY_CELLS => {
                (Engine::Auto, EASY_NODES)
            }
            _ => (Engine::Ida, TRIAL_NODES),
        };
        let nodes = request
            .limits
            .max_nodes
            .map_or(nodes, |most| nodes.min(most / 4));
        let timeout = request.limits.timeout.map(|timeout| timeout / 4);
        let limits = &request.limits.clone().max_nodes(nodes).timeout(timeout);
        let options = &Options {
            engine,
            heuristic: Heuristic::Auto,
            parallel: false,
            ..request.options.clone()
        };
        self.search(&Request {
            options,
            limits,
            on_progress: request.on_progress.and(Some(on_progress)),
            // A trial must not take the place of a saved pass.
            sharing: Sharing::local(false),
            ..*request
        })
    }
}
