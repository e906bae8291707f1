//! Pattern databases against plain breadth-first search.

use std::collections::{HashMap, VecDeque};

use deepen_board::{Board, Goal, RandomBoards, Size, Tile, Unpacked};
use deepen_heuristics::Puzzle;
use deepen_heuristics::pdb::{Partition, PatternDatabase, Positions};
use deepen_search::{Heuristic, Problem};

const GOALS: [Goal; 3] = [Goal::BlankFirst, Goal::BlankLast, Goal::Snail];

/// The board with every tile outside `group` made the same.
fn blur(board: &Board, group: &[Tile]) -> Vec<Tile> {
    let seen = |&tile: &Tile| {
        if tile == 0 || group.contains(&tile) {
            tile
        } else {
            Tile::MAX
        }
    };
    board.tiles().iter().map(seen).collect()
}

/// A board for each placing of `group` and the blank, with the moves of `group` that it needs.
fn distances(goal: &Board, group: &[Tile]) -> Vec<(Board, u32)> {
    let mut found = HashMap::new();
    let mut queue = VecDeque::from([(goal.clone(), 0)]);
    while let Some((board, distance)) = queue.pop_front() {
        let key = blur(&board, group);
        if found.contains_key(&key) {
            continue;
        }
        for step in board.legal_moves() {
            let mut next = board.clone();
            if group.contains(&next.step(step).unwrap()) {
                queue.push_back((next, distance + 1));
            } else {
                queue.push_front((next, distance));
            }
        }
        found.insert(key, (board, distance));
    }
    found.into_values().collect()
}

fn manhattan(board: &Board, goal: &Board, group: &[Tile]) -> u32 {
    let (cells, homes) = (board.positions(), goal.positions());
    let distance = |&t: &Tile| {
        board
            .size()
            .distance(cells[usize::from(t)], homes[usize::from(t)])
    };
    group.iter().map(distance).sum::<usize>() as u32
}

#[test]
fn every_entry_is_the_distance_of_its_pattern() {
    let cases = [
        ("2x3", "1,2,3,4,5"),
        ("4x2", "1,2,3,5,6,7"),
        ("3x3", "1,3,5,7,8"),
        ("4x3", "2,5,6,11"),
        ("5x5", "1,5"),
        ("5x1", "1,3"),
        ("6x6", "1,6"),
    ];
    for (size, group) in cases {
        for goal in GOALS {
            let goal = goal.board(size.parse().unwrap()).unwrap();
            let partition: Partition = group.parse().unwrap();
            let group = &partition.groups()[0];
            let tables = PatternDatabase::build(&goal, &partition).unwrap();
            for (board, distance) in distances(&goal, group) {
                let [detours] = deepen_heuristics::pdb::View::detours(
                    tables.views(),
                    &Positions::new(&board, &goal).unwrap(),
                );
                assert_eq!(
                    manhattan(&board, &goal, group) + detours.moves(),
                    distance,
                    "{board}"
                );
            }
        }
    }
}

#[test]
fn regions_that_share_an_entry_never_raise_a_distance() {
    let goal = Goal::BlankFirst.board("2x20".parse().unwrap()).unwrap();
    let tables = PatternDatabase::build(&goal, &"1,2,3".parse().unwrap()).unwrap();
    let others = Vec::from_iter(4..40);
    let (mut exact, all) = (0, distances(&goal, &[1, 2, 3]));
    for (board, distance) in all.iter().step_by(50) {
        let found = tables.estimate(board).unwrap() - manhattan(board, &goal, &others);
        assert!(found <= *distance, "{board}");
        exact += usize::from(found == *distance);
    }
    assert!(exact > all.len() / 100);
}

#[test]
fn the_sum_is_admissible_on_every_8_puzzle_and_exact_with_one_pattern() {
    let goal = Goal::BlankLast.board(Size::new(3, 3).unwrap()).unwrap();
    let build = |text: &str| PatternDatabase::build(&goal, &text.parse().unwrap()).unwrap();
    let (halves, whole) = (build("1,2,3,4/5,6,7,8"), build("1,2,3,4,5,6,7,8"));
    let states = distances(&goal, &[1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(states.len(), 181_440);
    for (board, distance) in states {
        assert!(halves.estimate(&board).unwrap() <= distance, "{board}");
        assert_eq!(whole.estimate(&board), Some(distance), "{board}");
    }
}

#[test]
fn updates_agree_with_fresh_estimates() {
    // On the last two, the tiles often make more regions than a table tells apart.
    let cases = [
        ("4x4", 5),
        ("5x5", 3),
        ("2x7", 5),
        ("5x3", 4),
        ("8x8", 3),
        ("2x20", 4),
        ("64x1", 3),
    ];
    for (size, most_tiles) in cases {
        for goal in GOALS {
            let goal = goal.board(size.parse().unwrap()).unwrap();
            let tables =
                PatternDatabase::build(&goal, &Partition::compact(&goal, most_tiles).unwrap())
                    .unwrap();
            let puzzle = Puzzle::<Unpacked>::new(&goal).unwrap();
            let evaluate =
                |state: &Unpacked| Heuristic::<Puzzle<Unpacked>>::evaluate(&tables, state);
            for board in RandomBoards::uniform(&goal, 7).take(200) {
                let state = puzzle.state(&board).unwrap();
                for step in board.legal_moves() {
                    let mut child = state.clone();
                    puzzle.make(&mut child, &step);
                    assert_eq!(
                        tables.update(&evaluate(&state), &state, &step),
                        Some(evaluate(&child))
                    );
                }
            }
        }
    }
}

#[test]
fn mirrored_goals_share_their_tables() {
    let shapes = |size: &str, goal: Goal| {
        let goal = goal.board(size.parse().unwrap()).unwrap();
        let patterns = Partition::compact(&goal, 6)
            .unwrap()
            .patterns(&goal)
            .unwrap();
        patterns[0]
            .iter()
            .map(|pattern| pattern.shape())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        shapes("4x4", Goal::BlankFirst),
        shapes("4x4", Goal::BlankLast)
    );
    assert_eq!(
        shapes("4x5", Goal::BlankFirst),
        shapes("5x4", Goal::BlankLast)
    );
}

#[test]
fn bad_partitions_are_refused_with_their_cause() {
    let goal = Goal::BlankLast.board(Size::new(3, 3).unwrap()).unwrap();
    let error = |text: &str| {
        let partition = text.parse::<Partition>();
        partition
            .and_then(|p| PatternDatabase::build(&goal, &p))
            .unwrap_err()
            .to_string()
    };
    assert!(error("1,2/2,3").contains("tile 2 appears twice"));
    assert!(error("1,9").contains("tile 9"));
    assert!(error("0,1").contains("blank"));
    assert!(error("1,a").contains("not a partition"));
    assert!(error("1,2,3,4,5,6,7,8,9,10").contains("the limit is 9"));
    let large = Goal::BlankLast.board(Size::new(8, 8).unwrap()).unwrap();
    let error = |partition| {
        PatternDatabase::build(&large, &partition)
            .unwrap_err()
            .to_string()
    };
    assert!(error("1,2,3,4,5,6".parse().unwrap()).contains("too large on 8x8"));
    assert!(error(Partition::compact(&large, 2).unwrap()).contains("at most 21 patterns"));
}
