//! What the reader and the workers of a parallel batch share.
//!
//! Passing one item between cores takes about a microsecond, so quick items are dealt in parcels.
//! A hard item must not hold back the rest of its parcel, finished or not, so desks are swept: by
//! any worker with nothing to do and, in case all are busy, every so often by a steward.
//!
//! The queue's lock is always taken before a desk's.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, slice, thread};

use super::desk::Desk;
use super::{Batch, Done, Place};

/// Items read before they are needed. The reader sleeps until half have gone.
const READ_AHEAD: usize = 1024;
/// Rayon cannot wake a thread that sleeps outside it, so an idle worker looks
/// for parallel work this often while some item is running...
const NAP: Duration = Duration::from_millis(1);
/// ...and this often while the batch only waits for input.
const LONG_NAP: Duration = Duration::from_millis(50);
/// The time between the steward's sweeps.
const ROUND: Duration = Duration::from_millis(20);
/// Parcels double in size while they take less than this,
const PARCEL_TIME: Duration = Duration::from_micros(250);
/// up to this many items.
const MAX_PARCEL: usize = 64;

pub(super) struct Queue<'a, T, R> {
    batch: Batch<'a>,
    state: Mutex<State<T, R>>,
    /// One for each worker.
    desks: Vec<Desk<T, R>>,
    wake_workers: Condvar,
    wake_steward: Condvar,
    wake_reader: Condvar,
}

struct State<T, R> {
    /// Read, and not yet dealt.
    ready: VecDeque<T>,
    /// Swept from a desk, the first of them last. Later items may have started, so an interruption
    /// does not drop these.
    swept: Vec<(T, Place)>,
    /// One slot for each item dealt and not yet delivered; empty until its result comes.
    results: VecDeque<Option<R>>,
    delivered: usize,
    /// An estimate of the items still to be read.
    unread: usize,
    napping_workers: usize,
    reader_asleep: bool,
    /// No more items will be read.
    closed: bool,
    /// Some thread has the turn to deliver.
    delivering: bool,
    /// A delivery has failed or a thread has panicked, so no result is of use any more.
    failed: bool,
}

impl<T, R> State<T, R> {
    /// Takes the results and the unstarted items off a desk.
    fn sweep(&mut self, desk: &Desk<T, R>) {
        let mut papers = desk.papers();
        for (index, value) in papers.done.drain(..) {
            self.results[index - self.delivered] = Some(value);
        }
        if !papers.to_do.is_empty() {
            self.swept.extend(papers.to_do.drain(..));
            self.swept.sort_by_key(|(_, place)| Reverse(place.index));
        }
    }

    /// The next item that was read, unless `window` results are pending.
    fn deal(&mut self, window: usize) -> Option<(T, Place)> {
        if self.results.len() >= window {
            return None;
        }
        let item = self.ready.pop_front()?;
        let index = self.delivered + self.results.len();
        let waiting = self.ready.len().saturating_add(self.unread);
        self.results.push_back(None);
        Some((item, Place { index, waiting }))
    }
}

type Guard<'a, T, R> = MutexGuard<'a, State<T, R>>;

impl<'a, T, R> Queue<'a, T, R> {
    pub(super) fn new(batch: Batch<'a>, workers: usize) -> Self {
        let state = State {
            ready: VecDeque::new(),
            swept: Vec::new(),
            results: VecDeque::new(),
            delivered: 0,
            unread: 0,
            napping_workers: 0,
            reader_asleep: false,
            closed: false,
            delivering: false,
            failed: false,
        };
        Self {
            batch,
            state: Mutex::new(state),
            desks: (0..workers).map(|_| Desk::new()).collect(),
            wake_workers: Condvar::new(),
            wake_steward: Condvar::new(),
            wake_reader: Condvar::new(),
        }
    }

    /// The reader's loop.
    pub(super) fn fill(&self, mut items: impl Iterator<Item = T>) {
        let _guard = AbandonOnPanic(self);
        let mut read = 0;
        while let Some(item) = items.next() {
            read += 1;
            let unread = super::unread(read, items.size_hint());
            let mut state = self.lock();
            if state.closed {
                return;
            }
            state.ready.push_back(item);
            state.unread = unread;
            if state.napping_workers > 0 {
                self.wake_workers.notify_all();
            }
            if state.ready.len() >= READ_AHEAD {
                state.reader_asleep = true;
                let woken = self
                    .wake_reader
                    .wait_while(state, |state| state.reader_asleep);
                if woken.unwrap_or_else(PoisonError::into_inner).closed {
                    return;
                }
            }
        }
        let mut state = self.lock();
        (state.closed, state.unread) = (true, 0);
        self.wake_workers.notify_all();
    }

    /// A worker's loop. It returns when no item is left to start, which frees
    /// the thread for the parallel work of those still running.
    pub(super) fn serve<E>(
        &self,
        worker: usize,
        work: impl Fn(T, Place) -> R,
        deliver: impl Fn(Done<R>) -> Result<(), E>,
    ) -> Result<(), E> {
        let _guard = AbandonOnPanic(self);
        let (desk, mut size) = (&self.desks[worker], 1);
        let mut state = self.lock();
        loop {
            if let Some(first) = self.take(&mut state, desk, size) {
                drop(state);
                let start = Instant::now();
                desk.work_through(first, &work);
                size = next_size(size, start.elapsed());
                state = self.collect(self.lock(), slice::from_ref(desk), &deliver)?;
                continue;
            }
            state = self.collect(state, &self.desks, &deliver)?;
            if self.is_over(&state) {
                self.wake_steward.notify_one();
                return Ok(());
            }
            state = self.help_or_nap(state);
        }
    }

    /// The steward's loop.
    pub(super) fn tend<E>(&self, deliver: impl Fn(Done<R>) -> Result<(), E>) -> Result<(), E> {
        let _guard = AbandonOnPanic(self);
        let mut state = self.lock();
        loop {
            state = self.collect(state, &self.desks, &deliver)?;
            if self.is_over(&state) {
                return Ok(());
            }
            let woken = self.wake_steward.wait_timeout(state, ROUND);
            (state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// Returns an item that may start, and puts up to `size - 1` more on `desk`.
    fn take(&self, state: &mut State<T, R>, desk: &Desk<T, R>, size: usize) -> Option<(T, Place)> {
        if (self.batch.interrupted)() {
            self.close(state);
        }
        if state.failed {
            return None;
        } else if let Some(swept) = state.swept.pop() {
            return Some(swept);
        }
        let mut parcel = iter::from_fn(|| state.deal(self.batch.window)).take(size);
        let first = parcel.next()?;
        desk.papers().to_do.extend(parcel);
        if state.reader_asleep && state.ready.len() <= READ_AHEAD / 2 {
            state.reader_asleep = false;
            self.wake_reader.notify_one();
        }
        Some(first)
    }

    /// Whether no item is left to start, and no desk holds one or a result.
    fn is_over(&self, state: &State<T, R>) -> bool {
        let is_spent = state.closed && state.ready.is_empty() && state.swept.is_empty();
        state.failed || is_spent && self.desks.iter().all(Desk::is_clear)
    }

    fn help_or_nap<'q>(&'q self, state: Guard<'q, T, R>) -> Guard<'q, T, R> {
        drop(state);
        let helped = rayon::yield_now() == Some(rayon::Yield::Executed);
        let mut state = self.lock();
        let blocked = if state.ready.is_empty() {
            !state.closed
        } else {
            state.results.len() >= self.batch.window
        };
        if helped || !blocked || !state.swept.is_empty() {
            return state;
        }
        let nap = if state.results.is_empty() {
            LONG_NAP
        } else {
            NAP
        };
        state.napping_workers += 1;
        let woken = self.wake_workers.wait_timeout(state, nap);
        let (mut state, _) = woken.unwrap_or_else(PoisonError::into_inner);
        state.napping_workers -= 1;
        state
    }

    /// Sweeps `desks`, and delivers the results at the front, without holding the lock meanwhile.
    fn collect<'q, E>(
        &'q self,
        mut state: Guard<'q, T, R>,
        desks: &[Desk<T, R>],
        deliver: impl Fn(Done<R>) -> Result<(), E>,
    ) -> Result<Guard<'q, T, R>, E> {
        desks.iter().for_each(|desk| state.sweep(desk));
        while !state.delivering && !state.failed && matches!(state.results.front(), Some(Some(_))) {
            let finished = state
                .results
                .iter()
                .take_while(|slot| slot.is_some())
                .count();
            let values = Vec::from_iter(state.results.drain(..finished).flatten());
            let (first, end) = (state.delivered, state.delivered + finished);
            (state.delivered, state.delivering) = (end, true);
            drop(state);
            let outcome = (first..).zip(values).try_for_each(|(index, value)| {
                let more_ready = index + 1 < end;
                deliver(Done {
                    index,
                    value,
                    more_ready,
                })
            });
            state = self.lock();
            state.delivering = false;
            outcome.inspect_err(|_| self.abandon(&mut state))?;
        }
        Ok(state)
    }

    /// Drops the items not yet dealt, and lets everybody finish.
    fn close(&self, state: &mut State<T, R>) {
        state.ready.clear();
        (state.closed, state.reader_asleep) = (true, false);
        self.wake_reader.notify_one();
        self.wake_workers.notify_all();
    }

    /// Starts no further item, and delivers no further result.
    fn abandon(&self, state: &mut State<T, R>) {
        state.failed = true;
        self.desks.iter().for_each(|desk| state.sweep(desk));
        self.close(state);
        self.wake_steward.notify_one();
    }

    fn lock(&self) -> Guard<'_, T, R> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The size of the parcel after one of `size` items that took this long.
fn next_size(size: usize, took: Duration) -> usize {
    match took.as_nanos() / PARCEL_TIME.as_nanos() {
        0 => (size * 2).min(MAX_PARCEL),
        times => (size / times as usize).max(1),
    }
}

/// Keeps a panic in the caller's code from leaving the other threads waiting for ever.
struct AbandonOnPanic<'q, 'a, T, R>(&'q Queue<'a, T, R>);

impl<T, R> Drop for AbandonOnPanic<'_, '_, T, R> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.abandon(&mut self.0.lock());
        }
    }
}
