//! Who shares the passes of a search: threads, and perhaps a checkpoint and other processes.

#[cfg(feature = "checkpoint")]
use deepen_runs::Session;
use deepen_search::engine::{Parallel, Split};
use deepen_tables::TierEngine;

use crate::types::MetricMove;

/// The default is the calling thread alone.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sharing<'a> {
    /// Whether the threads of the current rayon pool take part.
    pub(crate) parallel: bool,
    #[cfg(feature = "checkpoint")]
    pub(crate) session: Option<&'a Session>,
    #[cfg(not(feature = "checkpoint"))]
    session: std::marker::PhantomData<&'a ()>,
}

impl<'a> Sharing<'a> {
    /// Among threads at most.
    pub(crate) fn local(parallel: bool) -> Self {
        Self {
            parallel,
            ..Self::default()
        }
    }

    pub(crate) fn threads(self) -> usize {
        match self.parallel {
            true => rayon::current_num_threads(),
            false => 1,
        }
    }

    /// Shares the passes of `engine`, which belongs to this `tier` of its search and prunes only
    /// what undoes or continues the last move.
    ///
    /// On one thread and without a session, passes are not split, so that even the last has the
    /// nodes of the textbook algorithm.
    #[cfg_attr(not(feature = "checkpoint"), expect(unused_variables))]
    pub(crate) fn engine<M: MetricMove>(
        self,
        engine: impl Split<Move = M, Cost = u32> + Send + 'a,
        tier: usize,
    ) -> TierEngine<'a, M, u32> {
        #[cfg(feature = "checkpoint")]
        if let Some(session) = self.session {
            return Box::new(session.engine(engine, "every optimal solution", tier));
        }
        // A browser has one thread, and need not download the code for more.
        if cfg!(target_family = "wasm") || self.threads() == 1 {
            return Box::new(engine);
        }
        Box::new(Parallel::new(engine))
    }
}
