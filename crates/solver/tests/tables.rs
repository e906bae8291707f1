//! Tables that build themselves: when they do, and that the answers never depend on them.

use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};

use deepen_board::RandomBoards;
use deepen_solver::{Board, Cache, CacheDir, Config, Goal, Heuristic, Note, Options, Solver};

/// Room for patterns of six tiles on 16 cells, but not of seven.
const MEMORY: u64 = 24 << 20;

fn solver(folder: &Path, memory: u64) -> (Solver, Arc<Mutex<Vec<String>>>) {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let heard = notes.clone();
    let config = Config {
        cache: CacheDir::At(folder.into()),
        memory: Some(memory),
        on_note: Some(Arc::new(move |note: &Note| {
            heard.lock().unwrap().push(note.to_string())
        })),
        ..Config::default()
    };
    (Solver::new(config), notes)
}

fn boards(size: &str, goal: &Goal, scramble: usize) -> Vec<Board> {
    let goal = goal.board(size.parse().unwrap()).unwrap();
    RandomBoards::scrambled(&goal, scramble, 9)
        .take(12)
        .collect()
}

fn lengths(solver: &Solver, boards: &[Board], options: &Options) -> Vec<u32> {
    boards
        .iter()
        .map(|board| solver.solve(board, options).unwrap().length().unwrap())
        .collect()
}

fn cached_bytes(folder: &Path) -> u64 {
    Cache::at(folder)
        .list()
        .unwrap()
        .iter()
        .map(|table| table.bytes)
        .sum()
}

#[test]
fn every_size_and_goal_gets_tables_and_the_lengths_of_a_search_without() {
    for (size, goal, scramble) in [
        ("4x4", Goal::Snail, 56),
        ("3x5", Goal::BlankLast, 64),
        ("7x2", Goal::BlankFirst, 80),
        ("5x4", Goal::Snail, 54),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (solver, _) = solver(folder.path(), MEMORY);
        let boards = boards(size, &goal, scramble);
        let auto = Options {
            goal,
            ..Options::default()
        };
        let found = lengths(&solver, &boards, &auto);
        assert!(
            (1..=MEMORY).contains(&cached_bytes(folder.path())),
            "{size}"
        );
        let plain = Options {
            heuristic: Heuristic::Manhattan,
            ..auto
        };
        assert_eq!(found, lengths(&solver, &boards, &plain), "{size}");
    }
}

#[test]
fn an_easy_board_leaves_the_disk_alone() {
    let folder = tempfile::tempdir().unwrap();
    let unmade = folder.path().join("cache");
    let board = "1 2 3 4/5 6 7 8/9 10 0 11/13 14 15 12".parse().unwrap();
    assert_eq!(
        lengths(&solver(&unmade, MEMORY).0, &[board], &Options::default()),
        [2]
    );
    assert!(!unmade.exists());
}

#[test]
fn damaged_tables_and_a_lack_of_memory_change_no_length() {
    let folder = tempfile::tempdir().unwrap();
    let (boards, options) = (boards("4x4", &Goal::BlankLast, 60), Options::default());
    let expected = lengths(&solver(folder.path(), 0).0, &boards, &options);
    assert_eq!(cached_bytes(folder.path()), 0);

    assert_eq!(
        lengths(&solver(folder.path(), MEMORY).0, &boards, &options),
        expected
    );
    for table in Cache::at(folder.path()).list().unwrap() {
        let mut bytes = fs::read(&table.path).unwrap();
        bytes[64..].iter_mut().for_each(|byte| *byte ^= 0x10);
        fs::remove_file(&table.path).unwrap();
        fs::write(&table.path, bytes).unwrap();
    }
    let (solver, notes) = solver(folder.path(), MEMORY);
    assert_eq!(lengths(&solver, &boards, &options), expected);
    assert!(
        notes
            .lock()
            .unwrap()
            .iter()
            .any(|note| note.contains("checksum"))
    );
}

#[test]
fn a_named_heuristic_takes_the_same_nodes_whatever_is_cached() {
    let folder = tempfile::tempdir().unwrap();
    let boards = boards("4x4", &Goal::BlankLast, 70);
    for heuristic in [
        Heuristic::Manhattan,
        "pdb:1,2,5,6/3,4,7,8/9,13".parse().unwrap(),
    ] {
        let nodes = |parallel| {
            let options = Options {
                heuristic: heuristic.clone(),
                parallel,
                ..Options::default()
            };
            let (solver, _) = solver(folder.path(), MEMORY);
            Vec::from_iter(
                boards
                    .iter()
                    .map(|board| solver.solve(board, &options).unwrap().stats.completed),
            )
        };
        assert_eq!(nodes(false), nodes(true), "{heuristic}");
    }
}

#[test]
fn a_bound_that_better_tables_raise_is_no_reason_for_larger_ones() {
    let folder = tempfile::tempdir().unwrap();
    let (solver, _) = solver(folder.path(), 1 << 30);
    // Patterns of a few tiles put this board far above its Manhattan distance.
    let board: Board = "9 10/2 15/7 14/5 6/3 8/12 13/4 1/0 11".parse().unwrap();
    let report = solver.solve(&board, &Options::default()).unwrap();
    assert!(report.is_optimal() && cached_bytes(folder.path()) < 20 << 20);
}

#[test]
fn tables_of_slides_for_several_sizes_share_one_memory_limit() {
    let (folder, memory) = (tempfile::tempdir().unwrap(), 4 << 20);
    let (solver, _) = solver(folder.path(), memory);
    let options = Options {
        metric: deepen_solver::Metric::MultiTile,
        limits: deepen_solver::Limits::new().max_nodes(3_000_000),
        best_effort: false,
        ..Options::default()
    };
    for size in ["4x4", "3x5", "4x5", "3x6", "2x8", "5x5"] {
        let board = &boards(size, &Goal::BlankLast, 200)[0];
        solver.solve(board, &options).unwrap();
    }
    assert!((1..=memory).contains(&cached_bytes(folder.path())));
}
