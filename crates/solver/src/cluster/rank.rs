//! The messenger of a rank: the one thread that touches the link, and sleeps most of the time.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use deepen_search::Cancel;

use super::bench::{Bench, Order};
use super::desk::{Desk, Round};
use super::message::{Assignment, Headway, Lot, Message, Notice, RoundId, Verdict, Yield};
use super::roster::Roster;
use super::{Failure, Link, RankError};
use crate::checkpoint::Journal;
use crate::{Error, Options, Solver, lock};

/// A link cannot wake a thread, so it is looked at after naps that double between these two.
const NAPS: (Duration, Duration) = (Duration::from_micros(100), Duration::from_millis(2));
/// A helper has a lot waiting behind the one that it searches, to hide those naps.
const LOTS_PER_HELPER: usize = 2;
/// Rank 0 hears of each board at this interval for every so many ranks, up to the longest.
const NEWS: (Duration, usize) = (Duration::from_millis(500), 32);
const LONGEST_SILENCE: Duration = Duration::from_secs(10);
/// The most messages that are read before those that answer them are sent.
const READ_AT_ONCE: usize = 256;

/// From the threads of a rank to its messenger.
pub(super) enum Signal {
    /// A board has opened a round, or closed it.
    Round(usize, Option<Arc<Round>>),
    Solved(usize, Result<Box<Verdict>, Failure>),
    /// A lot from this rank is finished.
    Searched(usize, RoundId, Result<Vec<Yield>, Error>),
    Panicked,
}

/// Runs one rank to its end. Rank 0 has the `roster`.
pub(super) fn run(
    solver: &Solver,
    link: &mut dyn Link,
    threads: NonZeroUsize,
    options: &Options,
    roster: Option<Roster<'_>>,
) -> Result<(), RankError> {
    let bench = &Bench::new(solver, options);
    let (signals, inbox) = mpsc::channel();
    let signals = &signals;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get());
    let pool = pool.build().map_err(|_| RankError::Threads(threads))?;
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(move |_, _| bench.work(signals));
        let mut messenger = Messenger {
            bench,
            signals,
            roster,
            cancel: options.limits.cancel.clone().unwrap_or_default(),
            outbox: Vec::new(),
            boards: BTreeMap::new(),
            helping: BTreeMap::new(),
            has_complained: false,
        };
        messenger.notify(Notice::Ready(threads.get()));
        let ended = messenger.run(link, &inbox);
        ended.map_err(|error| RankError::Garbled(error.to_string()))
    })
}

struct Messenger<'a, 'r> {
    bench: &'a Bench<'a>,
    signals: &'a Sender<Signal>,
    roster: Option<Roster<'r>>,
    /// The caller's handle.
    cancel: Cancel,
    outbox: Vec<(usize, Message)>,
    boards: BTreeMap<usize, Owned>,
    /// The rounds that this rank helps with, and what halts each.
    helping: BTreeMap<RoundId, Cancel>,
    has_complained: bool,
}

/// A board that this rank is solving.
struct Owned {
    desk: Arc<Desk>,
    /// The rank of each thread that is lent to it.
    helpers: Vec<usize>,
    id: RoundId,
    round: Option<Arc<Round>>,
    /// The ranks that have had a lot of that round.
    involved: BTreeSet<usize>,
}

impl Owned {
    fn deal(&mut self, rank: usize, outbox: &mut Vec<(usize, Message)>) {
        let Some(round) = &self.round else {
            return;
        };
        let units = round.deal(self.helpers.len());
        if !units.is_empty() {
            self.involved.insert(rank);
            let lot = Lot {
                round: self.id,
                brief: round.brief.clone(),
                units,
            };
            outbox.push((rank, Message::Search(lot)));
        }
    }
}

impl Messenger<'_, '_> {
    fn run(&mut self, link: &mut dyn Link, inbox: &Receiver<Signal>) -> serde_json::Result<()> {
        let silence = (NEWS.0 * link.ranks().div_ceil(NEWS.1) as u32).min(LONGEST_SILENCE);
        let (mut nap, mut last_news) = (Duration::ZERO, Instant::now());
        while !link.is_closed() && !self.roster.as_ref().is_some_and(Roster::is_finished) {
            let mut is_busy = false;
            for signal in inbox.recv_timeout(nap).into_iter().chain(inbox.try_iter()) {
                is_busy = true;
                if !self.obey(signal) {
                    return Ok(());
                }
            }
            let mut read = 0;
            for (from, bytes) in std::iter::from_fn(|| link.receive()).take(READ_AT_ONCE) {
                self.read(from, serde_json::from_slice(&bytes)?);
                read += 1;
            }
            if last_news.elapsed() >= silence {
                last_news = Instant::now();
                self.send_news();
            }
            self.heed_cancel(link.ranks());
            self.flush(link)?;
            nap = match read {
                READ_AT_ONCE => Duration::ZERO,
                0 if !is_busy => (nap * 2).clamp(NAPS.0, NAPS.1),
                _ => NAPS.0,
            };
        }
        Ok(())
    }

    /// Sends what is in the outbox. Messages to this very rank are read at once.
    fn flush(&mut self, link: &mut dyn Link) -> serde_json::Result<()> {
        let mut away = Vec::new();
        while !self.outbox.is_empty() {
            for (to, message) in std::mem::take(&mut self.outbox) {
                if to == link.rank() {
                    self.read(to, message);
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

    fn notify(&mut self, notice: Notice) {
        self.outbox.push((0, Message::Roster(notice)));
    }

    /// Takes a signal from a thread; false if the rank cannot go on.
    fn obey(&mut self, signal: Signal) -> bool {
        match signal {
            Signal::Round(board, round) => self.change_round(board, round),
            Signal::Solved(board, result) => {
                let owned = self.boards.remove(&board);
                let journal = owned.and_then(|owned| owned.desk.journal.clone());
                self.notify(Notice::Done {
                    board,
                    record: journal.map(|journal| journal.record().clone()),
                    result,
                });
            }
            Signal::Searched(owner, round, results) => self.hand_in(owner, round, results),
            Signal::Panicked => return false,
        }
        true
    }

    fn read(&mut self, from: usize, message: Message) {
        match message {
            Message::Roster(notice) => {
                if let Some(roster) = &mut self.roster {
                    roster.hear(from, notice, &mut self.outbox);
                }
            }
            Message::Solve(assignment) => self.take_board(assignment),
            Message::Lend { board, rank } => {
                if let Some(owned) = self.boards.get_mut(&board) {
                    owned.helpers.push(rank);
                    owned.desk.helpers.fetch_add(1, Ordering::Relaxed);
                    (0..LOTS_PER_HELPER).for_each(|_| owned.deal(rank, &mut self.outbox));
                }
            }
            Message::Search(lot) => {
                let halt = self.helping.entry(lot.round).or_default().clone();
                self.bench.post(Order::Lot { from, lot, halt });
            }
            Message::Searched(id, results) => self.take_results(from, id, results),
            Message::Halt(id) => self.helping.remove(&id).iter().for_each(Cancel::cancel),
            Message::Interrupt => {
                self.cancel.cancel();
                self.bench.stop.cancel();
            }
        }
    }

    fn take_board(&mut self, assignment: Assignment) {
        let Assignment {
            place,
            board,
            waiting,
            record,
        } = assignment;
        let desk = Arc::new(Desk {
            board: place,
            journal: record.map(Journal::new),
            progress: None.into(),
            helpers: 0.into(),
            signals: self.signals.clone(),
        });
        let owned = Owned {
            desk: desk.clone(),
            helpers: Vec::new(),
            id: RoundId {
                board: place,
                serial: 0,
            },
            round: None,
            involved: BTreeSet::new(),
        };
        self.boards.insert(place, owned);
        self.bench.post(Order::Board {
            board,
            waiting,
            desk,
        });
    }

    fn change_round(&mut self, board: usize, round: Option<Arc<Round>>) {
        let Some(owned) = self.boards.get_mut(&board) else {
            return;
        };
        let halt = |rank| (rank, Message::Halt(owned.id));
        let involved = std::mem::take(&mut owned.involved);
        self.outbox.extend(involved.into_iter().map(halt));
        owned.id.serial += 1;
        owned.round = round;
        for rank in owned.helpers.repeat(LOTS_PER_HELPER) {
            owned.deal(rank, &mut self.outbox);
        }
    }

    fn hand_in(&mut self, owner: usize, round: RoundId, results: Result<Vec<Yield>, Error>) {
        if let Err(error) = &results
            && !self.bench.stop.is_cancelled()
            && !std::mem::replace(&mut self.has_complained, true)
        {
            self.notify(Notice::Trouble(error.to_string()));
        }
        self.outbox
            .push((owner, Message::Searched(round, results.ok())));
    }

    /// The units of a helper that failed stay unsettled, until the board's own thread takes them.
    fn take_results(&mut self, from: usize, id: RoundId, results: Option<Vec<Yield>>) {
        if let Some(owned) = self.boards.get_mut(&id.board)
            && let (Some(round), Some(results), true) = (&owned.round, results, owned.id == id)
        {
            results.into_iter().for_each(|result| round.settle(result));
            owned.deal(from, &mut self.outbox);
        }
    }

    fn send_news(&mut self) {
        let news = |(&board, Owned { desk, .. }): (&usize, &Owned)| Notice::News {
            board,
            record: desk.journal.as_ref().map(|it| it.record().clone()),
            progress: lock(&desk.progress).take().map(Headway),
        };
        let news = self.boards.iter().map(news);
        self.outbox
            .extend(news.map(|news| (0, Message::Roster(news))));
    }

    /// A cancel on any rank stops them all.
    fn heed_cancel(&mut self, ranks: usize) {
        if !self.cancel.is_cancelled() {
            return;
        } else if !self.bench.stop.is_cancelled() {
            self.bench.stop.cancel();
            let interrupt = |rank| (rank, Message::Interrupt);
            self.outbox.extend((0..ranks).map(interrupt));
        }
        self.roster.iter_mut().for_each(Roster::close);
        self.recall_threads();
    }

    fn recall_threads(&self) {
        let rounds = self.boards.values().flat_map(|owned| &owned.round);
        rounds.for_each(|round| round.recall());
    }
}

/// Lets the threads go, however the messenger ends.
impl Drop for Messenger<'_, '_> {
    fn drop(&mut self) {
        self.bench.dismiss();
        self.helping.values().for_each(Cancel::cancel);
        self.recall_threads();
    }
}
