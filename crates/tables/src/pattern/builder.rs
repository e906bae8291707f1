//! From a problem and an abstraction to a table that has been checked.

use std::hash::Hash;
use std::marker::PhantomData;

use deepen_search::{Cancel, Limits, Problem};

use super::Refusal;
use super::abstraction::{Abstraction, Hashed, Numbered};
use super::check::{MOST_STEPS, walk};
use super::database::PatternDatabase;
use super::entries::{DEAD_END, Layout, UNKNOWN};
use super::fingerprint::fingerprint;
use super::moves::{ClosureMoves, IntegerCost, Moves, ProblemMoves, of_problem, step};
use super::program::program;
use super::space::{Space, Unrank};
use crate::{Bytes, CacheDir, Store, TableError, off_pool, within};

/// Builds a [`PatternDatabase`] on as many threads as the current rayon pool has.
#[must_use]
pub struct Builder<'a, S, M> {
    moves: M,
    settings: Settings<'a, S>,
}

struct Settings<'a, S> {
    goals: Vec<S>,
    starts: Vec<S>,
    limits: Limits,
    store: Option<&'a Store>,
    saved: Option<Saved>,
}

/// What a saved table is known by.
struct Saved {
    name: String,
    inputs: u128,
    has_inputs: bool,
}

impl<S, N> Builder<'_, S, ClosureMoves<N>> {
    /// A table of the distances to `goals`, where `successors` lists a state's successors and the
    /// costs of the moves to them.
    pub fn new<C, I>(goals: impl IntoIterator<Item = S>, successors: N) -> Self
    where
        C: IntegerCost,
        I: IntoIterator<Item = (S, C)>,
        N: Fn(&S) -> I,
    {
        Self::with_moves(ClosureMoves(successors), goals)
    }
}

impl<'a, S> Builder<'a, S, ()> {
    /// A table of the distances to `goals` in `problem`.
    #[allow(clippy::type_complexity)]
    pub fn of<P, G>(
        problem: &'a P,
        goals: G,
    ) -> Builder<'a, S, ProblemMoves<'a, P, impl Fn(&S, &P::Move, P::Cost) -> P::Cost + use<S, P, G>>>
    where
        P: Problem<State = S, Cost: IntegerCost>,
        G: IntoIterator<Item = S>,
    {
        Builder::with_moves(of_problem(problem), goals)
    }
}

impl<'a, P: Problem, F> Builder<'a, P::State, ProblemMoves<'a, P, F>> {
    /// Counts only a share of each move's cost, for a table that will be part of a
    /// [`Sum`](super::Sum). `share` gets the state before the move, the move and its whole cost.
    pub fn costs<G>(self, share: G) -> Builder<'a, P::State, ProblemMoves<'a, P, G>>
    where
        G: Fn(&P::State, &P::Move, P::Cost) -> P::Cost,
    {
        let (problem, settings) = (self.moves.problem, self.settings);
        let moves = ProblemMoves { problem, share };
        Builder { moves, settings }
    }
}

impl<'a, S, M> Builder<'a, S, M> {
    fn with_moves(moves: M, goals: impl IntoIterator<Item = S>) -> Self {
        let settings = Settings {
            goals: goals.into_iter().collect(),
            starts: Vec::new(),
            limits: Limits::new(),
            store: None,
            saved: None,
        };
        Self { moves, settings }
    }

    /// Also covers whatever these states lead to.
    ///
    /// A table covers the abstract states that the goals lead to, and says zero for any other. That
    /// is all that matters if moves can be undone. If they cannot, as in peg solitaire, name the
    /// starts. Such moves need 12 bytes each while the table is built.
    pub fn starts(mut self, starts: impl IntoIterator<Item = S>) -> Self {
        self.settings.starts.extend(starts);
        self
    }

    /// Keeps the build within the timeout and the memory limit of `limits`, and lets it be
    /// cancelled. The default is no timeout and [`default_memory`](crate::default_memory).
    pub fn limits(mut self, limits: Limits) -> Self {
        self.settings.limits = limits;
        self
    }

    /// Keeps the build and the table within the memory cap of `store`, in place of that of the
    /// limits.
    pub fn store(mut self, store: &'a Store) -> Self {
        self.settings.store = Some(store);
        self
    }

    /// Saves the table in `store`, and loads it from there in later runs.
    ///
    /// `inputs` is all the data that the moves and the abstraction depend on, such as a map that was
    /// read from a file. It is `()` if they depend on nothing but their code. A saved table is used
    /// only by the same build of the program, with the same inputs, goals and starts, and only if it
    /// passes the same random walks as a new one.
    ///
    /// ```
    /// use deepen_tables::{CacheDir, Store, pattern::Builder};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let store = Store::new(CacheDir::At(folder.path().into())); /*
    /// let store = Store::new(CacheDir::Standard);
    /// # */
    /// let stops = 100;
    /// let ring = |&stop: &usize| [((stop + 1) % stops, 1_u32), ((stop + stops - 1) % stops, 1)];
    /// let table = Builder::new([0], ring)
    ///     .saved(&store, "ring", stops)
    ///     .build_numbered(stops, |&stop| stop)?;
    /// assert_eq!(table.cost(&70), 30);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn saved(mut self, store: &'a Store, name: &str, inputs: impl Hash) -> Self {
        self.settings.saved = Some(Saved {
            name: name.to_owned(),
            inputs: fingerprint(&inputs),
            has_inputs: size_of_val(&inputs) > 0,
        });
        self.store(store)
    }
}

impl<S: Clone + Send + Sync, M: Moves<S> + Sync> Builder<'_, S, M> {
    /// Builds the table for `abstraction`, whose abstract states may be of any type that hashes.
    /// It takes 26 to 52 bytes for each.
    ///
    /// # Errors
    /// If a limit is reached, or with a [`Refusal`].
    pub fn build<K, F>(
        self,
        abstraction: F,
    ) -> Result<PatternDatabase<Hashed<F>, M::Cost>, TableError>
    where
        K: Hash,
        F: Fn(&S) -> K + Sync,
    {
        self.finish(Hashed(abstraction), size_of::<F>() > 0, 0, None)
    }

    /// Builds the table for an abstraction that gives each abstract state a `number` below `len`.
    /// Some numbers may go unused. It takes `len` bytes, or four times that if a distance passes 253.
    ///
    /// # Errors
    /// If a limit is reached, or with a [`Refusal`].
    pub fn build_numbered<F>(
        self,
        len: usize,
        number: F,
    ) -> Result<PatternDatabase<Numbered<F>, M::Cost>, TableError>
    where
        F: Fn(&S) -> usize + Sync,
    {
        self.finish(Numbered { len, number }, size_of::<F>() > 0, len, None)
    }

    /// Like [`build_numbered`](Self::build_numbered), where `unrank` gives a state for every number
    /// below `len`. If all moves cost one and states have many of them, this is faster, and
    /// needs far less memory while it builds.
    ///
    /// # Errors
    /// If a limit is reached, or with a [`Refusal`].
    pub fn build_ranked<F, U>(
        self,
        len: usize,
        rank: F,
        unrank: U,
    ) -> Result<PatternDatabase<Numbered<F>, M::Cost>, TableError>
    where
        F: Fn(&S) -> usize + Sync,
        U: Fn(usize) -> S + Sync,
    {
        let (holds_data, state) = (size_of::<(F, U)>() > 0, &unrank);
        self.finish(
            Numbered { len, number: rank },
            holds_data,
            len,
            Some(Unrank { len, state }),
        )
    }

    fn finish<A: Abstraction<S> + Sync>(
        self,
        abstraction: A,
        abstraction_holds_data: bool,
        len: usize,
        unrank: Option<Unrank<'_, S>>,
    ) -> Result<PatternDatabase<A, M::Cost>, TableError> {
        let Self { moves, settings } = &self;
        if settings.goals.is_empty() {
            return Err(Refusal::NoGoal.into());
        }
        let memory = settings.limits.max_memory.map(|bytes| bytes as u64);
        let own_store = Store::new(CacheDir::None).with_memory(memory);
        let store = settings.store.unwrap_or(&own_store);
        let get = |cancel: &Cancel| {
            let space = Space {
                moves,
                abstraction: &abstraction,
                unrank,
                goals: &settings.goals,
                starts: &settings.starts,
                store,
                cancel,
            };
            match &settings.saved {
                None => off_pool(|| space.build()),
                Some(saved) if saved.has_inputs => space.load_or_build(saved, len),
                Some(_) if moves.holds_data() || abstraction_holds_data => {
                    Err(Refusal::NoInputs.into())
                }
                Some(saved) => space.load_or_build(saved, len),
            }
        };
        Ok(PatternDatabase {
            bytes: store.count(within(&settings.limits, get)?),
            abstraction,
            cost: PhantomData,
        })
    }
}

impl<S, M, A> Space<'_, S, M, A>
where
    S: Clone + Send + Sync,
    M: Moves<S> + Sync,
    A: Abstraction<S> + Sync,
{
    fn build(&self) -> Result<Bytes, TableError> {
        let covers = |table: &[u8]| {
            self.starts
                .iter()
                .all(|it| self.entry(table, it) != UNKNOWN)
        };
        let entries = match self.search_outward()?.filter(|it| covers(&it.bytes)) {
            Some(entries) => entries,
            None => self.search_backward()?,
        };
        self.check(&entries.bytes)?;
        Ok(entries.bytes.freeze())
    }

    fn load_or_build(&self, saved: &Saved, len: usize) -> Result<Bytes, TableError> {
        let keys =
            |states: &[S]| -> Vec<_> { states.iter().map(|it| self.abstraction.key(it)).collect() };
        let problem = fingerprint(&(saved.inputs, keys(self.goals), keys(self.starts), len));
        let stem = format!("{}-{problem:032x}-", saved.name);
        let Some(program) = program(Self::build as *const ()) else {
            return off_pool(|| self.build());
        };
        let name = format!("{stem}{program:016x}");
        let get = || {
            let table = self.store.bytes(&name, self.cancel, || {
                self.store.remove_all(&stem);
                self.build()
            })?;
            self.store.detach(table)
        };
        let table = get()?;
        if self.check(&table).is_ok() {
            return Ok(table);
        }
        drop(table);
        self.store.remove_all(&stem);
        get()
    }

    fn entry(&self, table: &[u8], state: &S) -> u32 {
        (self.abstraction.layout()).get(table, self.abstraction.key(state))
    }

    /// Tries a table on random walks. Every state on them must be covered, and no step may lower the
    /// distance by more than it costs.
    fn check(&self, table: &[u8]) -> Result<(), Refusal> {
        let judge = |state: &S, successors: &[(S, M::Cost)]| {
            let here = self.entry(table, state);
            let is_too_near = |(next, cost): &(S, M::Cost)| match self.entry(table, next) {
                DEAD_END => false,
                UNKNOWN => true,
                there => u64::from(here) > u64::from(there) + step(*cost),
            };
            if here != 0 && self.moves.is_goal(state) {
                Err(Refusal::MissingGoal)
            } else if successors.iter().any(is_too_near) {
                Err(Refusal::Abstraction)
            } else {
                Ok(())
            }
        };
        walk(self.moves, self.goals, MOST_STEPS, judge)?;
        walk(self.moves, self.starts, MOST_STEPS, judge)
    }
}
