//! Which search a request goes to.

use deepen_board::Size;
use deepen_heuristics::pdb::MAX_CELLS;
use deepen_search::{Cancel, Stats, Status, Stop};
use deepen_tables::{TableError, Tiers, deepen};
use web_time::Instant;

use super::Solver;
use super::request::{Found, Request};
use crate::named::NamedSearch;
use crate::stm::kernel_takes;
use crate::types::{Engine, Error, Heuristic, Metric, MetricMove, Options};

/// The searches that can prove a solution optimal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Method {
    /// The vector kernel, in the single-tile metric.
    Kernel,
    /// The tables of the multi-tile metric.
    SlideTables,
    NamedSteps,
    NamedSlides,
}

impl Method {
    pub(crate) fn of(size: Size, options: &Options) -> Self {
        let is_auto = options.engine == Engine::Auto && options.trace.is_none();
        match (options.metric, &options.heuristic) {
            (Metric::MultiTile, Heuristic::Auto | Heuristic::Pdb) if is_auto => Self::SlideTables,
            (Metric::MultiTile, _) => Self::NamedSlides,
            (_, Heuristic::None | Heuristic::Misplaced | Heuristic::LinearConflict) => {
                Self::NamedSteps
            }
            (_, heuristic)
                if is_auto && size.cells() <= MAX_CELLS && kernel_takes(size, heuristic) =>
            {
                Self::Kernel
            }
            _ => Self::NamedSteps,
        }
    }
}

impl Solver {
    pub(super) fn search(&self, request: &Request<'_>) -> Result<Found, Error> {
        let start = Instant::now();
        // Searches again with other options, in the time that is left.
        let again = |options: Options| {
            let spent = Stats {
                elapsed: start.elapsed(),
                ..Stats::default()
            };
            let (options, limits) = (&options, &request.limits.after(&spent));
            let found = self.search(&Request {
                options,
                limits,
                ..*request
            });
            found.map(|found| (found, spent))
        };
        let is_cancelled = || (request.limits.cancel.as_ref()).is_some_and(Cancel::is_cancelled);
        match self.route(request) {
            // The limit that cut the tables short stops this search too, with the bound of its start.
            Err(Error::Tables(TableError::Cancelled)) => Ok(again(Options {
                heuristic: Heuristic::LinearConflict,
                ..request.options.clone()
            })?
            .0),
            // Tracing is slow, so a search that outgrows its trace is begun again without.
            Ok(traced)
                if traced.trace.is_some()
                    && traced.outcome.status == Status::Stopped(Stop::Cancelled)
                    && !is_cancelled() =>
            {
                let (mut found, spent) = again(Options {
                    trace: None,
                    ..request.options.clone()
                })?;
                found.outcome.stats += spent;
                found.trace = traced.trace;
                Ok(found)
            }
            found => found,
        }
    }

    fn route(&self, request: &Request<'_>) -> Result<Found, Error> {
        let Request {
            options, sharing, ..
        } = *request;
        let (ends, store) = ((request.board, request.goal), &*self.store);
        match Method::of(request.board.size(), options) {
            Method::Kernel => {
                let tiers =
                    (self.tile_tables).search(ends, options, self.simd.clone()?, sharing)?;
                with_tiers(request, &tiers)
            }
            Method::SlideTables => with_tiers(request, &self.slide_tables.search(ends, sharing)),
            Method::NamedSteps => {
                let search =
                    NamedSearch::of_steps(ends, options, (store, &self.tile_tables), sharing);
                request.drive(|driver, demand| search.run(driver, demand))
            }
            Method::NamedSlides => {
                let search = NamedSearch::of_slides(ends, options, store, sharing);
                request.drive(|driver, demand| search.run(driver, demand))
            }
        }
    }
}

fn with_tiers(
    request: &Request<'_>,
    tiers: &impl Tiers<Move: MetricMove, Cost = u32>,
) -> Result<Found, Error> {
    request.drive(|driver, demand| Ok((deepen::<_, Error>(tiers, &mut driver(), demand)?, None)))
}
