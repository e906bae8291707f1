//! The best-first loop.

use alloc::vec::Vec;
use core::hash::Hash;

use super::BestFirst;
use super::open::{OpenList, Ticket};
use super::workspace::{Id, Key, NONE, Phase, Record};
use crate::cost::{self, checked_estimate, checked_step};
use crate::{
    Cost, Counts, Error, Fate, Heuristic, Meter, Node, Observer, Outcome, Problem, Progress,
    Solution, Stage, Stats, Status, Stop,
};

/// Why the loop was left early.
enum Exit {
    Answered,
    Stopped(Stop),
    Error(Error),
}

impl From<Stop> for Exit {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<Error> for Exit {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// One run of a best-first search.
pub(super) struct Sweep<'s, 'a, P: Problem, H, O, L> {
    on: BestFirst<'s, 'a, P, H, O>,
    open: L,
    meter: Meter<'s>,
    /// States dearer than this are not opened: the ceiling, and then the solution to beat.
    bound: P::Cost,
    /// The states that were not.
    beyond: Vec<Id>,
    /// The moves of the state being expanded that have to be made.
    moves: Vec<P::Move>,
    best: Option<Solution<P::Move, P::Cost>>,
    /// The nodes of this pass, which are not yet in `stats`.
    counts: Counts,
    stats: Stats,
}

impl<'s, 'a, P, H, O, L> Sweep<'s, 'a, P, H, O, L>
where
    P: Problem<State: Eq + Hash>,
    H: Heuristic<P>,
    O: Observer<P>,
    L: OpenList<P::Cost>,
{
    pub(super) fn run(
        on: BestFirst<'s, 'a, P, H, O>,
        start: &P::State,
        open: L,
    ) -> Result<Outcome<P::Move, P::Cost>, Error> {
        let mut sweep = Self {
            meter: on.budget.meter(),
            bound: cost::min(on.driver.ceiling.last_tie(), P::Cost::INFINITY.just_below()),
            on,
            open,
            moves: Vec::new(),
            beyond: Vec::new(),
            best: None,
            counts: Counts {
                generated: 1,
                ..Counts::default()
            },
            stats: Stats {
                passes: 1,
                ..Stats::default()
            },
        };
        let stop = match sweep.search(start) {
            Ok(()) | Err(Exit::Answered) => None,
            Err(Exit::Stopped(stop)) => Some(stop),
            Err(Exit::Error(error)) => return Err(error),
        };
        sweep.finish(stop)
    }

    fn search(&mut self, start: &P::State) -> Result<(), Exit> {
        self.on.budget.check()?;
        self.reach(start, P::Cost::ZERO, NONE, None)?;
        let mut bound = self.open.next_pass(Counts::default());
        loop {
            while let Some(id) = self.open.pop() {
                self.visit(id)?;
            }
            let Some(next) = self.open.next_pass(self.counts) else {
                return Ok(());
            };
            self.end_pass(bound.replace(next), Stage::Completed);
            self.stats.passes += 1;
            if self.open.lower_bound() > self.bound {
                return Ok(());
            }
        }
    }

    #[inline]
    fn visit(&mut self, id: Id) -> Result<(), Exit> {
        let record = &mut self.on.workspace.records[id as usize];
        if record.phase == Phase::Closed || record.g.plus(record.h) > self.bound {
            return Ok(());
        }
        if self.on.problem.is_goal(&record.state) {
            return self.solved(id);
        }
        self.counts.expanded += 1;
        self.counts.reexpanded += u64::from(record.phase == Phase::Reopened);
        record.phase = Phase::Closed;
        self.show(id, Fate::Expanded);
        self.expand(id)?;
        if self.memory() > self.on.budget.max_memory() {
            return Err(Stop::Memory.into());
        }
        Ok(())
    }

    #[inline]
    fn expand(&mut self, id: Id) -> Result<(), Exit> {
        let problem = self.on.problem;
        let Record {
            state,
            g,
            parent,
            mv,
            ..
        } = &self.on.workspace.records[id as usize];
        let (mut state, g, parent, last) = (state.clone(), *g, *parent as usize, mv.clone());
        let (mut listed, mut result) = (0, Ok(()));
        problem.moves(&state, last.as_ref()).for_each(|mv| {
            listed += 1;
            let way_back = self
                .on
                .workspace
                .records
                .get(parent)
                .map(|parent| &parent.state);
            match problem.target(&mv) {
                None => self.moves.push(mv),
                Some(target) if result.is_err() || Some(target) == way_back => {}
                Some(target) => {
                    result = self
                        .cost(g, &state, &mv)
                        .and_then(|g| self.reach(target, g, id, Some(&mv)))
                }
            }
        });
        self.counts.generated += listed;
        result?;
        if !self.moves.is_empty() {
            self.make_moves(&mut state, g, id)?;
        }
        Ok(self.meter.tick(listed)?)
    }

    /// Reaches the children of a record that can be seen only by making their moves.
    #[inline]
    fn make_moves(&mut self, state: &mut P::State, g: P::Cost, id: Id) -> Result<(), Exit> {
        let mut moves = core::mem::take(&mut self.moves);
        for mv in moves.drain(..) {
            let g = self.cost(g, state, &mv)?;
            let undo = self.on.problem.make(state, &mv);
            self.reach(state, g, id, Some(&mv))?;
            self.on.problem.unmake(state, &mv, undo);
        }
        self.moves = moves;
        Ok(())
    }

    /// The cost of a path of cost `g` to `state`, and then `mv`.
    #[inline]
    fn cost(&self, g: P::Cost, state: &P::State, mv: &P::Move) -> Result<P::Cost, Exit> {
        let step = if self.on.unit_costs {
            P::Cost::ONE
        } else {
            self.on.problem.cost(state, mv)
        };
        Ok(g.plus(checked_step(step)?))
    }

    /// Records a path of cost `g` to `state` and opens the state, unless a better path is known.
    #[inline(always)]
    fn reach(
        &mut self,
        state: &P::State,
        g: P::Cost,
        parent: Id,
        mv: Option<&P::Move>,
    ) -> Result<(), Exit> {
        let BestFirst {
            problem,
            heuristic,
            workspace,
            budget,
            ..
        } = &mut self.on;
        let key = Key::of(*problem, state);
        let (id, h) = match workspace.find(state, key) {
            Some(id) => {
                let record = &mut workspace.records[id as usize];
                if !L::prefers(g, record.g, record.phase) {
                    self.counts.cache_hits += 1;
                    return Ok(());
                }
                (record.g, record.parent, record.mv) = (g, parent, mv.cloned());
                if record.phase == Phase::Closed {
                    record.phase = Phase::Reopened;
                }
                (id, record.h)
            }
            None => {
                let h = checked_estimate(heuristic.evaluate(state).cost)?;
                let record = Record {
                    state: state.clone(),
                    g,
                    h,
                    parent,
                    mv: mv.cloned(),
                    phase: Phase::Open,
                };
                (
                    workspace.insert(key, record, problem.heap_bytes(state), budget)?,
                    h,
                )
            }
        };
        let f = g.plus(h);
        if f > self.bound {
            self.beyond.push(id);
        } else if L::FIRST_IS_BEST && problem.is_goal(state) {
            self.solved(id)?;
        } else {
            self.open.push(Ticket::new(f, h, id));
        }
        Ok(())
    }

    /// Keeps the path to a goal, and goes on only if a cheaper one may remain.
    #[cold]
    fn solved(&mut self, id: Id) -> Result<(), Exit> {
        self.show(id, Fate::Goal);
        let cost = self.on.workspace.records[id as usize].g;
        let optimal = L::FIRST_IS_BEST || cost <= self.open.lower_bound().last_tie();
        self.best = Some(Solution {
            moves: self.on.workspace.path(id),
            cost,
            optimal,
        });
        self.bound = cost.just_below();
        if optimal || !L::PROVES {
            Err(Exit::Answered)
        } else {
            Ok(())
        }
    }

    fn finish(mut self, stop: Option<Stop>) -> Result<Outcome<P::Move, P::Cost>, Error> {
        let mut lower_bound = self.open.lower_bound();
        let status = match (stop, &mut self.best) {
            (Some(stop), _) => Status::Stopped(stop),
            (None, Some(best)) => {
                best.optimal |= L::PROVES;
                lower_bound = if best.optimal { best.cost } else { lower_bound };
                Status::Solved
            }
            (None, None) => match self.least_beyond()? {
                Some(f) => {
                    lower_bound = if L::PROVES { f } else { lower_bound };
                    Status::Stopped(Stop::Ceiling)
                }
                None => {
                    lower_bound = P::Cost::INFINITY;
                    Status::Exhausted
                }
            },
        };
        let ran_out = matches!(status, Status::Exhausted | Status::Stopped(Stop::Ceiling));
        self.end_pass(
            None,
            if ran_out {
                Stage::Completed
            } else {
                Stage::Interrupted
            },
        );
        self.stats.elapsed = self.on.budget.elapsed();
        Ok(Outcome {
            status,
            solution: self.best,
            lower_bound,
            count: 0,
            stats: self.stats,
        })
    }

    /// The least cost plus estimate of the states, dead ends aside, that stayed beyond the bound.
    fn least_beyond(&self) -> Result<Option<P::Cost>, Error> {
        let records = self
            .beyond
            .iter()
            .map(|&id| &self.on.workspace.records[id as usize]);
        let cut_off =
            records.filter(|record| record.phase != Phase::Closed && record.h < P::Cost::INFINITY);
        let highest = P::Cost::INFINITY.just_below();
        match cut_off
            .map(|record| record.g.plus(record.h))
            .reduce(cost::min)
        {
            Some(f) if f > highest && self.on.driver.ceiling >= highest => Err(Error::Overflow),
            least => Ok(least.map(|f| cost::min(f, highest))),
        }
    }

    fn end_pass(&mut self, bound: Option<P::Cost>, stage: Stage) {
        let pass = core::mem::take(&mut self.counts);
        self.stats.counts += pass;
        if stage == Stage::Completed {
            self.stats.completed += pass;
        }
        self.stats.peak_memory = self.stats.peak_memory.max(self.memory());
        self.on.driver.announce(|| {
            let best = self.best.as_ref().map(|best| best.cost);
            let lower_bound = cost::min(self.open.lower_bound(), best.unwrap_or(P::Cost::INFINITY));
            let stats = Stats {
                elapsed: self.on.budget.elapsed(),
                ..self.stats
            };
            Progress {
                bound: bound.unwrap_or(lower_bound),
                stage,
                pass,
                lower_bound,
                best,
                stats,
            }
        });
    }

    #[inline]
    fn memory(&self) -> usize {
        self.on.workspace.memory() + self.open.len() * size_of::<Ticket<P::Cost>>()
    }

    #[inline]
    fn show(&mut self, id: Id, fate: Fate) {
        if self.on.observer.is_watching() {
            let Record {
                state,
                g,
                h,
                parent,
                mv,
                ..
            } = &self.on.workspace.records[id as usize];
            let (slot, parent) = (id as usize, (*parent != NONE).then_some(*parent as usize));
            let node = Node {
                state,
                mv: mv.as_ref(),
                cost: *g,
                estimate: *h,
                fate,
                slot,
                parent,
            };
            self.on.observer.node(&node);
        }
    }
}
