//! The best-first loop, and what it has proved when it ends or pauses.

use core::hash::Hash;

use super::expansion::{BestFirst, Context, Exit};
use super::open::OpenList;
use super::slots::Id;
use super::workspace::{NONE, Phase, Workspace};
use crate::cost::{max, min};
use crate::{
    Budget, Cost, Driver, Error, Fate, Heuristic, Observer, Outcome, Problem, Progress, Stage,
    Stats, Status, Stop,
};

impl<P: Problem<State: Eq + Hash>, H: Heuristic<P>, O: Observer<P>> Context<'_, P, H, O> {
    /// Begins `search` from `starts`, unless it has begun, and runs it to its end or to a limit.
    /// `driver` supplies the callbacks.
    #[inline]
    pub(crate) fn run<'t, L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        starts: impl Iterator<Item = &'t P::State> + Clone,
        driver: &mut Driver<'_, P::Move, P::Cost>,
    ) -> Result<Outcome<P::Move, P::Cost>, Error>
    where
        P::State: 't,
    {
        let stop = match self.search(search, starts, driver) {
            Ok(()) => None,
            Err(Exit::Stopped(stop)) => Some(stop),
            Err(Exit::Error(error)) => return Err(error),
        };
        search.outcome(stop, self.workspace, self.budget, driver)
    }

    fn search<'t, L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        starts: impl Iterator<Item = &'t P::State> + Clone,
        driver: &mut Driver<'_, P::Move, P::Cost>,
    ) -> Result<(), Exit>
    where
        P::State: 't,
    {
        if search.stats.passes == 0 {
            self.begin(search, starts.clone())?;
            self.budget.check()?;
        }
        let (mut meter, max_memory) = (self.budget.meter(), self.budget.max_memory());
        loop {
            if L::FIRST_IS_BEST && search.goal != NONE {
                self.solved(search, search.goal, starts, driver)?;
                return Ok(());
            }
            self.workspace.make_room(self.budget)?;
            let Some(id) = search.pop(self.workspace) else {
                if search.next_pass(self.workspace, self.budget, driver) {
                    continue;
                }
                return Ok(());
            };
            if !L::FIRST_IS_BEST && self.is_goal(id) {
                if self.solved(search, id, starts.clone(), driver)? {
                    return Ok(());
                }
                continue;
            }
            let before = search.counts.generated;
            self.expand(search, id, |_| true)?;
            if L::FIRST_IS_BEST && search.goal != NONE {
                continue;
            } else if max_memory < usize::MAX && search.memory(self.workspace) > max_memory {
                return Err(Stop::Memory.into());
            }
            meter.tick(search.counts.generated - before)?;
        }
    }

    /// Keeps the path to a goal, and says whether that ends the search.
    #[cold]
    fn solved<'t, L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        id: Id,
        mut starts: impl Iterator<Item = &'t P::State>,
        driver: &mut Driver<'_, P::Move, P::Cost>,
    ) -> Result<bool, Error>
    where
        P::State: 't,
    {
        self.show(id, Fate::Goal);
        let record = &mut self.workspace.records[id as usize];
        record.phase = Phase::Closed;
        let mut g = record.g;
        if L::KEEPS_TIES {
            search.ties.goals.push(id);
        }
        let (start, mut solution) = self.workspace.solution(id);
        solution.start = starts.position(|other| other == start).unwrap_or(0);
        if !L::IS_ORDERED {
            // The path may have been shortened behind the goal, or measured in moves.
            solution.price(self.problem, start)?;
            g = if L::COUNTS_MOVES { g } else { solution.cost };
        }
        if search
            .best
            .as_ref()
            .is_some_and(|best| best.cost <= solution.cost)
        {
            return Ok(false);
        }
        let optimal = L::FIRST_IS_BEST || g <= search.open.lower_bound().last_tie();
        solution.optimal = optimal;
        search.open.solved(g);
        search.best_bound = g;
        search.bound = if L::KEEPS_TIES {
            g.last_tie()
        } else {
            g.just_below()
        };
        driver.announce_improvement(search.best.insert(solution));
        Ok(L::TAKES_FIRST || optimal && !L::KEEPS_TIES)
    }
}

impl<M: Clone, C: Cost, E: Copy, L: OpenList<C>> BestFirst<M, C, E, L> {
    /// Starts the next pass, if there is need of one.
    fn next_pass<S>(
        &mut self,
        workspace: &Workspace<S, M, C>,
        budget: &Budget,
        driver: &mut Driver<'_, M, C>,
    ) -> bool {
        let Some(bound) = self.open.next_pass(self.counts, |id| workspace.is_open(id)) else {
            return false;
        };
        if self.counts.expanded > 0 {
            let stats = self.stats_so_far(workspace, budget, Stage::Completed);
            self.announce(driver, Stage::Completed, self.lower_bound(), stats);
            self.stats = Stats {
                passes: stats.passes + 1,
                elapsed: self.stats.elapsed,
                ..stats
            };
            self.counts = Default::default();
        }
        self.pass_bound = Some(bound);
        self.open.lower_bound() <= self.bound
    }

    fn lower_bound(&self) -> C {
        min(self.open.lower_bound(), self.best_bound)
    }

    /// What is known now that the search has ended, or has been stopped.
    #[inline]
    fn outcome<S>(
        &mut self,
        stop: Option<Stop>,
        workspace: &mut Workspace<S, M, C>,
        budget: &Budget,
        driver: &mut Driver<'_, M, C>,
    ) -> Result<Outcome<M, C>, Error> {
        let (status, mut lower_bound) = match stop {
            None if self.best.is_some() => (Status::Solved, self.lower_bound()),
            None => self.without_solution(workspace)?,
            // A memory limit can stop an expansion halfway, with its state on no list.
            Some(Stop::Memory) => (Status::Stopped(Stop::Memory), self.lower_bound()),
            Some(stop) => {
                let bound = self.open.bound_when_stopped(|id| workspace.is_open(id));
                (Status::Stopped(stop), min(bound, self.best_bound))
            }
        };
        if let Some(best) = &mut self.best {
            best.optimal |= self.best_bound <= lower_bound.last_tie();
            lower_bound = if best.optimal {
                self.best_bound
            } else {
                lower_bound
            };
        } else if stop.is_some() {
            // The list knows nothing of the states that were cut off at the ceiling.
            lower_bound = min(lower_bound, max(self.bound, C::ZERO));
        }
        let proved = if L::COUNTS_MOVES {
            C::INFINITY
        } else {
            lower_bound
        };
        workspace.settled = Some(min(proved, self.ceiling).last_tie());
        let stage = match status {
            Status::Exhausted | Status::Stopped(Stop::Ceiling) => Stage::Completed,
            _ => Stage::Interrupted,
        };
        let stats = self.stats_so_far(workspace, budget, stage);
        self.announce(driver, stage, lower_bound, stats);
        self.stats.elapsed = stats.elapsed;
        Ok(Outcome {
            status,
            // A stopped search may go on, and then needs its solution.
            solution: if stop.is_some() {
                self.best.clone()
            } else {
                self.best.take()
            },
            lower_bound,
            count: 0,
            stats,
        })
    }

    /// The status and lower bound of a search that has run out of states within its bound.
    pub(crate) fn without_solution<S>(
        &self,
        workspace: &Workspace<S, M, C>,
    ) -> Result<(Status, C), Error> {
        let records = self
            .beyond
            .iter()
            .map(|&id| &workspace.records[id as usize]);
        let least = records
            .filter(|record| record.phase != Phase::Closed && !crate::cost::is_infinite(record.h))
            .map(|record| record.g.plus(record.h))
            .reduce(min);
        let highest = C::INFINITY.just_below();
        match least {
            None => Ok((Status::Exhausted, C::INFINITY)),
            Some(f) if f == C::INFINITY && self.ceiling >= highest => Err(Error::Overflow),
            // DFS reaches states by paths that are longer than they need be.
            Some(_) if L::COUNTS_MOVES && !L::FIRST_IS_BEST => {
                Ok((Status::Stopped(Stop::Ceiling), C::ZERO))
            }
            Some(f) => Ok((Status::Stopped(Stop::Ceiling), min(f, highest))),
        }
    }

    #[inline]
    fn stats_so_far<S>(
        &self,
        workspace: &Workspace<S, M, C>,
        budget: &Budget,
        stage: Stage,
    ) -> Stats {
        let mut stats = self.stats;
        stats.counts += self.counts;
        if stage == Stage::Completed {
            stats.completed += self.counts;
        }
        stats.peak_memory = stats.peak_memory.max(self.memory(workspace));
        stats.elapsed += budget.elapsed();
        stats
    }

    #[inline]
    fn announce(&self, driver: &mut Driver<'_, M, C>, stage: Stage, lower_bound: C, stats: Stats) {
        driver.announce(|| Progress {
            bound: self.pass_bound.unwrap_or(lower_bound),
            stage,
            pass: self.counts,
            lower_bound,
            best: self.best.as_ref().map(|_| self.best_bound),
            stats,
            pass_elapsed: Default::default(),
            pass_estimate: None,
        });
    }
}
