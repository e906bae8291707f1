//! The threads that empty a [`UnitQueue`]: the caller, and whichever helpers turn up.
//!
//! Only the caller talks to the listener, so callbacks need not be `Send`. Helpers send it their
//! solutions, and it reads them between its own units and solutions.

use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, SyncSender};

use super::queue::{Found, UnitQueue};
use crate::engine::{Engine, Listener, Pass, Report, Seek, Split};
use crate::{Cost, Error};

/// The messages that may wait for the caller before helpers have to.
const CHANNEL_CAPACITY: usize = 1024;

/// An engine of any type, so that this file is compiled once for all of them.
type AnyEngine<'e, M, C> = dyn Engine<Move = M, Cost = C> + Send + 'e;

/// What a helper has found, or `None` when it has only finished a unit.
type Message<M, C> = Option<Found<M, C>>;

impl<M: Clone + Send + Sync, C: Cost> UnitQueue<M, C> {
    /// Searches the units of `pass` with `engine` on this thread, and with its `forks` on any idle
    /// threads of the current rayon pool. Forks are made as needed, and can be kept for the next
    /// pass. The report is complete only if every unit is.
    ///
    /// # Errors
    /// If a cost is negative or not a number.
    pub fn search<E: Split<Move = M, Cost = C> + Send>(
        &self,
        pass: &Pass<'_, C>,
        engine: &mut E,
        forks: &mut Vec<E>,
        listener: &mut dyn Listener<M, C>,
    ) -> Result<Report<C>, Error> {
        forks.resize_with(self.threads - 1, || engine.fork());
        let forks = forks.iter_mut().map(|fork| fork as &mut AnyEngine<_, _>);
        let budget = &self.budget;
        self.search_with(&Pass { budget, ..*pass }, engine, forks.collect(), listener);
        pass.budget.charge(budget.spent());
        self.result()
    }

    fn search_with(
        &self,
        pass: &Pass<'_, C>,
        engine: &mut AnyEngine<'_, M, C>,
        forks: Vec<&mut AnyEngine<'_, M, C>>,
        listener: &mut dyn Listener<M, C>,
    ) {
        let (sender, inbox) = mpsc::sync_channel(CHANNEL_CAPACITY);
        // A helper holds the sender only once it has begun, so none is waited for before that.
        let sender = Arc::new(sender);
        rayon::in_place_scope(move |scope| {
            for fork in forks {
                let sender = Arc::downgrade(&sender);
                scope.spawn(move |_| self.help(pass, fork, &sender));
            }
            let mut caller = Caller {
                queue: self,
                listener,
                inbox,
                is_answered: false,
            };
            while self.search_unit(pass, engine, &mut caller) {
                caller.read_inbox();
                caller.read(None);
            }
            // Waiting here, rather than in the scope, keeps rayon from lending this thread to
            // other work while the answer is ready.
            drop(sender);
            while let Ok(message) = caller.inbox.recv() {
                caller.read(message);
            }
            self.close();
            caller.read(None);
        });
    }

    fn help(
        &self,
        pass: &Pass<'_, C>,
        engine: &mut AnyEngine<'_, M, C>,
        sender: &Weak<SyncSender<Message<M, C>>>,
    ) {
        let Some(sender) = sender.upgrade() else {
            return;
        };
        let mut helper = Helper {
            queue: self,
            pass,
            sender: &sender,
            tally: None,
        };
        while self.search_unit(pass, engine, &mut helper) {
            if let Some(solutions) = helper.tally.take() {
                helper.send(Found::Tally(solutions));
            }
            // If the channel is full, the caller has plenty to report already.
            let _ = sender.try_send(None);
        }
    }

    /// Searches the next unit; false if there was none.
    fn search_unit(
        &self,
        pass: &Pass<'_, C>,
        engine: &mut AnyEngine<'_, M, C>,
        listener: &mut dyn Listener<M, C>,
    ) -> bool {
        let Some((unit, bound)) = self.take() else {
            return false;
        };
        let mut listener = NotingSolutions::new(listener);
        let prefix = &self.prefixes[unit..=unit];
        let result = engine.pass(&Pass { bound, ..*pass }, prefix, &mut listener);
        self.finish(unit, result, !listener.has_heard_any);
        true
    }
}

/// Passes solutions on to another listener, and notes whether there were any.
pub struct NotingSolutions<'l, M, C> {
    listener: &'l mut dyn Listener<M, C>,
    /// Whether a solution has been listed or counted.
    pub has_heard_any: bool,
}

impl<'l, M, C> NotingSolutions<'l, M, C> {
    /// Wraps `listener`.
    pub fn new(listener: &'l mut dyn Listener<M, C>) -> Self {
        Self {
            listener,
            has_heard_any: false,
        }
    }
}

impl<M, C> Listener<M, C> for NotingSolutions<'_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        self.has_heard_any = true;
        self.listener.solution(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.has_heard_any = true;
        self.listener.tally(solutions);
    }
}

/// The calling thread's listener.
struct Caller<'a, M, C> {
    queue: &'a UnitQueue<M, C>,
    listener: &'a mut dyn Listener<M, C>,
    inbox: Receiver<Message<M, C>>,
    /// The listener has said that it wants no more.
    is_answered: bool,
}

impl<M: Clone, C: Cost> Caller<'_, M, C> {
    fn read_inbox(&mut self) {
        // Bounded, or busy helpers could keep this thread from its own unit for ever.
        for _ in 0..CHANNEL_CAPACITY {
            let Ok(message) = self.inbox.try_recv() else {
                break;
            };
            self.read(message);
        }
    }

    fn read(&mut self, message: Message<M, C>) {
        match message {
            Some(Found::Solution(moves, cost)) => drop(self.deliver(&moves, cost)),
            Some(Found::Tally(solutions)) => self.listener.tally(solutions),
            None => {
                let (found, finished, counts) = self.queue.take_updates();
                found.into_iter().for_each(|found| self.read(Some(found)));
                (self.listener).advanced(finished, self.queue.prefixes.len(), counts);
            }
        }
    }

    fn deliver(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        if self.is_answered {
            return ControlFlow::Break(());
        }
        let next = self.listener.solution(moves, cost);
        self.is_answered = next.is_break();
        match next {
            ControlFlow::Continue(_) if self.queue.seek.keeps_ties() => next,
            _ => self.queue.apply(next),
        }
    }
}

impl<M: Clone, C: Cost> Listener<M, C> for Caller<'_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        self.read_inbox();
        self.deliver(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.listener.tally(solutions);
    }
}

/// A helper's listener.
struct Helper<'a, M, C> {
    queue: &'a UnitQueue<M, C>,
    pass: &'a Pass<'a, C>,
    sender: &'a SyncSender<Message<M, C>>,
    /// When counting, the solutions of this unit after the first.
    tally: Option<u64>,
}

impl<M, C> Helper<'_, M, C> {
    fn send(&self, found: Found<M, C>) {
        if self.sender.send(Some(found)).is_err() {
            // The caller is unwinding.
            self.queue.budget.halt();
        }
    }
}

impl<M: Clone, C: Cost> Listener<M, C> for Helper<'_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        let mut next = self.pass.after(cost);
        match (self.pass.seek, &mut self.tally) {
            (Seek::Count, Some(tally)) => {
                *tally += 1;
                return next;
            }
            (Seek::Count, None) => self.tally = Some(0),
            (Seek::All, _) => {}
            (Seek::Best { .. }, _) => next = self.queue.apply(next),
        }
        self.send(Found::Solution(moves.to_vec(), cost));
        next
    }

    fn tally(&mut self, solutions: u64) {
        self.send(Found::Tally(solutions));
    }
}
