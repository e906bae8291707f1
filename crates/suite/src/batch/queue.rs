//! What the reader and the workers of a parallel batch share.
//!
//! Items are dealt one at a time. Dealing chunks would save a little locking,
//! but a hard item would then hold back its whole chunk, finished or not.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::{Batch, Done, Place};

/// Items read before they are needed. The reader sleeps until half have gone.
const READ_AHEAD: usize = 1024;
/// Rayon cannot wake a thread that sleeps outside it, so an idle worker looks
/// for parallel work this often while some item is running...
const NAP: Duration = Duration::from_millis(1);
/// ...and this often while the batch only waits for input.
const LONG_NAP: Duration = Duration::from_millis(50);

pub(super) struct Queue<'a, T, R> {
    batch: Batch<'a>,
    state: Mutex<State<T, R>>,
    wake_workers: Condvar,
    wake_reader: Condvar,
}

struct State<T, R> {
    /// Read, and not yet started.
    ready: VecDeque<T>,
    /// One slot for each item started and not yet delivered; empty while it runs.
    results: VecDeque<Option<R>>,
    delivered: usize,
    /// An estimate of the items still to be read.
    unread: usize,
    napping_workers: usize,
    reader_asleep: bool,
    /// No more items will be read.
    closed: bool,
    /// Some worker has the turn to deliver. It is never given up after a failure.
    delivering: bool,
}

type Guard<'a, T, R> = MutexGuard<'a, State<T, R>>;

impl<'a, T, R> Queue<'a, T, R> {
    pub(super) fn new(batch: Batch<'a>) -> Self {
        let state = State {
            ready: VecDeque::new(),
            results: VecDeque::new(),
            delivered: 0,
            unread: 0,
            napping_workers: 0,
            reader_asleep: false,
            closed: false,
            delivering: false,
        };
        Self {
            batch,
            state: Mutex::new(state),
            wake_workers: Condvar::new(),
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
        work: impl Fn(T, Place) -> R,
        deliver: impl Fn(Done<R>) -> Result<(), E>,
    ) -> Result<(), E> {
        let _guard = AbandonOnPanic(self);
        let mut state = self.lock();
        while let Some((item, place)) = self.take(state) {
            let value = work(item, place);
            state = self.lock();
            let slot = place.index - state.delivered;
            state.results[slot] = Some(value);
            if slot == 0 && !state.delivering {
                state = self.deliver_ready(state, &deliver)?;
            }
        }
        Ok(())
    }

    /// Waits for an item that may start.
    fn take<'q>(&'q self, mut state: Guard<'q, T, R>) -> Option<(T, Place)> {
        loop {
            if (self.batch.interrupted)() {
                self.abandon(&mut state);
            }
            if state.closed && state.ready.is_empty() {
                return None;
            }
            if state.results.len() < self.batch.window
                && let Some(item) = state.ready.pop_front()
            {
                let index = state.delivered + state.results.len();
                let waiting = state.ready.len().saturating_add(state.unread);
                state.results.push_back(None);
                if state.reader_asleep && state.ready.len() <= READ_AHEAD / 2 {
                    state.reader_asleep = false;
                    drop(state);
                    self.wake_reader.notify_one();
                }
                return Some((item, Place { index, waiting }));
            }
            state = self.help_or_nap(state);
        }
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
        if helped || !blocked {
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

    /// Delivers the finished results at the front, without holding the lock meanwhile.
    fn deliver_ready<'q, E>(
        &'q self,
        mut state: Guard<'q, T, R>,
        deliver: impl Fn(Done<R>) -> Result<(), E>,
    ) -> Result<Guard<'q, T, R>, E> {
        state.delivering = true;
        while let Some(value) = state.results.front_mut().and_then(Option::take) {
            state.results.pop_front();
            let index = state.delivered;
            state.delivered += 1;
            let more_ready = matches!(state.results.front(), Some(Some(_)));
            drop(state);
            let outcome = deliver(Done {
                index,
                value,
                more_ready,
            });
            state = self.lock();
            outcome.inspect_err(|_| self.abandon(&mut state))?;
        }
        state.delivering = false;
        Ok(state)
    }

    /// Drops the items not yet started, and lets everybody finish.
    fn abandon(&self, state: &mut State<T, R>) {
        state.ready.clear();
        (state.closed, state.reader_asleep) = (true, false);
        self.wake_reader.notify_one();
        self.wake_workers.notify_all();
    }

    fn lock(&self) -> Guard<'_, T, R> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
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
