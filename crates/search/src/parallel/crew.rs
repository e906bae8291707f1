//! The threads of one pass: the caller, and whichever helpers turn up.
//!
//! Only the caller talks to the listener, so callbacks need not be `Send`. Helpers post their
//! solutions to it, and it reads the post between its own units and solutions.

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::engine::{End, Engine, Listener, Pass, Report, Seek};
use crate::{Cost, Error, cost};

/// Letters that may wait for the caller before helpers have to.
const POST_CAPACITY: usize = 1024;

/// An engine of any type, so that the crew is compiled once for all of them.
pub(super) type Hand<'e, M, C> = dyn Engine<Move = M, Cost = C> + Send + 'e;

enum Letter<M, C> {
    Solution(Vec<M>, C),
    Tally(u64),
    UnitDone,
}

pub(super) struct Crew<'a, M, C> {
    /// Its budget is the crew's own, so halting it ends no more than this pass.
    pass: Pass<'a, C>,
    prefixes: &'a [Vec<M>],
    ledger: Mutex<Ledger<M, C>>,
}

struct Ledger<M, C> {
    /// The units that no thread has taken.
    units: Range<usize>,
    /// The bound for the next unit; branch and bound lowers it.
    bound: C,
    report: Report<C>,
    done: usize,
    error: Option<Error>,
    /// Where helpers get their senders. Once it is taken away, no more can join.
    post: Option<SyncSender<Letter<M, C>>>,
}

impl<'a, M: Clone + Send + Sync, C: Cost> Crew<'a, M, C> {
    pub(super) fn new(pass: Pass<'a, C>, prefixes: &'a [Vec<M>], report: Report<C>) -> Self {
        let ledger = Ledger {
            units: 0..prefixes.len(),
            bound: pass.bound,
            report,
            done: 0,
            error: None,
            post: None,
        };
        Self {
            pass,
            prefixes,
            ledger: Mutex::new(ledger),
        }
    }

    pub(super) fn run(
        self,
        engine: &mut Hand<'_, M, C>,
        forks: Vec<&mut Hand<'_, M, C>>,
        listener: &mut dyn Listener<M, C>,
    ) -> Result<Report<C>, Error> {
        let (sender, inbox) = mpsc::sync_channel(POST_CAPACITY);
        self.ledger().post = Some(sender);
        let crew = &self;
        rayon::in_place_scope(move |scope| {
            for fork in forks {
                scope.spawn(move |_| crew.help(fork));
            }
            let mut caller = Caller {
                crew,
                listener,
                inbox,
                answered: false,
            };
            while crew.search_unit(engine, &mut caller) {
                caller.read_post();
                caller.announce();
            }
            // Waiting here, rather than in the scope, keeps rayon from lending this thread to
            // other work while the answer is ready.
            crew.ledger().post = None;
            while let Ok(letter) = caller.inbox.recv() {
                caller.read(letter);
            }
        });
        let ledger = self.ledger();
        ledger.error.map_or(Ok(ledger.report), Err)
    }

    fn help(&self, engine: &mut Hand<'_, M, C>) {
        let Some(post) = self.ledger().post.clone() else {
            return;
        };
        let mut helper = Helper {
            crew: self,
            post,
            tally: None,
        };
        while self.search_unit(engine, &mut helper) {
            if let Some(solutions) = helper.tally.take() {
                helper.send(Letter::Tally(solutions));
            }
            // Only news: if the post is full, the caller has plenty to read already.
            let _ = helper.post.try_send(Letter::UnitDone);
        }
    }

    /// Searches the next unit; false if there was none.
    fn search_unit(&self, engine: &mut Hand<'_, M, C>, listener: &mut dyn Listener<M, C>) -> bool {
        let Some((unit, bound)) = self.ledger().draw() else {
            return false;
        };
        let result = engine.pass(
            &Pass { bound, ..self.pass },
            &self.prefixes[unit..=unit],
            listener,
        );
        let mut ledger = self.ledger();
        ledger.record(result);
        // Units can be too short for their meters ever to look at the limits.
        if let Err(stop) = self.pass.budget.check() {
            ledger.report.merge(stop.into());
        }
        if ledger.is_over() {
            self.pass.budget.halt();
        }
        true
    }

    /// Makes the verdict on a solution hold for every thread.
    fn obey(&self, verdict: ControlFlow<(), C>) -> ControlFlow<(), C> {
        let mut ledger = self.ledger();
        match verdict {
            ControlFlow::Continue(bound) => ledger.bound = cost::min(ledger.bound, bound),
            ControlFlow::Break(()) => {
                ledger.report.end = End::Answered;
                self.pass.budget.halt();
            }
        }
        verdict.map_continue(|_| ledger.bound)
    }

    /// A panic is passed on by the scope; until then the ledger is good enough to wind down with.
    fn ledger(&self) -> MutexGuard<'_, Ledger<M, C>> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<M, C: Cost> Ledger<M, C> {
    fn is_over(&self) -> bool {
        self.report.end != End::Completed || self.error.is_some()
    }

    fn draw(&mut self) -> Option<(usize, C)> {
        if self.is_over() {
            None
        } else {
            Some((self.units.next()?, self.bound))
        }
    }

    fn record(&mut self, result: Result<Report<C>, Error>) {
        match result {
            Ok(report) => {
                self.done += usize::from(report.end == End::Completed);
                self.report.merge(report);
            }
            Err(error) => self.error = Some(error),
        }
    }
}

/// The calling thread's listener.
struct Caller<'c, 'a, M, C> {
    crew: &'c Crew<'a, M, C>,
    listener: &'c mut dyn Listener<M, C>,
    inbox: Receiver<Letter<M, C>>,
    /// The listener has said that it wants no more.
    answered: bool,
}

impl<M: Clone + Send + Sync, C: Cost> Caller<'_, '_, M, C> {
    fn read_post(&mut self) {
        // Bounded, or busy helpers could keep this thread from its own unit for ever.
        for _ in 0..POST_CAPACITY {
            let Ok(letter) = self.inbox.try_recv() else {
                break;
            };
            self.read(letter);
        }
    }

    fn read(&mut self, letter: Letter<M, C>) {
        match letter {
            Letter::Solution(moves, cost) => drop(self.deliver(&moves, cost)),
            Letter::Tally(solutions) => self.listener.tally(solutions),
            Letter::UnitDone => self.announce(),
        }
    }

    fn deliver(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        if self.answered {
            return ControlFlow::Break(());
        }
        let verdict = self.listener.solution(moves, cost);
        self.answered = verdict.is_break();
        match verdict {
            ControlFlow::Continue(_) if self.crew.pass.seek.keeps_ties() => verdict,
            _ => self.crew.obey(verdict),
        }
    }

    fn announce(&mut self) {
        let ledger = self.crew.ledger();
        let (done, counts) = (ledger.done, ledger.report.counts);
        drop(ledger);
        self.listener
            .advanced(done, self.crew.prefixes.len(), counts);
    }
}

impl<M: Clone + Send + Sync, C: Cost> Listener<M, C> for Caller<'_, '_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        self.read_post();
        self.deliver(moves, cost)
    }

    fn tally(&mut self, solutions: u64) {
        self.listener.tally(solutions);
    }
}

/// A helper's listener.
struct Helper<'c, 'a, M, C> {
    crew: &'c Crew<'a, M, C>,
    post: SyncSender<Letter<M, C>>,
    /// When counting, the solutions of this unit after the first.
    tally: Option<u64>,
}

impl<M, C> Helper<'_, '_, M, C> {
    fn send(&self, letter: Letter<M, C>) {
        if self.post.send(letter).is_err() {
            // The caller is unwinding.
            self.crew.pass.budget.halt();
        }
    }
}

impl<M: Clone + Send + Sync, C: Cost> Listener<M, C> for Helper<'_, '_, M, C> {
    fn solution(&mut self, moves: &[M], cost: C) -> ControlFlow<(), C> {
        let pass = &self.crew.pass;
        let mut verdict = pass.after(cost);
        match (pass.seek, &mut self.tally) {
            (Seek::Count, Some(tally)) => {
                *tally += 1;
                return verdict;
            }
            (Seek::Count, None) => self.tally = Some(0),
            (Seek::All, _) => {}
            (Seek::Best { .. }, _) => verdict = self.crew.obey(verdict),
        }
        self.send(Letter::Solution(moves.to_vec(), cost));
        verdict
    }

    fn tally(&mut self, solutions: u64) {
        self.send(Letter::Tally(solutions));
    }
}
