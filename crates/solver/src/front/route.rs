//! Which search a job goes to.

use super::{Engine, Error, Found, Heuristic, Job, Metric, Solver};
use crate::named::{Guide, Named};

impl Solver {
    pub(super) fn search(&self, job: &Job<'_>) -> Result<Found, Error> {
        let options = job.options;
        if options.metric == Metric::MultiTile {
            return Err(Error::Internal(
                "the multi-tile metric is not connected".into(),
            ));
        }
        let engine = if options.engine == Engine::Auto {
            Engine::Ida
        } else {
            options.engine
        };
        let named = Named {
            job,
            engine,
            memory: self.search_memory(job),
        };
        named.search(match &options.heuristic {
            _ if !engine.is_informed() => Guide::Blind,
            Heuristic::None => Guide::Blind,
            Heuristic::Misplaced => Guide::Misplaced,
            Heuristic::Manhattan => Guide::Manhattan,
            _ => Guide::LinearConflict,
        })
    }

    /// The bytes that one search may take. On a pool's thread, each of the others may be running
    /// one too.
    fn search_memory(&self, job: &Job<'_>) -> usize {
        let sharers = rayon::current_thread_index().map_or(1, |_| rayon::current_num_threads());
        let share = usize::try_from(self.memory()).unwrap_or(usize::MAX) / sharers;
        job.limits.max_memory.unwrap_or(share)
    }
}
