//! One batch of boards on many processes, over any [`Link`] between them.
//!
//! Every process, or *rank*, searches on a pool of threads of its own, and keeps its calling thread
//! for the messages. Rank 0 also hands out the boards, a few at a time. The thread that gets a board
//! solves it as it would alone. Once there are none left, each idle thread is lent to a board that
//! is still under way, and that board's rank deals it move prefixes.
//!
//! All ranks must have the same [`Options`]. `deepen-mpi` is this module on MPI.

mod bench;
mod desk;
mod message;
mod rank;
mod roster;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;

use deepen_board::Board;

pub(crate) use self::desk::Desk;
pub(crate) use self::message::Brief;
use self::roster::Roster;
use crate::{Options, Progress, Report, Solver};

/// Carries bytes between ranks, whole, and in order between any two. It is used on one thread only.
pub trait Link {
    /// The number of this process, from 0.
    fn rank(&self) -> usize;

    /// The number of processes.
    fn ranks(&self) -> usize;

    /// Sends each message to its rank, which is never this one. While it waits for one to go, it
    /// must take in those that arrive.
    fn send(&mut self, messages: Vec<(usize, Vec<u8>)>);

    /// A message and its sender, if one has arrived. It does not wait.
    fn receive(&mut self) -> Option<(usize, Vec<u8>)>;

    /// Whether rank 0 has finished with the link.
    fn is_closed(&self) -> bool;
}

/// What rank 0 hears. A board is known by its place in the batch.
#[derive(Debug)]
pub enum Event {
    /// News of a long search.
    Progress(usize, Progress),
    /// A result. They come in the order of the boards.
    Done(usize, Result<Box<Report>, Failure>),
    /// This rank cannot help with other ranks' boards, for this reason. No answer depends on it.
    Trouble(usize, String),
}

/// An [`Error`](crate::Error) on some rank.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// What it said.
    pub message: String,
    /// Whether other options or another board would mend it.
    pub is_bad_request: bool,
}

/// Why a rank cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RankError {
    /// A message made no sense.
    #[error("the ranks do not understand each other; do they all run the same program? ({0})")]
    Garbled(String),
    /// The system refused the threads.
    #[error("cannot start {0} threads")]
    Threads(NonZeroUsize),
}

impl Solver {
    /// The part of rank 0: solves `boards` together with the ranks that [`serve`](Self::serve), and
    /// keeps this solver's checkpoint for them all. Only the first board is traced.
    ///
    /// After a cancel on any rank, the boards under way are reported as stopped, and the rest are
    /// left out.
    ///
    /// # Errors
    /// If the threads cannot be started, or a message cannot be understood.
    pub fn coordinate(
        &self,
        link: &mut dyn Link,
        threads: NonZeroUsize,
        boards: &[Board],
        options: &Options,
        on_event: &mut dyn FnMut(Event),
    ) -> Result<(), RankError> {
        let roster = Roster::new(self, boards, options, link.ranks(), on_event);
        rank::run(self, link, threads, options, Some(roster))
    }

    /// The part of every other rank: works until the link is closed.
    ///
    /// # Errors
    /// If the threads cannot be started, or a message cannot be understood.
    pub fn serve(
        &self,
        link: &mut dyn Link,
        threads: NonZeroUsize,
        options: &Options,
    ) -> Result<(), RankError> {
        rank::run(self, link, threads, options, None)
    }
}
