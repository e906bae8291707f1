//! Threads, checkpoints and clusters, on a search that adds moves at both ends.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};

use deepen_runs::cluster::{self, Event, Link};
use deepen_runs::{Checkpoint, Input};
use deepen_search::{Cancel, Limits};

use super::{puzzle, replayed, solver};
use crate::{ClusterJob, Metric, Options, Position, Solver, Status, Want};

/// Fourteen moves, and no fewer will do.
const SCRAMBLE: &str = "R2 U2 L' B2 D' U F' B' L2 D F2 U' R' L2";

fn cube() -> (Solver, Position) {
    let cube = puzzle("3x3x3");
    let solver = solver(&cube, Metric::HalfTurn);
    solver.tables().prefer_smallest_database();
    (solver, cube.scramble(SCRAMBLE).unwrap())
}

#[test]
fn a_proof_is_finished_in_runs_too_short_for_its_passes() {
    let ((solver, position), folder) = (cube(), tempfile::tempdir().unwrap());
    let run = |_| {
        let input = Input::new([SCRAMBLE], "solved", solver.fingerprint());
        let checkpoint = Checkpoint::open(folder.path().join("cube"), input, |_| {}).unwrap();
        let options = Options {
            // With a depth limit, a run that is stopped keeps no quick solution of more moves.
            max_depth: Some(14),
            limits: Limits::new().max_nodes(300_000),
            checkpoint: Some(&checkpoint),
            ..Options::default()
        };
        replayed(&solver, &position, &options)
    };
    let solved = (0..20)
        .map(run)
        .find(|report| report.status == Status::Solved)
        .unwrap();
    assert!(solved.is_optimal() && solved.lower_bound == 14);
    assert_eq!(run(0).solution, solved.solution);
}

struct Pipe {
    rank: usize,
    sender: Sender<Vec<u8>>,
    receiver: Receiver<Vec<u8>>,
    is_closed: bool,
}

impl Link for Pipe {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        2
    }

    fn send(&mut self, messages: Vec<(usize, Vec<u8>)>) {
        messages
            .into_iter()
            .for_each(|it| drop(self.sender.send(it.1)));
    }

    fn receive(&mut self) -> Option<(usize, Vec<u8>)> {
        let received = self.receiver.try_recv();
        self.is_closed = received == Err(TryRecvError::Disconnected);
        Some((1 - self.rank, received.ok()?))
    }

    fn is_closed(&self) -> bool {
        self.is_closed
    }
}

#[test]
fn two_ranks_share_a_proof() {
    let ((solver, position), cancel, mut lengths) = (cube(), &Cancel::new(), Vec::new());
    let job = &ClusterJob {
        solver: &solver,
        want: Want::Optimal,
        limits: Limits::new(),
        max_depth: None,
        checkpoint: None,
    };
    let ((to_first, at_first), (to_second, at_second)) = (mpsc::channel(), mpsc::channel());
    let pipe = |rank, sender, receiver| Pipe {
        rank,
        sender,
        receiver,
        is_closed: false,
    };
    let (mut first, mut second) = (pipe(0, to_second, at_first), pipe(1, to_first, at_second));
    std::thread::scope(|scope| {
        scope.spawn(move || cluster::serve(job, &mut second, NonZeroUsize::MIN, cancel).unwrap());
        let mut hear = |event| match event {
            Event::<crate::Report>::Done(_, report) => lengths.push(report.unwrap().length()),
            Event::Trouble(_, reason) => panic!("{reason}"),
            Event::Progress(..) => {}
        };
        let positions = [position, solver.puzzle().scramble("R U").unwrap()];
        cluster::coordinate(
            job,
            &mut first,
            NonZeroUsize::MIN,
            cancel,
            &positions,
            &mut hear,
        )
        .unwrap();
        drop(first);
    });
    assert_eq!(lengths, [Some(14), Some(2)]);
}

#[test]
fn gaps_are_counted_where_the_number_of_states_overflows() {
    let pancakes = super::puzzle("pancake:171");
    let position = pancakes.scramble("20F 40F 60F 80F 100F 120F").unwrap();
    let options = Options {
        max_depth: Some(0),
        ..Options::default()
    };
    let report = super::solver(&pancakes, Metric::HalfTurn).solve_with(&position, &options);
    assert_eq!(report.unwrap().lower_bound, 6);
}
