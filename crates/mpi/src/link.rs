//! Messages over MPI, without its blocking calls: those spin, and would take a core from the search.

use std::collections::VecDeque;
use std::thread;
use std::time::Duration;

use deepen_solver::cluster::Link;
use mpi::Tag;
use mpi::request::{self, Request, Scope};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Destination, Equivalence, Source};

const MESSAGE: Tag = 0;
/// From rank 0, which has finished.
const CLOSED: Tag = 1;

/// Waits for a request double between these two.
const NAPS: (Duration, Duration) = (Duration::from_micros(20), Duration::from_millis(2));

pub(crate) struct MpiLink {
    world: SimpleCommunicator,
    /// Those that arrived while this rank was waiting.
    arrived: VecDeque<(usize, Vec<u8>)>,
    is_closed: bool,
}

impl MpiLink {
    pub(crate) fn new(world: SimpleCommunicator) -> Self {
        Self {
            world,
            arrived: VecDeque::new(),
            is_closed: false,
        }
    }

    /// Returns when every rank has called it. Until then it takes in what the others still send,
    /// so that none is left waiting.
    pub(crate) fn close(mut self) {
        if self.rank() == 0 {
            let farewells = (1..self.ranks()).map(|rank| (rank, vec![0]));
            self.send_tagged(farewells.collect(), CLOSED);
        }
        let barrier = self.world.immediate_barrier();
        self.wait(barrier);
    }

    fn send_tagged(&mut self, messages: Vec<(usize, Vec<u8>)>, tag: Tag) {
        request::scope(|scope| {
            let requests: Vec<_> = (messages.iter())
                .map(|(rank, bytes)| {
                    let to = self.world.process_at_rank(*rank as i32);
                    to.immediate_send_with_tag(scope, &bytes[..], tag)
                })
                .collect();
            requests.into_iter().for_each(|request| self.wait(request));
        });
    }

    fn wait<'a, D: ?Sized, S: Scope<'a>>(&mut self, mut request: Request<'a, D, S>) {
        let mut nap = NAPS.0;
        while let Err(pending) = request.test() {
            request = pending;
            if !self.take_in() {
                thread::sleep(nap);
                nap = (nap * 2).min(NAPS.1);
            }
        }
    }

    /// Takes in one message; false if none has arrived.
    fn take_in(&mut self) -> bool {
        // Open MPI looks at the network only after a probe has failed, and tells at the next.
        let probe = || self.world.any_process().immediate_matched_probe();
        let Some((message, status)) = probe().or_else(probe) else {
            return false;
        };
        let mut bytes = vec![0_u8; status.count(u8::equivalent_datatype()) as usize];
        request::scope(|scope| {
            let mut request = message.immediate_matched_receive_into(scope, &mut bytes[..]);
            while let Err(pending) = request.test() {
                request = pending;
                thread::sleep(NAPS.0);
            }
        });
        match status.tag() {
            CLOSED => self.is_closed = true,
            _ => self
                .arrived
                .push_back((status.source_rank() as usize, bytes)),
        }
        true
    }
}

impl Link for MpiLink {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn send(&mut self, messages: Vec<(usize, Vec<u8>)>) {
        self.send_tagged(messages, MESSAGE);
    }

    fn receive(&mut self) -> Option<(usize, Vec<u8>)> {
        if self.arrived.is_empty() {
            self.take_in();
        }
        self.arrived.pop_front()
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }
}
