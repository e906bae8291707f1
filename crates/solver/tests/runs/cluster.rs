//! Ranks as threads of one process, against a solver that is alone.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use deepen_solver::cluster::*;

use super::*;

type Envelope = (usize, Vec<u8>);

struct Pipes<'a> {
    rank: usize,
    outboxes: &'a [Sender<Envelope>],
    inbox: Receiver<Envelope>,
    closed: &'a AtomicBool,
    /// The messages that brought finished units.
    help: &'a AtomicUsize,
}

impl Link for Pipes<'_> {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        self.outboxes.len()
    }

    fn send(&mut self, messages: Vec<Envelope>) {
        for (to, bytes) in messages {
            if let Some(units) =
                serde_json::from_slice::<Value>(&bytes).unwrap()["Results"][1].as_array()
            {
                self.help.fetch_add(units.len(), Ordering::Relaxed);
            }
            let _ = self.outboxes[to].send((self.rank, bytes));
        }
    }

    fn receive(&mut self) -> Option<Envelope> {
        self.inbox.try_recv().ok()
    }

    fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }
}

#[derive(Default)]
struct Run {
    reports: Vec<Report>,
    troubles: usize,
    /// The units that ranks searched for each other.
    help: usize,
}

/// Solves `boards` on ranks with these solvers and numbers of threads. If `options` have a cancel
/// handle, the first result uses it.
fn run(ranks: Vec<(Solver, usize)>, boards: &[Board], options: &Options) -> Run {
    let (outboxes, inboxes): (Vec<_>, Vec<_>) = ranks.iter().map(|_| mpsc::channel()).unzip();
    let (closed, help, mut run) = (&false.into(), &AtomicUsize::new(0), Run::default());
    let mut on_event = |event| match event {
        Event::Done(_, result) => {
            options.limits.cancel.iter().for_each(Cancel::cancel);
            run.reports.push(*result.unwrap());
        }
        Event::Trouble(..) => run.troubles += 1,
        Event::Progress(..) => {}
    };
    thread::scope(|scope| {
        let mut on_event = Some(&mut on_event);
        for (rank, ((solver, threads), inbox)) in ranks.into_iter().zip(inboxes).enumerate() {
            let (outboxes, on_event) = (&outboxes[..], on_event.take());
            let mut link = Pipes {
                rank,
                outboxes,
                inbox,
                closed,
                help,
            };
            scope.spawn(move || {
                let threads = threads.try_into().unwrap();
                let is_first = on_event.is_some();
                let ended = match on_event {
                    Some(on_event) => {
                        solver.coordinate(&mut link, threads, boards, options, on_event)
                    }
                    None => solver.serve(&mut link, threads, options),
                };
                closed.fetch_or(is_first, Ordering::Relaxed);
                ended.unwrap();
            });
        }
    });
    run.help = help.load(Ordering::Relaxed);
    run
}

fn ranks(threads: &[usize]) -> Vec<(Solver, usize)> {
    threads.iter().map(|&threads| (solver(), threads)).collect()
}

/// Repeats a run until a second rank has taken part. On a busy machine the first can finish alone.
fn until_helper_joins(run: impl FnMut() -> Run) -> Run {
    let mut runs = std::iter::repeat_with(run).take(50);
    runs.find(|run| run.help + run.troubles > 0).unwrap()
}

#[test]
fn one_board_has_the_same_solutions_and_completed_nodes() {
    let board = &korf().map(|(board, _)| board)[2..];
    for (want, engine, threads) in [
        (Want::All, Engine::Auto, &[1, 2][..]),
        (Want::Count, Engine::Auto, &[2, 1, 1]),
        (Want::Count, Engine::Ida, &[1, 1]),
    ] {
        let options = Options {
            want,
            engine,
            ..manhattan()
        };
        let alone = solver().solve(&board[0], &options).unwrap();
        let Run { reports, help, .. } = until_helper_joins(|| run(ranks(threads), board, &options));
        assert!(help > 0);
        assert_eq!(reports[0].length(), Some(52));
        assert_eq!(
            (reports[0].count, &reports[0].all),
            (alone.count, &alone.all)
        );
        assert_eq!(reports[0].stats.completed, alone.stats.completed);
    }
}

#[test]
fn passes_of_the_multi_tile_search_are_shared() {
    let options = Options {
        metric: Metric::MultiTile,
        heuristic: Heuristic::Auto,
        want: Want::All,
        ..manhattan()
    };
    let goal = options.goal.board(Size::new(4, 4).unwrap()).unwrap();
    let board = Vec::from_iter(deepen_board::RandomBoards::scrambled(&goal, 50, 2).take(1));
    let alone = solver().solve(&board[0], &options).unwrap();
    let Run { reports, help, .. } = until_helper_joins(|| run(ranks(&[1, 1]), &board, &options));
    assert!(help > 0);
    assert_eq!(
        (reports[0].length(), &reports[0].all),
        (alone.length(), &alone.all)
    );
}

#[test]
fn a_rank_with_other_options_is_refused() {
    let ready = json!({ "Notice": { "Ready": { "threads": 1, "settings": "version 0.0.1" } } });
    let mut link = Script::new(0, &ready.to_string());
    let (boards, options) = ([korf()[0].0.clone()], manhattan());
    let refused = solver().coordinate(&mut link, NonZeroUsize::MIN, &boards, &options, &mut drop);
    assert!(matches!(refused, Err(RankError::Mismatch { rank: 1, .. })));
}

#[test]
fn a_batch_comes_back_in_order_with_any_engine() {
    let goal = Goal::BlankLast.board(Size::new(3, 3).unwrap());
    let mut boards: Vec<_> = deepen_board::RandomBoards::uniform(&goal.unwrap(), 1)
        .take(300)
        .collect();
    boards.insert(7, "1 2 3/4 5 6/8 7 0".parse().unwrap());
    let alone = solver();
    let length = |board| alone.solve(board, &Options::default()).unwrap().length();
    let lengths: Vec<_> = boards.iter().map(length).collect();
    for engine in [Engine::Auto, Engine::Ida] {
        let options = Options {
            engine,
            ..Options::default()
        };
        let reports = run(ranks(&[1, 2, 1]), &boards, &options).reports;
        assert_eq!(Vec::from_iter(reports.iter().map(Report::length)), lengths);
    }
}

#[test]
fn a_helper_without_tables_is_reported_and_changes_no_answer() {
    let board = &korf().map(|(board, _)| board)[2..];
    let starved = || {
        Solver::new(Config {
            cache: CacheDir::None,
            memory: Some(1),
            ..Config::default()
        })
    };
    let options = Options {
        heuristic: "pdb:1,2,3".parse().unwrap(),
        want: Want::Count,
        ..manhattan()
    };
    let alone = solver().solve(&board[0], &options).unwrap();
    let run = until_helper_joins(|| run(vec![(solver(), 1), (starved(), 1)], board, &options));
    assert_eq!((run.troubles, run.help), (1, 0));
    assert_eq!(run.reports[0].stats.completed, alone.stats.completed);
}

#[test]
fn a_checkpoint_goes_back_and_forth_between_ranks_and_one_process() {
    let (board, place) = (&korf().map(|(board, _)| board)[2..], Place::new());
    let options = Options {
        want: Want::Count,
        ..manhattan()
    };
    let whole = solver().solve(&board[0], &options).unwrap();
    let options = limited(&options, whole.stats.counts.generated / 6);
    let on_ranks = || {
        let first = solver().with_checkpoint(place.open(&board[0], &options));
        run(vec![(first, 1), (solver(), 1)], board, &options)
            .reports
            .remove(0)
    };
    let mut turns = (0..20).map(|turn| match turn % 2 {
        0 => on_ranks(),
        _ => place.run(&board[0], &options),
    });
    assert_eq!(turns.next().unwrap().status, Status::Stopped(Stop::Nodes));
    let last = turns
        .find(|report| report.status == Status::Solved)
        .unwrap();
    assert_eq!((last.length(), last.count), (Some(52), whole.count));
}

#[test]
fn a_timeout_or_a_cancel_stops_every_rank_without_a_claim() {
    // A board 80 moves from the goal is beyond the Manhattan distance.
    let board: Board = "15 10 8 12/11 14 9 13/2 6 5 1/3 7 4 0".parse().unwrap();
    let stop = |limits, boards: &[Board]| {
        let options = Options {
            limits,
            ..manhattan()
        };
        run(ranks(&[1, 1, 1]), boards, &options).reports
    };
    let timed = stop(
        Limits::new().timeout(Duration::from_millis(300)),
        std::slice::from_ref(&board),
    );
    assert_eq!(timed[0].status, Status::Stopped(Stop::Timeout));
    // The cancel comes with the first result, when every rank is at work on the others.
    let mut boards = vec![board.clone(); 100];
    boards[0] = Goal::BlankFirst.board(board.size()).unwrap();
    let reports = stop(Limits::new().cancel(Cancel::new()), &boards);
    assert!((3..100).contains(&reports.len()));
    for report in &reports[1..] {
        assert_eq!(report.status, Status::Stopped(Stop::Cancelled));
        assert!(!report.is_optimal());
    }
}

/// Sends one of two ranks some messages, and closes the link once it has had a few looks at it.
struct Script {
    rank: usize,
    messages: Vec<Vec<u8>>,
    looks: usize,
}

impl Script {
    /// `messages` has one on each line.
    fn new(rank: usize, messages: &str) -> Self {
        Self {
            rank,
            messages: messages.lines().rev().map(Vec::from).collect(),
            looks: 0,
        }
    }
}

impl Link for Script {
    fn rank(&self) -> usize {
        self.rank
    }

    fn ranks(&self) -> usize {
        2
    }

    fn send(&mut self, _: Vec<Envelope>) {}

    fn receive(&mut self) -> Option<Envelope> {
        self.looks += 1;
        Some((1 - self.rank, self.messages.pop()?))
    }

    fn is_closed(&self) -> bool {
        self.looks > 5
    }
}

#[test]
fn a_strange_message_is_refused_or_harmless() {
    let id = json!({ "index": 0, "serial": 1 });
    let setup = json!({ "backward": false, "views": [[[0, 1]]], "automaton": null });
    let spec = json!({ "setup": setup, "probe": [1], "bound": 8, "seek": "all" });
    let offer = json!({ "Offer": [id, "3 1/2 0", spec] }).to_string();
    let loan = json!({ "Loan": [id, [[0, "0 1"]]] }).to_string();
    let assignment = json!({ "index": 0, "instance": "3 1/2 0", "waiting": 1, "record": null });
    let solve = json!({ "Solve": assignment }).to_string();
    let serve = |first: &str, second: &str| {
        let mut link = Script::new(1, &format!("{first}\n{second}"));
        solver().serve(&mut link, NonZeroUsize::MIN, &Options::default())
    };
    for (first, second) in [(&offer, &loan), (&solve, &loan)] {
        assert!(serve(first, second).is_ok());
        assert!(matches!(
            serve(&first[..30], second),
            Err(RankError::Garbled(_))
        ));
        let firsts = mutations(first).into_iter().map(|it| serve(&it, second));
        for served in firsts.chain(mutations(second).iter().map(|it| serve(first, it))) {
            assert!(matches!(served, Ok(()) | Err(RankError::Garbled(_))));
        }
    }
}
