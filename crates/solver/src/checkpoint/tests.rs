//! Runs that are stopped and resumed, against those that are not.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::front::Aids;
use crate::{
    CacheDir, Config, Context, Engine, Goal, Heuristic, Limits, Report, Solver, Status, Want,
};

/// Boards 2, 4 and 6 of Korf (1985), with his lengths.
const KORF: [(&str, u32); 3] = [
    ("13 5 4 10/9 12 8 14/2 3 7 1/0 15 11 6", 55),
    ("5 12 10 7/15 11 14 0/8 2 1 13/3 4 9 6", 56),
    ("14 7 1 9/12 3 6 15/8 11 2 5/10 0 4 13", 52),
];

pub(crate) fn korf() -> [(Board, u32); 3] {
    KORF.map(|(board, length)| (board.parse().unwrap(), length))
}

/// For Korf's boards, with passes long enough to be cut into units and no table to build.
pub(crate) fn manhattan() -> Options {
    Options {
        goal: Goal::BlankFirst,
        heuristic: Heuristic::Manhattan,
        best_effort: false,
        ..Options::default()
    }
}

pub(crate) fn solver() -> Solver {
    Solver::new(Config {
        cache: CacheDir::None,
        ..Config::default()
    })
}

pub(crate) fn limited(options: &Options, nodes: u64) -> Options {
    Options {
        limits: Limits::new().max_nodes(nodes),
        ..options.clone()
    }
}

/// The place of one checkpoint.
pub(crate) struct Place(TempDir);

impl Place {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("run")
    }

    pub(crate) fn open(&self, board: &Board, options: &Options) -> Checkpoint {
        self.try_open(board, options).unwrap()
    }

    fn try_open(&self, board: &Board, options: &Options) -> Result<Checkpoint, CheckpointError> {
        Checkpoint::open(self.path(), [board], options, |error| panic!("{error}"))
    }

    /// One run, which knows only what is in the file.
    pub(crate) fn run(&self, board: &Board, options: &Options) -> Report {
        let solver = solver().with_checkpoint(self.open(board, options));
        solver.solve(board, options).unwrap()
    }

    /// Runs until the board is solved, and counts the runs.
    fn finish(&self, board: &Board, options: &Options) -> (Report, usize) {
        let mut runs = (1..100).map(|run| (self.run(board, options), run));
        runs.find(|(report, _)| report.status == Status::Solved)
            .expect("the runs make no progress")
    }

    fn refusal(&self, bytes: &[u8], board: &Board, options: &Options) -> Refusal {
        fs::write(self.path(), bytes).unwrap();
        let Err(CheckpointError::Refused(refusal)) = self.try_open(board, options) else {
            panic!("it took {}", String::from_utf8_lossy(bytes));
        };
        assert_eq!(fs::read(self.path()).unwrap(), bytes);
        refusal
    }
}

#[test]
fn runs_shorter_than_a_pass_add_up_to_a_whole_one() {
    let (board, length) = &korf()[2];
    let options = Options {
        want: Want::All,
        ..manhattan()
    };
    let whole = solver().solve(board, &options).unwrap();
    let nodes = whole.stats.counts.generated;
    let (resumed, runs) = Place::new().finish(board, &limited(&options, nodes / 8));
    assert!((6..20).contains(&runs), "{runs} runs");
    assert_eq!(
        (resumed.length(), &resumed.all),
        (Some(*length), &whole.all)
    );
    let ratio = resumed.stats.counts.generated as f64 / nodes as f64;
    assert!((0.8..1.2).contains(&ratio), "{ratio} times the nodes");
}

#[test]
fn a_finished_board_is_not_searched_again_unless_more_is_asked() {
    let (place, board) = (Place::new(), "8 6 7/2 5 4/3 0 1".parse().unwrap());
    for (want, count) in [
        (Want::First, None),
        (Want::Count, Some(40)),
        (Want::All, Some(40)),
    ] {
        let options = Options {
            want,
            ..Options::default()
        };
        assert_ne!(
            place.run(&board, &limited(&options, 0)).status,
            Status::Solved
        );
        let (first, again) = (
            place.run(&board, &options),
            place.run(&board, &limited(&options, 0)),
        );
        assert_eq!(
            (again.status, again.length(), again.count),
            (Status::Solved, Some(31), count)
        );
        assert_eq!(
            (again.stats.counts, again.all),
            (first.stats.counts, first.all)
        );
    }
    let shallow = Options {
        max_depth: Some(29),
        ..Options::default()
    };
    assert_eq!(place.run(&board, &shallow).solution, None);
}

#[test]
fn an_unproved_solution_serves_only_the_search_that_found_it() {
    let (place, board) = (Place::new(), "8 6 7/2 5 4/3 0 1".parse().unwrap());
    let dfs = Options {
        engine: Engine::Dfs,
        ..Options::default()
    };
    let long = place.run(&board, &dfs).solution;
    assert!(
        long.as_ref()
            .is_some_and(|it| it.length > 31 && !it.optimal)
    );
    assert_eq!(place.run(&board, &limited(&dfs, 0)).solution, long);
    assert_eq!(place.run(&board, &Options::default()).length(), Some(31));
}

#[test]
fn other_engines_and_slides_keep_their_bounds() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    for (engine, metric) in [
        (Engine::Ida, Metric::SingleTile),
        (Engine::Ida, Metric::MultiTile),
        (Engine::Auto, Metric::MultiTile),
    ] {
        let options = Options {
            engine,
            metric,
            ..Options::default()
        };
        let (place, first) = (Place::new(), solver().solve(&board, &limited(&options, 0)));
        let stopped = place.run(&board, &limited(&options, 2000));
        assert!(stopped.lower_bound > first.unwrap().lower_bound);
        let again = place.run(&board, &limited(&options, 0));
        assert_eq!(again.lower_bound, stopped.lower_bound);
        let alone = solver().solve(&board, &options).unwrap();
        assert_eq!(place.run(&board, &options).length(), alone.length());
    }
}

/// Records the last pass of `board` as open, on a route from the goal with two small tables.
fn open_last_pass(place: &Place, (board, length): &(Board, u32), barren: Vec<(Mark, Mark)>) {
    let goal = Goal::BlankFirst.board(board.size()).unwrap();
    let checkpoint = place.open(board, &manhattan());
    let journal = checkpoint.journal(board, &goal, Metric::SingleTile);
    let mut record = journal.record();
    record.raise(*length);
    record.pass = Some(Box::new(OpenPass {
        terms: Terms {
            bound: *length,
            keeps: "all".into(),
            heuristic: "manhattan".into(),
        },
        route: Recipe {
            backward: true,
            views: vec![vec![vec![0, 1, 4, 5], vec![2, 3, 6, 7]]],
            automaton: Some(6),
        },
        forecast: 10_000_000,
        sweeps: vec![Sweep {
            barren: barren.into(),
            ..Sweep::default()
        }],
    }));
    drop(record);
    let first = solver().solve(board, &manhattan()).unwrap();
    journal.solved(first.moves().unwrap(), *length);
}

#[test]
fn finished_subtrees_count_only_under_the_same_pruning() {
    let instance @ (board, _) = &korf()[0];
    let count = |barren, heuristic| {
        let place = Place::new();
        open_last_pass(&place, instance, barren);
        let options = Options {
            want: Want::Count,
            heuristic,
            ..manhattan()
        };
        place.run(board, &options).count.unwrap()
    };
    // A false claim that there is no solution anywhere shows whether it was believed.
    let everything = || vec![(Mark::START, Mark::End)];
    let other: Heuristic = "pdb:1,2,3,6/4,5,8,12".parse().unwrap();
    let solutions = count(Vec::new(), Heuristic::Manhattan);
    assert!(solutions > 0);
    assert_eq!(count(everything(), Heuristic::Manhattan), 0);
    assert_eq!(count(everything(), other), solutions);
}

#[test]
fn damage_and_other_input_are_refused_and_left_alone() {
    let ([(board, _), (other, _), _], options, place) = (korf(), manhattan(), Place::new());
    place.run(&board, &limited(&options, 1000));
    let good = fs::read(place.path()).unwrap();
    for at in 0..good.len() - 1 {
        let mut flipped = good.clone();
        flipped[at] ^= 1;
        for bytes in [&flipped, &good[..at]] {
            let refusal = place.refusal(bytes, &board, &options);
            assert!(matches!(refusal, Refusal::Damaged(_) | Refusal::Foreign));
        }
    }
    let (goal, metric) = (Goal::Snail, Metric::MultiTile);
    for (board, options) in [
        (&other, manhattan()),
        (
            &board,
            Options {
                goal,
                ..manhattan()
            },
        ),
        (
            &board,
            Options {
                metric,
                ..manhattan()
            },
        ),
    ] {
        let refusal = place.refusal(&good, board, &options);
        assert!(matches!(refusal, Refusal::OtherInput(_)));
    }
    let future = "deepen checkpoint 2\nanything\n";
    let future = format!("{future}crc32 {:08x}\n", crc32fast::hash(future.as_bytes()));
    let refusal = place.refusal(future.as_bytes(), &board, &options);
    assert_eq!(refusal, Refusal::Version(2));
}

#[test]
fn two_runs_do_not_share_a_file() {
    let (place, board) = (Place::new(), &korf()[0].0);
    let _first = place.open(board, &manhattan());
    let second = place.try_open(board, &manhattan());
    assert!(matches!(
        second,
        Err(CheckpointError::Refused(Refusal::InUse))
    ));
}

/// This file was written by the first release. It must never be changed or made again.
#[test]
fn version_1_still_opens() {
    let text = include_str!("version-1.checkpoint").replace("\r\n", "\n");
    let (instances, place) = (korf(), Place::new());
    fs::write(place.path(), text.replace('\n', "\r\n")).unwrap();
    let boards = instances.iter().map(|(board, _)| board);
    let checkpoint = Checkpoint::open(place.path(), boards, &manhattan(), |_| {}).unwrap();
    let solver = solver().with_checkpoint(checkpoint);
    let at_once = |board| solver.solve(board, &limited(&manhattan(), 0)).unwrap();
    assert_eq!(at_once(&instances[2].0).status, Status::Solved);
    assert!(at_once(&instances[1].0).lower_bound >= 54);
    for (board, length) in &instances {
        let report = solver.solve(board, &manhattan()).unwrap();
        assert_eq!(
            (report.length(), report.is_optimal()),
            (Some(*length), true)
        );
    }
}

/// `json` with each of its numbers and strings in turn replaced by some others.
pub(crate) fn mutations(json: &str) -> Vec<String> {
    fn leaves(value: &Value, path: String) -> Vec<String> {
        let below = |(key, value): (String, &Value)| leaves(value, format!("{path}/{key}"));
        match value {
            Value::Array(items) => (0..)
                .map(|at| at.to_string())
                .zip(items)
                .flat_map(below)
                .collect(),
            Value::Object(fields) => fields
                .keys()
                .cloned()
                .zip(fields.values())
                .flat_map(below)
                .collect(),
            _ => vec![path],
        }
    }
    let original: Value = json.parse().unwrap();
    let others = json!([
        0,
        3,
        200,
        u32::MAX,
        u64::MAX,
        -1,
        "",
        "UUUU",
        "end",
        true,
        null,
        []
    ]);
    let mutate = |(path, other): (&String, &Value)| {
        let mut mutant = original.clone();
        *mutant.pointer_mut(path).unwrap() = other.clone();
        mutant.to_string()
    };
    let (paths, others) = (leaves(&original, String::new()), others.as_array().unwrap());
    let pairs = paths
        .iter()
        .flat_map(|path| others.iter().map(move |other| (path, other)));
    pairs.map(mutate).collect()
}

/// A record under a true checksum is trusted, but must not bring the solver down.
#[test]
fn no_record_causes_a_panic_or_moves_that_miss_the_goal() {
    let board: Board = "8 6 7/2 5 4/3 0 1".parse().unwrap();
    let (place, options) = (
        Place::new(),
        Options {
            goal: Goal::BlankLast,
            ..limited(&manhattan(), 20_000)
        },
    );
    let goal = place.run(&board, &limited(&options, u64::MAX)).goal;
    let saved = fs::read_to_string(place.path()).unwrap();
    let [title, input, finished, _] = saved.lines().collect::<Vec<_>>()[..] else {
        panic!("{saved}")
    };
    let mut open: Value = finished.parse().unwrap();
    open["known"] = json!({
        "lower_bound": 29, "nodes": { "generated": 9, "expanded": 5 }, "seconds": 0.1,
        "pass": {
            "terms": { "bound": 29, "keeps": "first in ULRD order", "heuristic": "manhattan" },
            "route": { "backward": true, "views": [[[0, 1], [2, 3]]], "automaton": 4 },
            "forecast": 5000,
            "sweeps": [{ "margins": [1], "barren": [["", "L"]], "nodes": { "generated": 9, "expanded": 5 } }],
        },
    });
    let solver = solver();
    for line in [finished, &open.to_string()]
        .into_iter()
        .flat_map(mutations)
    {
        let body = format!("{title}\n{input}\n{line}\n");
        let text = format!("{body}crc32 {:08x}\n", crc32fast::hash(body.as_bytes()));
        let Ok(journals) = format::read(text.as_bytes(), &Input::new([&board], &options)) else {
            continue;
        };
        let aids = Aids {
            journal: journals.values().next(),
            desk: None,
        };
        if let Ok(report) = solver.solve_aided(&board, &options, Context::default(), aids) {
            assert!(
                report
                    .moves()
                    .is_none_or(|moves| board.is_solved_by(moves, &goal))
            );
        }
    }
}

#[test]
fn of_two_runs_that_begin_a_file_at_once_one_gets_it() {
    let place = Place::new();
    let [mut first, mut second] = [(); 2].map(|()| Held::open(&place.path()).unwrap().0);
    first.replace(b"first").unwrap();
    assert_eq!(
        second.replace(b"second").unwrap_err().kind(),
        io::ErrorKind::AlreadyExists
    );
    assert_eq!(fs::read(place.path()).unwrap(), b"first");
}
