//! Python functions as a search problem and its heuristic.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;

use deepen_search::{Cancel, Estimate, Heuristic, Problem, Step};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyTuple};

use super::number::{Number, PyCost};
use super::state::{State, measure};
use super::successors;
use crate::arguments::{Arguments, argument, value_error};

/// Callbacks that are written in C neither notice Ctrl-C nor let other threads run. So after this
/// many successors the search does both, and measures a state for the memory limit.
const UPKEEP_INTERVAL: u32 = 4096;
/// The size of a state until one has been measured.
const FIRST_STATE_BYTES: u32 = 64;
/// How many levels of tuples in a state are measured.
const MEASURED_DEPTH: u32 = 3;

enum Goal<'py> {
    State(State),
    Test(Bound<'py, PyAny>),
}

/// The first exception of a callback cancels the search, and none is called after it.
pub(super) struct Callbacks<'py, C> {
    pub(super) start: State,
    successors: Bound<'py, PyAny>,
    heuristic: Option<Bound<'py, PyAny>>,
    goal: Goal<'py>,
    /// Whether successors come with costs, once that is known.
    have_costs: Cell<Option<bool>>,
    /// Whether every finite cost so far was an integer.
    pub(super) are_integers: Cell<bool>,
    state_bytes: Cell<u32>,
    until_upkeep: Cell<u32>,
    pub(super) cancel: Cancel,
    error: RefCell<Option<PyErr>>,
    cost: PhantomData<C>,
}

impl<'py, C: PyCost> Callbacks<'py, C> {
    pub(super) fn new(arguments: &Arguments<'py>) -> PyResult<Self> {
        let py = arguments.py();
        let or_none = |value: Option<_>| value.unwrap_or_else(|| py.None().into_bound(py));
        let state = |object| State::new(object, FIRST_STATE_BYTES);
        let costs = argument!(arguments, "costs").value;
        Ok(Self {
            start: state(or_none(argument!(arguments, "start").value))?,
            successors: or_none(argument!(arguments, "successors").value),
            heuristic: argument!(arguments, "heuristic").value,
            goal: match or_none(argument!(arguments, "goal").value) {
                test if test.is_callable() => Goal::Test(test),
                goal => Goal::State(state(goal)?),
            },
            have_costs: Cell::new(costs.map(|it| it.is_truthy()).transpose()?),
            are_integers: Cell::new(true),
            state_bytes: Cell::new(FIRST_STATE_BYTES),
            until_upkeep: Cell::new(UPKEEP_INTERVAL),
            cancel: Cancel::new(),
            error: RefCell::new(None),
            cost: PhantomData,
        })
    }

    pub(super) fn object<'a>(&self, state: &'a State) -> &'a Bound<'py, PyAny> {
        state.object.bind(self.successors.py())
    }

    /// Returns the exception that ended the search, if one did.
    pub(super) fn check(&self) -> PyResult<()> {
        let compared = State::check_comparisons();
        self.error.take().map_or(compared, Err)
    }

    /// The result of `call`, or `None` if it or an earlier one has failed.
    #[inline]
    pub(super) fn attempt<T>(&self, call: impl FnOnce() -> PyResult<T>) -> Option<T> {
        if self.cancel.is_cancelled() {
            return None;
        }
        call().map_err(|error| self.fail(error)).ok()
    }

    #[cold]
    fn fail(&self, error: PyErr) {
        self.error.replace(Some(error));
        self.cancel.cancel();
    }

    fn steps(&self, from: &Bound<'py, PyAny>) -> PyResult<Vec<Step<State, C>>> {
        State::check_comparisons()?;
        let found = self.successors.call1((from,))?;
        let mut steps = Vec::with_capacity(8);
        let mut add = |step: PyResult<_>| step.map(|step| steps.push(step));
        if let Ok(list) = found.cast_exact::<PyList>() {
            (list.iter()).try_for_each(|item| add(self.step(from, item)))?;
        } else if let Ok(dict) = found.cast::<PyDict>() {
            (dict.iter()).try_for_each(|(to, cost)| add(self.arc(from, to, cost)))?;
        } else if !found.is_instance_of::<PyIterator>()
            && !found.is_instance_of::<PyTuple>()
            && found.hasattr(pyo3::intern!(from.py(), "keys"))?
        {
            for to in found.try_iter()? {
                let to = to?;
                add(found.get_item(&to).and_then(|it| self.arc(from, to, it)))?;
            }
        } else if found.is_none() {
            return Err(PyTypeError::new_err(format!(
                "successors gives None for {from:?}; it must return or yield the states that follow"
            )));
        } else {
            (found.try_iter()?).try_for_each(|item| add(self.step(from, item?)))?;
        }
        Ok(steps)
    }

    /// One item of a list of successors.
    #[inline]
    fn step(&self, from: &Bound<'py, PyAny>, item: Bound<'py, PyAny>) -> PyResult<Step<State, C>> {
        let have_costs = match self.have_costs.get() {
            Some(known) => known,
            None => successors::have_costs(&item, self.object(&self.start))?,
        };
        self.have_costs.set(Some(have_costs));
        if !have_costs {
            return Ok((self.state(item)?, C::ONE).into());
        }
        let Some([to, cost]) = successors::pair(&item) else {
            return Err(PyTypeError::new_err(format!(
                "{item:?}, a successor of {from:?}, is not a (state, cost) pair; if successors have no costs, pass costs=False"
            )));
        };
        let cost = self.step_cost(from, &to, &cost)?;
        Ok((self.state(to)?, cost).into())
    }

    /// One item of a mapping from successors to their costs or, as in networkx, to attributes.
    #[inline]
    fn arc(
        &self,
        from: &Bound<'py, PyAny>,
        to: Bound<'py, PyAny>,
        value: Bound<'py, PyAny>,
    ) -> PyResult<Step<State, C>> {
        let cost = match value.cast::<PyDict>() {
            Ok(attributes) => attributes.get_item(pyo3::intern!(from.py(), "weight"))?,
            Err(_) => Some(value),
        };
        let cost = cost.map_or(Ok(C::ONE), |cost| self.step_cost(from, &to, &cost))?;
        Ok((self.state(to)?, cost).into())
    }

    #[inline]
    fn step_cost(
        &self,
        from: &Bound<'py, PyAny>,
        to: &Bound<'py, PyAny>,
        cost: &Bound<'py, PyAny>,
    ) -> PyResult<C> {
        let message = |fault| format!("the move from {from:?} to {to:?} costs {cost:?}, {fault}");
        match Number::new(cost)? {
            Some(number) if number.value >= 0.0 => {
                if !number.is_integer && number.value.is_finite() {
                    self.are_integers.set(false);
                }
                C::from_python(cost, number)
            }
            Some(_) => Err(value_error(message("but a cost must be zero or more"))),
            None => Err(PyTypeError::new_err(message("which is no number"))),
        }
    }

    #[inline]
    fn state(&self, object: Bound<'py, PyAny>) -> PyResult<State> {
        match self.until_upkeep.get() {
            0 => self.upkeep(&object)?,
            left => self.until_upkeep.set(left - 1),
        }
        State::new(object, self.state_bytes.get())
    }

    #[cold]
    fn upkeep(&self, state: &Bound<'py, PyAny>) -> PyResult<()> {
        self.until_upkeep.set(UPKEEP_INTERVAL);
        self.state_bytes.set(measure(state, MEASURED_DEPTH)?);
        // The interpreter switches threads only while it runs Python code.
        static NOTHING: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        let py = state.py();
        let define = || py.eval(c"lambda: None", None, None).map(Bound::unbind);
        NOTHING.get_or_try_init(py, define)?.call0(py)?;
        py.check_signals()
    }
}

impl<C: PyCost> Problem for Callbacks<'_, C> {
    type State = State;
    type Move = Step<State, C>;
    type Cost = C;
    type Undo = State;

    const UNDO_IS_SNAPSHOT: bool = true;
    const TARGET: Option<fn(&Self::Move) -> &State> = Some(|step| &step.state);

    #[inline]
    fn moves(&self, state: &State, _: Option<&Self::Move>) -> impl Iterator<Item = Self::Move> {
        let steps = self.attempt(|| self.steps(self.object(state)));
        steps.unwrap_or_default().into_iter()
    }

    fn make(&self, state: &mut State, step: &Self::Move) -> State {
        std::mem::replace(state, step.state.clone())
    }

    fn unmake(&self, state: &mut State, _: &Self::Move, before: State) {
        *state = before;
    }

    #[inline]
    fn is_goal(&self, state: &State) -> bool {
        match &self.goal {
            Goal::State(goal) => state == goal,
            Goal::Test(test) => {
                self.attempt(|| test.call1((self.object(state),))?.is_truthy()) == Some(true)
            }
        }
    }

    fn cost(&self, _: &State, step: &Self::Move) -> C {
        step.cost
    }

    fn heap_bytes(&self, state: &State) -> usize {
        state.bytes as usize
    }
}

impl<C: PyCost> Heuristic<Self> for Callbacks<'_, C> {
    type Memo = ();

    #[inline]
    fn evaluate(&self, state: &State) -> Estimate<C> {
        let estimate = self.heuristic.as_ref().and_then(|heuristic| {
            self.attempt(|| {
                let state = self.object(state);
                let estimate = heuristic.call1((state,))?;
                C::from_python(&estimate, Number::estimate(&estimate, state)?)
            })
        });
        Estimate::new(estimate.unwrap_or(C::ZERO))
    }
}
