//! Passes on several threads.

mod crew;

use alloc::vec::Vec;

use self::crew::{Crew, Hand};
use crate::engine::{End, Engine, Listener, Pass, Report, Split};
use crate::{Counts, Error, Stop};

/// Runs the large passes of another engine on the current rayon pool.
///
/// A pass is split into move prefixes, which the calling thread and any idle threads of the pool
/// take in order. The caller never waits for a thread that has not begun, so this may be used from
/// inside the pool, even a busy one. Small passes stay on the calling thread.
///
/// So do passes that live on their transposition table, as on a grid or a road map. Threads have a
/// table each, and would repeat one another's work.
pub struct Parallel<E> {
    engine: E,
    /// One for each other thread, kept from pass to pass for the sake of their caches.
    forks: Vec<E>,
    grain: u64,
    /// The last pass, from which the next is judged.
    last: Counts,
    /// A pass that is tried whole and then split is two passes to the engine.
    passes: u64,
}

impl<E: Split> Parallel<E> {
    /// A pass that was expected to be small is started again, split, after this many grains.
    const PATIENCE: u64 = 16;
    const UNITS_PER_GRAIN: u64 = 4;
    const MIN_UNITS: u64 = 64;
    const MAX_UNITS: u64 = 8192;

    /// Wraps `engine`. No thread is touched until a pass is large enough.
    pub fn new(engine: E) -> Self {
        Self {
            engine,
            forks: Vec::new(),
            grain: 20_000,
            last: Counts::default(),
            passes: 0,
        }
    }

    /// Splits a pass once the one before it has generated this many nodes: about 100 µs of work.
    #[must_use]
    pub fn grain(self, nodes: u64) -> Self {
        Self {
            grain: nodes.max(1),
            ..self
        }
    }

    fn lives_on_its_table(&self) -> bool {
        self.last.cache_hits + self.last.reexpanded > (self.last.expanded / 4).max(1000)
    }

    /// Gives the pass the next of the engine's own numbers.
    fn renumber<'p>(&mut self, pass: &Pass<'p, E::Cost>) -> Pass<'p, E::Cost> {
        self.passes += 1;
        Pass {
            number: self.passes,
            ..*pass
        }
    }

    /// Runs the pass on this thread, unless it turns out to be large. Such a false start is not
    /// counted, so that counts do not depend on how the pass was run.
    fn try_alone(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Option<Report<E::Cost>>, Error> {
        let patience = self.grain.saturating_mul(Self::PATIENCE);
        let budget = &pass.budget.portion(patience);
        let trial = Pass {
            budget,
            ..self.renumber(pass)
        };
        let report = self.engine.pass(&trial, &[Vec::new()], listener)?;
        if report.end == End::Stopped(Stop::Nodes) && pass.budget.nodes_left() > patience {
            return Ok(None);
        }
        pass.budget.charge(budget.spent());
        Ok(Some(report))
    }
}

impl<E: Split<Move: Send + Sync> + Send> Parallel<E> {
    /// Splits the pass into about `units` units, and shares them out.
    fn together(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        units: u64,
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Report<E::Cost>, Error> {
        let pass = self.renumber(pass);
        let units = units.clamp(Self::MIN_UNITS, Self::MAX_UNITS) as usize;
        let frontier = self.engine.split(&pass, units, listener)?;
        if frontier.report.end != End::Completed {
            return Ok(frontier.report);
        }
        self.share(&pass, &frontier.prefixes, frontier.report, listener)
    }

    fn share(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        prefixes: &[Vec<E::Move>],
        so_far: Report<E::Cost>,
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Report<E::Cost>, Error> {
        let threads = rayon::current_num_threads();
        self.forks.resize_with(threads - 1, || self.engine.fork());
        let budget = &pass.budget.portion(u64::MAX).shared_by(threads);
        let crew = Crew::new(Pass { budget, ..*pass }, prefixes, so_far);
        let forks = self.forks.iter_mut().map(|fork| fork as &mut Hand<_, _>);
        let report = crew.run(&mut self.engine, forks.collect(), listener);
        pass.budget.charge(budget.spent());
        report
    }
}

impl<E: Split<Move: Send + Sync> + Send> Engine for Parallel<E> {
    type Move = E::Move;
    type Cost = E::Cost;

    fn first_bound(&mut self) -> Result<E::Cost, Error> {
        self.forks.clear();
        self.last = Counts::default();
        self.engine.first_bound()
    }

    fn pass(
        &mut self,
        pass: &Pass<'_, E::Cost>,
        prefixes: &[Vec<E::Move>],
        listener: &mut dyn Listener<E::Move, E::Cost>,
    ) -> Result<Report<E::Cost>, Error> {
        let report = if !matches!(prefixes, [root] if root.is_empty()) {
            let pass = self.renumber(pass);
            self.share(&pass, prefixes, Report::default(), listener)?
        } else if self.lives_on_its_table() {
            let pass = self.renumber(pass);
            self.engine.pass(&pass, prefixes, listener)?
        } else if self.last.generated >= self.grain || pass.seek.keeps_ties() {
            // A false start would list its solutions twice, so listing is always split.
            self.together(
                pass,
                self.last.generated / self.grain * Self::UNITS_PER_GRAIN,
                listener,
            )?
        } else if let Some(report) = self.try_alone(pass, listener)? {
            report
        } else {
            // The pass could be of any size, as when a search resumes at a high bound.
            self.together(pass, Self::MAX_UNITS / 8, listener)?
        };
        self.last = report.counts;
        Ok(report)
    }

    fn peak_memory(&self) -> usize {
        self.engine.peak_memory() + self.forks.iter().map(E::peak_memory).sum::<usize>()
    }
}
