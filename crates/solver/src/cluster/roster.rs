//! Rank 0's list of who has which board, and of the threads that have none.

use std::collections::{BTreeMap, BTreeSet};

use deepen_board::Board;

use super::message::{Assignment, Message, Notice};
use super::{Event, Failure};
use crate::checkpoint::{Journal, Record};
use crate::{Options, Report, Solver};

/// In a long batch, each thread has up to this many boards waiting, to hide the link's delay...
const MOST_WAITING: usize = 32;
/// ...but never more than this part of its share of those that are left.
const PART_WAITING: usize = 8;

type Outbox = Vec<(usize, Message)>;

pub(super) struct Roster<'a> {
    solver: &'a Solver,
    options: &'a Options,
    /// Those that will be dealt. A cancel cuts it short.
    boards: &'a [Board],
    on_event: &'a mut dyn FnMut(Event),
    dealt: usize,
    delivered: usize,
    ranks: Vec<Rank>,
    /// The ranks that have not reported yet, and the threads of those that have.
    absent: usize,
    threads: usize,
    under_way: BTreeMap<usize, UnderWay>,
    /// Results that wait for those of earlier boards.
    early: BTreeMap<usize, Result<Box<Report>, Failure>>,
}

#[derive(Clone, Default)]
struct Rank {
    threads: usize,
    /// The first `threads` of them are being solved, and the rest wait.
    boards: BTreeSet<usize>,
    lent: usize,
}

struct UnderWay {
    journal: Option<Journal>,
    /// The rank of each thread that is lent to the board.
    helpers: Vec<usize>,
}

impl<'a> Roster<'a> {
    pub(super) fn new(
        solver: &'a Solver,
        boards: &'a [Board],
        options: &'a Options,
        ranks: usize,
        on_event: &'a mut dyn FnMut(Event),
    ) -> Self {
        Self {
            solver,
            options,
            boards,
            on_event,
            dealt: 0,
            delivered: 0,
            ranks: vec![Rank::default(); ranks],
            absent: ranks,
            threads: 0,
            under_way: BTreeMap::new(),
            early: BTreeMap::new(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.delivered == self.boards.len()
    }

    /// Deals no more boards.
    pub(super) fn close(&mut self) {
        self.boards = &self.boards[..self.dealt];
    }

    pub(super) fn hear(&mut self, rank: usize, notice: Notice, outbox: &mut Outbox) {
        match notice {
            Notice::Ready(threads) => self.enrol(rank, threads, outbox),
            Notice::News {
                board,
                record,
                progress,
            } => {
                self.keep(board, record);
                if let Some(progress) = progress {
                    (self.on_event)(Event::Progress(board, progress.0));
                }
            }
            Notice::Done {
                board,
                record,
                result,
            } => {
                self.keep(board, record);
                self.release(rank, board, outbox);
                self.deliver(board, result.map(|verdict| Box::new((*verdict).into())));
            }
            Notice::Trouble(reason) => (self.on_event)(Event::Trouble(rank, reason)),
        }
    }

    /// Begins once all ranks are there, so that a short batch is spread over them.
    fn enrol(&mut self, rank: usize, threads: usize, outbox: &mut Outbox) {
        self.ranks[rank].threads = threads;
        self.threads += threads;
        self.absent -= 1;
        if self.absent == 0 {
            let ranks = 0..self.ranks.len();
            while ranks
                .clone()
                .filter(|&rank| self.deal(rank, outbox))
                .count()
                > 0
            {}
            ranks.for_each(|rank| self.employ(rank, outbox));
        }
    }

    fn keep(&self, board: usize, record: Option<Record>) {
        let journal = self
            .under_way
            .get(&board)
            .and_then(|it| it.journal.as_ref());
        if let (Some(journal), Some(record)) = (journal, record) {
            *journal.record() = record;
        }
    }

    /// Finds other work for the threads of a finished board.
    fn release(&mut self, rank: usize, board: usize, outbox: &mut Outbox) {
        self.ranks[rank].boards.remove(&board);
        let helpers = self.under_way.remove(&board).map(|it| it.helpers);
        self.employ(rank, outbox);
        for helper in helpers.into_iter().flatten() {
            self.ranks[helper].lent -= 1;
            self.employ(helper, outbox);
        }
    }

    fn employ(&mut self, rank: usize, outbox: &mut Outbox) {
        while self.deal(rank, outbox) || self.lend(rank, outbox) {}
    }

    /// Gives `rank` the next board, if there is one and the rank has room for it.
    fn deal(&mut self, rank: usize, outbox: &mut Outbox) -> bool {
        let (place, left) = (self.dealt, self.boards.len() - self.dealt);
        let per_thread = 1 + (left / (PART_WAITING * self.threads)).min(MOST_WAITING);
        let Rank {
            threads, boards, ..
        } = &mut self.ranks[rank];
        if left == 0 || boards.len() >= per_thread * *threads {
            return false;
        }
        boards.insert(place);
        self.dealt += 1;
        let board = self.boards[place].clone();
        let journal = self.solver.journal(&board, self.options);
        let assignment = Assignment {
            place,
            board,
            waiting: (left - 1) * *threads / self.threads,
            record: journal.as_ref().map(|journal| journal.record().clone()),
        };
        outbox.push((rank, Message::Solve(assignment)));
        let helpers = Vec::new();
        self.under_way.insert(place, UnderWay { journal, helpers });
        true
    }

    /// Lends an idle thread of `rank`, if it has one, to the running board with the fewest helpers.
    fn lend(&mut self, rank: usize, outbox: &mut Outbox) -> bool {
        let lender = &self.ranks[rank];
        if lender.boards.len() + lender.lent >= lender.threads {
            return false;
        }
        let running = self.ranks.iter().enumerate().flat_map(|(owner, rank)| {
            let boards = rank.boards.iter().take(rank.threads);
            boards.map(move |&board| (board, owner))
        });
        let need = |&(board, _): &(usize, usize)| (self.under_way[&board].helpers.len(), board);
        let Some((board, owner)) = running.min_by_key(need) else {
            return false;
        };
        self.ranks[rank].lent += 1;
        self.under_way
            .entry(board)
            .and_modify(|it| it.helpers.push(rank));
        outbox.push((owner, Message::Lend { board, rank }));
        true
    }

    fn deliver(&mut self, board: usize, result: Result<Box<Report>, Failure>) {
        self.early.insert(board, result);
        while let Some(result) = self.early.remove(&self.delivered) {
            (self.on_event)(Event::Done(self.delivered, result));
            self.delivered += 1;
        }
    }
}
