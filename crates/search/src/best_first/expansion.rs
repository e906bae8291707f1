//! The steps of a best-first search: taking a state, and recording the paths to its successors.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::hash::Hash;

use super::open::{Entry, OpenList};
use super::slots::Id;
use super::ties::Ties;
use super::workspace::{NONE, Phase, Place, Record, Workspace};
use crate::cost::{self, checked_estimate, checked_step};
use crate::{
    Budget, Cost, Counts, Error, Estimate, Fate, Heuristic, Node, Observer, Problem, Solution,
    Stats, Stop, footprint,
};

/// What a best-first search works on.
pub(crate) struct Context<'s, P: Problem, H, O> {
    pub(crate) problem: &'s P,
    pub(crate) heuristic: &'s H,
    pub(crate) observer: O,
    pub(crate) workspace: &'s mut Workspace<P::State, P::Move, P::Cost>,
    pub(crate) budget: &'s Budget,
}

/// Why a search was left before its open list ran out.
pub(crate) enum Exit {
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

/// The state that is being expanded.
struct Parent<C, E> {
    id: Id,
    g: C,
    estimate: Estimate<C, E>,
}

/// A state that has just been reached.
enum Arrival<'a, P: Problem> {
    /// A move that holds the state.
    Move(P::Move),
    /// The state, and the move that was made to reach it, unless it is a start.
    State(&'a P::State, Option<&'a P::Move>),
}

impl<P: Problem> Arrival<'_, P> {
    #[inline(always)]
    fn state(&self) -> &P::State {
        match self {
            Self::Move(mv) => P::TARGET.expect("only such moves arrive alone")(mv),
            Self::State(state, _) => state,
        }
    }

    #[inline(always)]
    fn into_move(self) -> Option<P::Move> {
        match self {
            Self::Move(mv) => Some(mv),
            Self::State(_, mv) => mv.cloned(),
        }
    }
}

/// A best-first search with moves `M`, costs `C`, heuristic memos `E` and open list `L`.
pub(crate) struct BestFirst<M, C, E, L> {
    pub(super) open: L,
    pub(super) ceiling: C,
    /// States dearer than this are not opened: the ceiling, and then the solution to beat.
    pub(super) bound: C,
    /// The states that were not opened for that reason.
    pub(super) beyond: Vec<Id>,
    /// What the heuristic keeps with each record.
    memos: Vec<E>,
    /// Room for the moves of the state being expanded.
    moves: Vec<M>,
    pub(super) ties: Ties<C>,
    /// A goal that was recognised as soon as it was reached, or [`NONE`].
    pub(super) goal: Id,
    pub(super) best: Option<Solution<M, C>>,
    /// The cost of `best` as the open list measures it, or infinity.
    pub(super) best_bound: C,
    /// The bound of this pass, if the open list has passes.
    pub(super) pass_bound: Option<C>,
    /// The nodes of this pass, which are not yet in `stats`.
    pub(super) counts: Counts,
    /// Its `elapsed` is the time before the present budget.
    pub(super) stats: Stats,
}

impl<M: Clone, C: Cost, E: Copy, L: OpenList<C>> BestFirst<M, C, E, L> {
    /// A search with no states yet, for solutions that cost at most `ceiling`.
    #[inline]
    pub(crate) fn new(open: L, ceiling: C) -> Self {
        Self {
            open,
            ceiling,
            bound: cost::min(ceiling.last_tie(), C::INFINITY.just_below()),
            beyond: Vec::new(),
            memos: Vec::new(),
            moves: Vec::new(),
            ties: Ties::new(),
            goal: NONE,
            best: None,
            best_bound: C::INFINITY,
            pass_bound: None,
            counts: Counts::default(),
            stats: Stats::default(),
        }
    }

    /// The next state to expand in this pass.
    #[inline(always)]
    pub(crate) fn pop<S>(&mut self, workspace: &Workspace<S, M, C>) -> Option<Id> {
        loop {
            let id = self.open.pop()?;
            if L::FIRST_IS_BEST {
                return Some(id);
            }
            let Record { g, h, phase, .. } = workspace.records[id as usize];
            if phase != Phase::Closed && (self.best.is_none() || g.plus(h) <= self.bound) {
                return Some(id);
            }
        }
    }

    #[inline]
    pub(super) fn memory<S>(&self, workspace: &Workspace<S, M, C>) -> usize {
        let lists = size_of_val(&self.memos[..]) + size_of_val(&self.beyond[..]);
        workspace.memory() + self.open.memory() + self.ties.memory() + lists
    }
}

impl<P: Problem<State: Eq + Hash>, H: Heuristic<P>, O: Observer<P>> Context<'_, P, H, O> {
    /// Empties the workspace, and opens `starts`.
    pub(crate) fn begin<'t, L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        starts: impl Iterator<Item = &'t P::State>,
    ) -> Result<(), Exit>
    where
        P::State: 't,
    {
        checked_estimate(search.ceiling)?;
        self.workspace.clear(P::TARGET);
        self.observer.pass(search.ceiling);
        search.stats.passes = 1;
        for start in starts {
            search.counts.generated += 1;
            self.reach(
                search,
                Arrival::State(start, None),
                (NONE, P::Cost::ZERO),
                None,
            )?;
        }
        Ok(())
    }

    /// Records `state` as expanded at cost `g`, with no path to it.
    pub(super) fn close<L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        state: &P::State,
        g: P::Cost,
    ) -> Result<Id, Exit> {
        let id = match self.workspace.find(self.problem, state) {
            Ok(id) => id,
            Err(place) => {
                self.record(search, place, Arrival::State(state, None), (NONE, g), None)?
                    .0
            }
        };
        self.workspace.records[id as usize].phase = Phase::Closed;
        Ok(id)
    }

    /// Expands a state, but leaves out the successors that `admits` refuses.
    #[inline(always)]
    pub(crate) fn expand<L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        id: Id,
        admits: impl Fn(&P::State) -> bool,
    ) -> Result<(), Exit> {
        self.show(id, Fate::Expanded);
        let record = &mut self.workspace.records[id as usize];
        search.counts.expanded += 1;
        search.counts.reexpanded += u64::from(record.phase == Phase::Reopened);
        record.phase = Phase::Closed;
        let (problem, last) = (self.problem, record.mv.clone());
        let parent = Parent {
            id,
            g: record.g,
            estimate: Estimate {
                cost: record.h,
                memo: search.memos[id as usize],
            },
        };
        let mut state = match P::TARGET.zip(last.as_ref()) {
            Some((target, last)) => Cow::Borrowed(target(last)),
            None => Cow::Owned(self.workspace.state(id, None).clone()),
        };
        // A short array that has just been written byte by byte is slow to load into registers.
        // Listing all the moves first gives those writes the time to complete.
        if const { P::TARGET.is_some() && !is_short_array::<P::State>() } {
            for mv in problem.moves(&state, last.as_ref()) {
                self.follow(search, &parent, &mut Cow::Borrowed(&state), mv, &admits)?;
            }
        } else {
            let mut moves = core::mem::take(&mut search.moves);
            problem
                .moves(&state, last.as_ref())
                .for_each(|mv| moves.push(mv));
            for mv in moves.drain(..) {
                self.follow(search, &parent, &mut state, mv, &admits)?;
            }
            search.moves = moves;
        }
        Ok(())
    }

    /// Takes one move from `state`, unless its cost is infinite.
    #[inline(always)]
    fn follow<L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        parent: &Parent<P::Cost, H::Memo>,
        state: &mut Cow<'_, P::State>,
        mv: P::Move,
        admits: impl Fn(&P::State) -> bool,
    ) -> Result<(), Exit> {
        let cost = self.problem.cost(state, &mv);
        if cost::is_infinite(cost) {
            return Ok(());
        }
        search.counts.generated += 1;
        let step = checked_step(if L::COUNTS_MOVES { P::Cost::ONE } else { cost })?;
        let path = (parent.id, parent.g.plus(step));
        let update = self.heuristic.update(&parent.estimate, state, &mv);
        if const { P::TARGET.is_some() } {
            let arrival = Arrival::<P>::Move(mv);
            if admits(arrival.state()) {
                self.reach(search, arrival, path, update)?;
            }
        } else {
            let state = state.to_mut();
            let undo = self.problem.make(state, &mv);
            if admits(state) {
                self.reach(search, Arrival::State(state, Some(&mv)), path, update)?;
            }
            self.problem.unmake(state, &mv, undo);
        }
        Ok(())
    }

    /// Records a path of cost `g` through `parent`, and opens its state, unless a better path is
    /// known.
    #[inline(always)]
    fn reach<L: OpenList<P::Cost>>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        arrival: Arrival<'_, P>,
        (parent, g): (Id, P::Cost),
        update: Option<Estimate<P::Cost, H::Memo>>,
    ) -> Result<(), Exit> {
        let (id, h, was_closed) = match self.workspace.find(self.problem, arrival.state()) {
            Ok(id) => {
                let record = &mut self.workspace.records[id as usize];
                if L::KEEPS_TIES {
                    search.ties.note(id, (parent, g), (record.parent, record.g));
                }
                if !L::prefers(g, record.g, record.phase) {
                    search.counts.cache_hits += 1;
                    self.show_duplicate(id, &arrival, (parent, g));
                    return Ok(());
                }
                (record.g, record.parent, record.mv) = (g, parent, arrival.into_move());
                let was_closed = record.phase != Phase::Open;
                if was_closed {
                    record.phase = Phase::Reopened;
                }
                (id, record.h, was_closed)
            }
            Err(place) => {
                let (id, h) = self.record(search, place, arrival, (parent, g), update)?;
                (id, h, false)
            }
        };
        let f = g.plus(h);
        let is_beyond = f > search.bound || f == P::Cost::INFINITY;
        self.show(id, is_beyond.then_some(Fate::CutOff));
        if is_beyond {
            search.beyond.push(id);
        } else if L::FIRST_IS_BEST && search.goal == NONE && self.is_goal(id) {
            search.goal = id;
        } else if was_closed {
            search.open.reopen(Entry { f, h, id });
        } else {
            search.open.push(Entry { f, h, id });
        }
        Ok(())
    }

    /// Makes the record of a new state, and returns it with the state's estimate.
    #[inline(always)]
    fn record<L>(
        &mut self,
        search: &mut BestFirst<P::Move, P::Cost, H::Memo, L>,
        place: Place,
        arrival: Arrival<'_, P>,
        (parent, g): (Id, P::Cost),
        update: Option<Estimate<P::Cost, H::Memo>>,
    ) -> Result<(Id, P::Cost), Exit> {
        let state = arrival.state();
        let estimate = update.unwrap_or_else(|| self.heuristic.evaluate(state));
        let h = checked_estimate(estimate.cost)?;
        let heap_bytes = footprint::heap_bytes(self.problem, state);
        let state = matches!(arrival, Arrival::State(..)).then(|| state.clone());
        let record = Record {
            g,
            h,
            parent,
            mv: arrival.into_move(),
            phase: Phase::Open,
        };
        search.memos.push(estimate.memo);
        let id = (self.workspace).insert(place, (record, state), heap_bytes, self.budget)?;
        Ok((id, h))
    }

    #[inline(always)]
    pub(super) fn is_goal(&self, id: Id) -> bool {
        self.problem.is_goal(self.workspace.state(id, P::TARGET))
    }

    /// Tells the observer what has become of a state or, without a fate, that it is open.
    #[inline]
    pub(super) fn show(&mut self, id: Id, fate: impl Into<Option<Fate>>) {
        if self.observer.is_watching() {
            let fate = fate.into();
            let record = &self.workspace.records[id as usize];
            let node = Node {
                state: self.workspace.state(id, P::TARGET),
                mv: record.mv.as_ref(),
                cost: record.g,
                estimate: record.h,
                fate: fate.unwrap_or(Fate::Expanded),
                slot: id as usize,
                parent: (record.parent != NONE).then_some(record.parent as usize),
            };
            match fate {
                Some(_) => self.observer.node(&node),
                None => self.observer.opened(&node),
            }
        }
    }

    /// Tells the observer of a path to a known state that is no better than the one recorded.
    #[inline(always)]
    fn show_duplicate(&mut self, id: Id, arrival: &Arrival<'_, P>, (parent, g): (Id, P::Cost)) {
        if self.observer.is_watching() {
            self.observer.node(&Node {
                state: arrival.state(),
                mv: match arrival {
                    Arrival::Move(mv) => Some(mv),
                    Arrival::State(_, mv) => *mv,
                },
                cost: g,
                estimate: self.workspace.records[id as usize].h,
                fate: Fate::Duplicate,
                slot: id as usize,
                parent: (parent != NONE).then_some(parent as usize),
            });
        }
    }
}

const fn is_short_array<T>() -> bool {
    align_of::<T>() == 1 && matches!(size_of::<T>(), 2..=16)
}
