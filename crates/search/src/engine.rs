//! The interface between the [`Driver`](crate::Driver) and whatever runs a pass.
//!
//! Only authors of engines need this module. An engine is called once for each pass or unit of a
//! pass, never once a node, so it may sit behind `dyn`.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::ControlFlow;

pub use crate::depth_first::DepthFirst;
#[cfg(feature = "rayon")]
pub use crate::parallel::{NotingSolutions, Parallel, UnitQueue, run_if_small};
use crate::{Budget, Cost, Counts, Error, Limits, Stop, cost};

/// Something that can search everything within a cost bound.
pub trait Engine {
    /// The steps of a solution.
    type Move: Clone;
    /// The type of costs and bounds.
    type Cost: Cost;

    /// Begins a search: forgets any earlier one, and returns a lower bound on the cost of a
    /// solution, such as the estimate of the start.
    ///
    /// # Errors
    /// If the estimate is not a number.
    fn first_bound(&mut self) -> Result<Self::Cost, Error>;

    /// Searches the subtree at the end of each prefix; the empty prefix stands for the whole tree.
    ///
    /// The node that a prefix ends in is tested for the goal and expanded, but not counted as
    /// generated. Generated nodes are ticked off on a meter of `pass.budget`.
    ///
    /// # Errors
    /// If a cost is negative or not a number.
    fn pass(
        &mut self,
        pass: &Pass<'_, Self::Cost>,
        prefixes: &[Vec<Self::Move>],
        listener: &mut dyn Listener<Self::Move, Self::Cost>,
    ) -> Result<Report<Self::Cost>, Error>;

    /// Goes on with the last pass from where a limit stopped it, under the budget of `pass`, and
    /// reports on the new work alone. An engine that does not keep its place answers `None`, and
    /// the driver begins the pass again.
    ///
    /// # Errors
    /// As for [`pass`](Self::pass).
    fn continue_pass(
        &mut self,
        _pass: &Pass<'_, Self::Cost>,
        _listener: &mut dyn Listener<Self::Move, Self::Cost>,
    ) -> Result<Option<Report<Self::Cost>>, Error> {
        Ok(None)
    }

    /// About how many nodes a pass under `bound` has. The driver asks when a search starts from a
    /// bound that was proved elsewhere, so that there are no earlier passes to judge by.
    fn forecast(&mut self, _bound: Self::Cost) -> Option<f64> {
        None
    }

    /// The most bytes that the engine's stacks and tables have held.
    fn peak_memory(&self) -> usize {
        0
    }
}

/// An engine whose start can be changed, so that one search can have several.
pub(crate) trait SetStart: Engine {
    type State;

    fn set_start(&mut self, start: &Self::State);
}

/// An engine whose passes can be cut into units, for threads to share.
pub trait Split: Engine + Sized {
    /// An engine for the same search, with working storage of its own.
    #[must_use]
    fn fork(&self) -> Self;

    /// One level of [`Engine::pass`]: tells the listener if `prefix` ends in a goal, and otherwise
    /// appends to `children` the moves from there that fit the bound.
    ///
    /// # Errors
    /// If a cost is negative or not a number.
    fn branch(
        &mut self,
        pass: &Pass<'_, Self::Cost>,
        prefix: &[Self::Move],
        children: &mut Vec<Self::Move>,
        listener: &mut dyn Listener<Self::Move, Self::Cost>,
    ) -> Result<Report<Self::Cost>, Error>;

    /// Cuts a pass into about `units` prefixes, to be searched in the order given. The report on
    /// the tree above them and the reports on them add up to that of the uncut pass.
    ///
    /// The default [`branch`](Self::branch)es level by level and keeps depth-first order.
    ///
    /// # Errors
    /// If a cost is negative or not a number.
    fn split(
        &mut self,
        pass: &Pass<'_, Self::Cost>,
        units: usize,
        listener: &mut dyn Listener<Self::Move, Self::Cost>,
    ) -> Result<Frontier<Self::Move, Self::Cost>, Error> {
        Frontier::by_levels(units, &mut |prefix, children| {
            // A branch is too short for its meter ever to look at the limits.
            match pass.budget.check() {
                Ok(()) => self.branch(pass, prefix, children, listener),
                Err(stop) => Ok(stop.into()),
            }
        })
    }

    /// The fewest nodes that are worth a unit of their own.
    fn unit_nodes(&self) -> u64 {
        20_000
    }

    /// Estimates the nodes of a pass under `bound`. Unless the engine has a
    /// [`forecast`](Engine::forecast) of its own, this follows a few prefixes of each length, each
    /// of which stands for those that were left out (Knuth 1975, Rubinstein 2013).
    fn sample(&self, bound: Self::Cost) -> Option<f64> {
        const WIDTH: usize = 64;
        const MAX_LEVELS: usize = 256;
        let limits = Limits::new();
        // Where nodes are that slow, the levels so far will do.
        #[cfg(feature = "std")]
        let limits = limits.timeout(core::time::Duration::from_millis(20));
        let pass = Pass {
            number: 1,
            bound,
            seek: Seek::Best { enough: bound },
            forecast: 0.0,
            budget: &Budget::start(&limits),
        };
        let (mut engine, mut children) = (self.fork(), Vec::new());
        if let Some(nodes) = engine.forecast(bound) {
            return Some(nodes);
        }
        let (mut level, mut weight, mut nodes) = (vec![Vec::new()], 1.0, 0.0);
        for _ in (0..MAX_LEVELS).take_while(|_| pass.budget.check().is_ok()) {
            let mut next = Vec::new();
            for prefix in level {
                let report = engine.branch(&pass, &prefix, &mut children, &mut ()).ok()?;
                nodes += weight * report.counts.generated as f64;
                next.extend(children.drain(..).map(|mv| [&prefix[..], &[mv]].concat()));
            }
            let kept = next.len().min(WIDTH);
            weight *= next.len() as f64 / kept.max(1) as f64;
            level = Vec::from_iter((0..kept).map(|nth| next[nth * next.len() / kept].clone()));
        }
        Some(nodes)
    }
}

/// A pass cut into units.
#[derive(Clone, Debug)]
pub struct Frontier<M, C> {
    /// The moves that lead to each unit.
    pub prefixes: Vec<Vec<M>>,
    /// The work above the units.
    pub report: Report<C>,
}

/// [`Split::branch`], for a given engine, pass and listener.
type Branch<'a, M, C> = dyn FnMut(&[M], &mut Vec<M>) -> Result<Report<C>, Error> + 'a;

impl<M: Clone, C: Cost> Frontier<M, C> {
    /// Each prefix is replayed from the start, so a corridor must not be followed for ever.
    const MAX_LEVELS: usize = 64;

    fn by_levels(units: usize, branch: &mut Branch<'_, M, C>) -> Result<Self, Error> {
        let mut report = Report::default();
        let (mut prefixes, mut children) = (vec![Vec::new()], Vec::new());
        for _ in 0..Self::MAX_LEVELS {
            if prefixes.len() >= units {
                break;
            }
            for prefix in core::mem::take(&mut prefixes) {
                report.merge(branch(&prefix, &mut children)?);
                if report.end != End::Completed {
                    let prefixes = Vec::new();
                    return Ok(Self { prefixes, report });
                }
                prefixes.extend(children.drain(..).map(|mv| [&prefix[..], &[mv]].concat()));
            }
        }
        Ok(Self { prefixes, report })
    }
}

/// The terms of one pass.
#[derive(Clone, Copy, Debug)]
pub struct Pass<'a, C> {
    /// The same for all units of a pass, and greater for each later pass of a search.
    pub number: u64,
    /// Nodes whose cost plus estimate exceeds this are cut off.
    pub bound: C,
    /// Which solutions are wanted.
    pub seek: Seek<C>,
    /// About how many nodes the whole pass has; zero if there is nothing to judge by.
    pub forecast: f64,
    /// The limits.
    pub budget: &'a Budget,
}

impl<C: Cost> Pass<'_, C> {
    /// What follows a solution of this cost: the end of the pass, or the bound to go on under.
    pub fn after(&self, cost: C) -> ControlFlow<(), C> {
        match self.seek {
            Seek::Best { enough } if cost <= enough.last_tie() => ControlFlow::Break(()),
            Seek::Best { .. } => ControlFlow::Continue(cost.just_below()),
            Seek::All | Seek::Count => ControlFlow::Continue(self.bound),
        }
    }

    /// Whether no solution can lower the bound, so that no unit depends on what another finds.
    pub fn has_fixed_bound(&self) -> bool {
        !matches!(self.seek, Seek::Best { enough } if enough < self.bound)
    }

    /// The number of units to cut it into for this many `threads`, if each should have `unit_nodes`
    /// nodes or more. It is one if the pass is too small to be worth cutting.
    pub fn units(&self, unit_nodes: u64, threads: usize) -> usize {
        /// Units vary widely, so each thread needs many of them.
        const ENOUGH: usize = 8192;
        /// A checkpoint loses the units under way, so beyond that they stay about this large...
        const LONG_UNIT_NODES: f64 = 4e6;
        /// ...until their prefixes would take tens of megabytes.
        const MOST: usize = 1 << 18;
        match (self.forecast / unit_nodes as f64) as usize {
            0 | 1 => 1,
            units => (units.max(16).max(4 * threads))
                .min(ENOUGH.max(64 * threads))
                .max(MOST.min((self.forecast / LONG_UNIT_NODES) as usize)),
        }
    }
}

/// Which optimal solutions are wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Want {
    /// Any one.
    #[default]
    First,
    /// Every one.
    All,
    /// One, and their number.
    Count,
}

/// Which solutions a pass is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Seek<C> {
    /// The cheapest, by branch and bound.
    Best {
        /// A solution at this cost or less ends the pass. When the bound is the proved lower
        /// bound, so is this, and the first solution is the last.
        enough: C,
    },
    /// Every solution within the bound.
    All,
    /// The number of solutions within the bound.
    Count,
}

impl<C> Seek<C> {
    /// Whether every path counts, so that one may not be pruned for another of equal cost.
    pub fn keeps_ties(&self) -> bool {
        !matches!(self, Self::Best { .. })
    }
}

/// Hears what a pass finds. It is always called on the thread that began the pass.
pub trait Listener<M, C> {
    /// Takes a solution, as moves from the start. Answers with the bound to go on under, or with
    /// `Break` to end the pass as [`End::Answered`].
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C>;

    /// Hears which of several starts the solutions to come leave from.
    fn start(&mut self, _start: usize) {}

    /// Under [`Seek::Count`], takes a number of further solutions whose moves were not kept.
    fn tally(&mut self, _solutions: u64) {}

    /// Hears that `done` of the `total` units of the pass are finished, and the counts so far.
    fn advanced(&mut self, _done: usize, _total: usize, _counts: Counts) {}

    /// Hears of a better estimate of the pass's nodes than [`Pass::forecast`].
    fn forecast(&mut self, _nodes: f64) {}
}

/// Ends the pass at its first solution, and does not keep that.
impl<M, C> Listener<M, C> for () {
    fn solution(&mut self, _: &[M], _: C) -> ControlFlow<(), C> {
        ControlFlow::Break(())
    }
}

/// What a pass, or a part of one, did. The default is the report on no work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Report<C> {
    /// Its nodes.
    pub counts: Counts,
    /// The least cost plus estimate that exceeded the bound: `None` if nothing was cut off, and
    /// [`Cost::INFINITY`] if that sum overflowed.
    pub next_bound: Option<C>,
    /// Why it ended.
    pub end: End,
}

impl<C> Default for Report<C> {
    fn default() -> Self {
        Self {
            counts: Counts::default(),
            next_bound: None,
            end: End::Completed,
        }
    }
}

/// The report on work that a limit kept from starting.
impl<C> From<Stop> for Report<C> {
    fn from(stop: Stop) -> Self {
        Self {
            end: stop.into(),
            ..Self::default()
        }
    }
}

impl<C: Cost> Report<C> {
    /// Notes a node that was cut off with this cost plus estimate.
    #[inline]
    pub fn exceeded(&mut self, f: C) {
        self.next_bound = Some(self.next_bound.map_or(f, |least| cost::min(least, f)));
    }

    /// Adds the report on another part of the same pass. An answer outranks a limit, and the
    /// first limit outranks later ones.
    pub fn merge(&mut self, other: Self) {
        self.counts += other.counts;
        if let Some(f) = other.next_bound {
            self.exceeded(f);
        }
        if self.end == End::Completed || other.end == End::Answered {
            self.end = other.end;
        }
    }
}

/// Why a pass ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum End {
    /// It looked at everything within the bound.
    Completed,
    /// The listener wanted no more solutions.
    Answered,
    /// It reached a limit.
    Stopped(Stop),
}

impl From<Stop> for End {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}
