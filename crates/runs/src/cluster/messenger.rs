//! The messenger of a rank: the one thread that touches the link, and sleeps most of the time.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use deepen_search::Cancel;

use super::coordinator::Coordinator;
use super::helper::BorrowedPass;
use super::job::RankError;
use super::link::Link;
use super::message::{Assignment, Message, Notice, Outbox, PassId};
use super::worker::{Job, Signal, Solving, Work};
use crate::record::{MoveString, Record};
use crate::session::{Helpers, Lender, PassSpec};

/// A link cannot wake a thread, so it is looked at after waits that double between these two.
const IDLE_WAITS: (Duration, Duration) = (Duration::from_micros(100), Duration::from_millis(2));
/// Rank 0 hears of each instance at this interval for every so many ranks, up to the longest.
const REPORT_INTERVAL: (Duration, usize) = (Duration::from_millis(500), 32);
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// The most messages that are read before those that answer them are sent.
const READ_AT_ONCE: usize = 256;

/// Units of a pass, each with its number and the moves that lead to it.
type Loan = Vec<(usize, MoveString)>;
/// A message with the rank that it is for.
type Addressed<J> = (usize, Message<<J as Job>::Instance, <J as Job>::Report>);

pub(super) struct Messenger<'a, J: Job> {
    pub(super) coordinator: Option<Coordinator<'a, J>>,
    pub(super) threads: usize,
    pub(super) work: Sender<Work<J::Instance, J::Report>>,
    pub(super) signals: Sender<Signal<J::Report>>,
    /// The caller's handle.
    pub(super) cancel: Cancel,
    /// Stops all the work of this rank.
    pub(super) stop: Cancel,
    pub(super) outbox: Outbox<J::Instance, J::Report>,
    pub(super) own: BTreeMap<usize, OwnInstance<J>>,
    /// The passes that this rank helps with: where their loans go, and what halts each.
    pub(super) borrowed: BTreeMap<PassId, (Sender<Loan>, Cancel)>,
    pub(super) has_reported_trouble: bool,
}

/// An instance that this rank is solving.
pub(super) struct OwnInstance<J: Job> {
    solving: Arc<Solving<J::Instance, J::Report>>,
    /// The ranks that are lent to it.
    helpers: Vec<usize>,
    id: PassId,
    offer: Option<(PassSpec, Arc<dyn Lender>)>,
}

impl<J: Job> OwnInstance<J> {
    fn offer_to(&self, rank: usize) -> Option<Addressed<J>> {
        let (spec, instance) = (&self.offer.as_ref()?.0, &self.solving.instance);
        Some((
            rank,
            Message::Offer(self.id, instance.clone(), spec.clone()),
        ))
    }

    fn record(&self) -> Option<Record> {
        Some(self.solving.record.as_ref()?.lock().clone())
    }
}

impl<J: Job> Messenger<'_, J> {
    pub(super) fn run(
        &mut self,
        link: &mut dyn Link,
        signals: &Receiver<Signal<J::Report>>,
    ) -> Result<(), RankError> {
        let (interval, ranks) = REPORT_INTERVAL;
        let silence = (interval * link.ranks().div_ceil(ranks) as u32).min(LONGEST_SILENCE);
        let (mut wait, mut last_report) = (Duration::ZERO, Instant::now());
        while !link.is_closed() && !(self.coordinator.as_ref()).is_some_and(|it| it.is_finished()) {
            let mut is_busy = false;
            for signal in signals
                .recv_timeout(wait)
                .into_iter()
                .chain(signals.try_iter())
            {
                is_busy = true;
                self.take_signal(signal);
            }
            let mut read = 0;
            for (from, bytes) in std::iter::from_fn(|| link.receive()).take(READ_AT_ONCE) {
                self.read(from, serde_json::from_slice(&bytes)?)?;
                read += 1;
            }
            if last_report.elapsed() >= silence {
                last_report = Instant::now();
                self.report_progress();
            }
            self.spread_cancel(link.ranks());
            self.flush(link)?;
            wait = match read {
                READ_AT_ONCE => Duration::ZERO,
                0 if !is_busy => (wait * 2).clamp(IDLE_WAITS.0, IDLE_WAITS.1),
                _ => IDLE_WAITS.0,
            };
        }
        Ok(())
    }

    /// Sends what is in the outbox. Messages to this very rank are read at once.
    fn flush(&mut self, link: &mut dyn Link) -> Result<(), RankError> {
        let mut away = Vec::new();
        while !self.outbox.is_empty() {
            for (to, message) in std::mem::take(&mut self.outbox) {
                if to == link.rank() {
                    self.read(to, message)?;
                } else {
                    away.push((to, serde_json::to_vec(&message)?));
                }
            }
        }
        if !away.is_empty() {
            link.send(away);
        }
        Ok(())
    }

    pub(super) fn notify(&mut self, notice: Notice<J::Report>) {
        self.outbox.push((0, Message::Notice(notice)));
    }

    fn take_signal(&mut self, signal: Signal<J::Report>) {
        match signal {
            Signal::Offer(index, offer) => self.change_offer(index, offer),
            Signal::Solved(index, result) => {
                self.change_offer(index, None);
                let record = self.own.remove(&index).and_then(|own| own.record());
                self.notify(Notice::Done {
                    index,
                    record,
                    result,
                });
            }
            Signal::Results(lender, id, results) => {
                self.outbox.push((lender, Message::Results(id, results)));
            }
            Signal::CannotHelp(_) if self.has_reported_trouble || self.stop.is_cancelled() => {}
            Signal::CannotHelp(failure) => {
                self.has_reported_trouble = true;
                self.notify(Notice::Trouble(failure.message));
            }
        }
    }

    fn read(
        &mut self,
        from: usize,
        message: Message<J::Instance, J::Report>,
    ) -> Result<(), RankError> {
        match message {
            Message::Notice(notice) => {
                if let Some(coordinator) = &mut self.coordinator {
                    coordinator.handle(from, notice, &mut self.outbox)?;
                }
            }
            Message::Solve(assignment) => self.take_instance(assignment),
            Message::Lend {
                index,
                rank,
                threads,
            } => {
                if let Some(own) = self.own.get_mut(&index) {
                    own.helpers.push(rank);
                    (own.solving.helper_threads).fetch_add(threads, Ordering::Relaxed);
                    self.outbox.extend(own.offer_to(rank));
                }
            }
            Message::Offer(id, instance, spec) => self.take_offer(from, id, instance, spec),
            Message::Results(id, results) => {
                if let Some(own) = self.own.get(&id.index).filter(|own| own.id == id)
                    && let Some((_, lender)) = &own.offer
                {
                    results.into_iter().for_each(|it| lender.hand_in(it));
                    let units =
                        Some(lender.lend(own.solving.threads())).filter(|it| !it.is_empty());
                    (self.outbox).extend(units.map(|units| (from, Message::Loan(id, units))));
                }
            }
            Message::Loan(id, units) => drop(self.borrowed.get(&id).map(|it| it.0.send(units))),
            Message::Halt(id) => self
                .borrowed
                .remove(&id)
                .iter()
                .for_each(|it| it.1.cancel()),
            Message::Interrupt => {
                self.cancel.cancel();
                self.stop.cancel();
            }
        }
        Ok(())
    }

    fn take_instance(&mut self, assignment: Assignment<J::Instance>) {
        let index = assignment.index;
        let solving = Arc::new(Solving {
            index,
            instance: assignment.instance,
            waiting: assignment.waiting,
            record: assignment.record.map(|record| Arc::new(record.into())),
            progress: None.into(),
            helper_threads: 0.into(),
            signals: self.signals.clone(),
        });
        let own = OwnInstance {
            solving: solving.clone(),
            helpers: Vec::new(),
            id: PassId { index, serial: 0 },
            offer: None,
        };
        self.own.insert(index, own);
        let _ = self.work.send(Work::Solve(solving));
    }

    /// Sets every thread to help with a pass of the rank `lender`.
    fn take_offer(&mut self, lender: usize, id: PassId, instance: J::Instance, spec: PassSpec) {
        let ((loans, borrowed), halt) = (mpsc::channel(), Cancel::new());
        self.borrowed.insert(id, (loans, halt.clone()));
        let loans = borrowed.into();
        let pass = Arc::new((instance, BorrowedPass { spec, loans, halt }));
        for _ in 0..self.threads {
            let _ = self.work.send(Work::Help(lender, id, pass.clone()));
        }
    }

    fn change_offer(&mut self, index: usize, offer: Option<(PassSpec, Arc<dyn Lender>)>) {
        let Some(own) = self.own.get_mut(&index) else {
            return;
        };
        if std::mem::replace(&mut own.offer, offer).is_some() {
            let halts = own
                .helpers
                .iter()
                .map(|&rank| (rank, Message::Halt(own.id)));
            self.outbox.extend(halts);
        }
        own.id.serial += 1;
        (self.outbox).extend(own.helpers.iter().filter_map(|&rank| own.offer_to(rank)));
    }

    fn report_progress(&mut self) {
        let running = |(&index, own): (&usize, &OwnInstance<J>)| Notice::Running {
            index,
            record: own.record(),
            progress: own.solving.progress.lock().take(),
        };
        let notices = self.own.iter().map(running);
        (self.outbox).extend(notices.map(|notice| (0, Message::Notice(notice))));
    }

    /// A cancel on any rank stops them all.
    fn spread_cancel(&mut self, ranks: usize) {
        if !self.cancel.is_cancelled() {
            return;
        } else if !self.stop.is_cancelled() {
            self.stop.cancel();
            (self.outbox).extend((0..ranks).map(|rank| (rank, Message::Interrupt)));
        }
        self.coordinator.iter_mut().for_each(Coordinator::close);
    }
}

/// Lets the threads go, however the messenger ends.
impl<J: Job> Drop for Messenger<'_, J> {
    fn drop(&mut self) {
        self.stop.cancel();
        self.borrowed.values().for_each(|(_, halt)| halt.cancel());
    }
}
