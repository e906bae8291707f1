//! Rank 0's list of which rank has which instance, and of the ranks that have none.

use std::collections::{BTreeMap, BTreeSet};

use super::job::{Event, Failure, RankError};
use super::message::{Assignment, Message, Notice, Outbox};
use super::worker::Job;
use crate::record::{Record, SharedRecord};

/// In a long batch, each thread has up to this many instances waiting, to hide the link's delay...
const MOST_WAITING: usize = 32;
/// ...but never more than this part of its share of those that are left.
const PART_WAITING: usize = 8;

pub(super) struct Coordinator<'a, J: Job> {
    job: &'a J,
    /// Those that will be assigned. A cancel cuts it short.
    instances: &'a [J::Instance],
    on_event: &'a mut dyn FnMut(Event<J::Report>),
    assigned: usize,
    delivered: usize,
    ranks: Vec<Rank>,
    /// The threads of the ranks that have reported.
    threads: usize,
    running: BTreeMap<usize, Running>,
    /// Results that wait for those of earlier instances.
    early: BTreeMap<usize, Result<Box<J::Report>, Failure>>,
}

#[derive(Clone, Default)]
struct Rank {
    /// Zero until the rank has reported.
    threads: usize,
    /// The first `threads` of them are being solved, and the rest wait.
    instances: BTreeSet<usize>,
}

struct Running {
    record: Option<SharedRecord>,
    /// The ranks that are lent to the instance.
    helpers: Vec<usize>,
}

impl<'a, J: Job> Coordinator<'a, J> {
    pub(super) fn new(
        job: &'a J,
        instances: &'a [J::Instance],
        ranks: usize,
        on_event: &'a mut dyn FnMut(Event<J::Report>),
    ) -> Self {
        Self {
            job,
            instances,
            on_event,
            assigned: 0,
            delivered: 0,
            ranks: vec![Rank::default(); ranks],
            threads: 0,
            running: BTreeMap::new(),
            early: BTreeMap::new(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.delivered == self.instances.len()
    }

    /// Assigns no more instances.
    pub(super) fn close(&mut self) {
        self.instances = &self.instances[..self.assigned];
    }

    pub(super) fn handle(
        &mut self,
        rank: usize,
        notice: Notice<J::Report>,
        outbox: &mut Outbox<J::Instance, J::Report>,
    ) -> Result<(), RankError> {
        match notice {
            Notice::Ready { threads, settings } => {
                let (ours, theirs) = (self.job.settings(), settings);
                if ours != theirs {
                    return Err(RankError::Mismatch { rank, ours, theirs });
                }
                self.register(rank, threads.max(1), outbox);
            }
            Notice::Running {
                index,
                record,
                progress,
            } => {
                self.keep(index, record);
                if let Some(progress) = progress {
                    (self.on_event)(Event::Progress(index, progress));
                }
            }
            Notice::Done {
                index,
                record,
                result,
            } => {
                self.keep(index, record);
                self.ranks[rank].instances.remove(&index);
                let helpers = self.running.remove(&index).map(|it| it.helpers);
                for rank in helpers.into_iter().flatten().chain([rank]) {
                    self.give_work(rank, outbox);
                }
                self.deliver(index, result);
            }
            Notice::Trouble(reason) => (self.on_event)(Event::Trouble(rank, reason)),
        }
        Ok(())
    }

    /// Begins once all ranks are there, so that a short batch is spread over them.
    fn register(
        &mut self,
        rank: usize,
        threads: usize,
        outbox: &mut Outbox<J::Instance, J::Report>,
    ) {
        self.ranks[rank].threads = threads;
        self.threads += threads;
        if self.ranks.iter().all(|rank| rank.threads > 0) {
            let ranks = 0..self.ranks.len();
            let mut assigned = true;
            while assigned {
                assigned = false;
                for rank in ranks.clone() {
                    assigned |= self.assign(rank, outbox);
                }
            }
            ranks.for_each(|rank| self.give_work(rank, outbox));
        }
    }

    fn keep(&self, index: usize, record: Option<Record>) {
        let kept = self.running.get(&index).and_then(|it| it.record.as_ref());
        if let Some((kept, record)) = kept.zip(record) {
            *kept.lock() = record;
        }
    }

    /// Gives `rank` instances or, if none are left and it has none, lends it to the running one
    /// with the fewest helpers. The idle threads of a rank help with its own instances unasked.
    fn give_work(&mut self, rank: usize, outbox: &mut Outbox<J::Instance, J::Report>) {
        while self.assign(rank, outbox) {}
        let Rank { threads, instances } = &self.ranks[rank];
        if !instances.is_empty() {
            return;
        }
        let running = self.ranks.iter().enumerate().flat_map(|(owner, rank)| {
            let instances = rank.instances.iter().take(rank.threads);
            instances.map(move |&index| (index, owner))
        });
        let need = |&(index, _): &(usize, usize)| (self.running[&index].helpers.len(), index);
        if let Some((index, owner)) = running.min_by_key(need) {
            let threads = *threads;
            (self.running.entry(index)).and_modify(|it| it.helpers.push(rank));
            outbox.push((
                owner,
                Message::Lend {
                    index,
                    rank,
                    threads,
                },
            ));
        }
    }

    /// Gives `rank` the next instance, if there is one and the rank has room for it.
    fn assign(&mut self, rank: usize, outbox: &mut Outbox<J::Instance, J::Report>) -> bool {
        let (index, left) = (self.assigned, self.instances.len() - self.assigned);
        let per_thread = 1 + (left / (PART_WAITING * self.threads)).min(MOST_WAITING);
        let Rank { threads, instances } = &mut self.ranks[rank];
        if left == 0 || instances.len() >= per_thread * *threads {
            return false;
        }
        instances.insert(index);
        self.assigned += 1;
        let record = self.job.session(&self.instances[index]).record;
        let assignment = Assignment {
            index,
            instance: self.instances[index].clone(),
            waiting: (left - 1) * *threads / self.threads,
            record: record.as_ref().map(|record| record.lock().clone()),
        };
        outbox.push((rank, Message::Solve(assignment)));
        let helpers = Vec::new();
        self.running.insert(index, Running { record, helpers });
        true
    }

    fn deliver(&mut self, index: usize, result: Result<Box<J::Report>, Failure>) {
        self.early.insert(index, result);
        while let Some(result) = self.early.remove(&self.delivered) {
            (self.on_event)(Event::Done(self.delivered, result));
            self.delivered += 1;
        }
    }
}
