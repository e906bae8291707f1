//! The module's functions, without a browser.

use std::collections::VecDeque;

use deepen_board::Size;
use deepen_web::{
    Algorithm, Ending, Error, Estimate, Event, Lesson, Maze, Run, Space, goal, reach, read_board,
    run, shuffle,
};

const ALGORITHMS: [Algorithm; 3] = [Algorithm::Iddfs, Algorithm::Astar, Algorithm::Ida];

fn watch(space: &Space, algorithm: Algorithm, heuristic: Estimate) -> Run {
    let lesson = Lesson {
        space: space.clone(),
        algorithm,
        heuristic,
        limit: 0,
        table: true,
        max_steps: usize::MAX,
    };
    run(&lesson).unwrap()
}

/// Checks that the recording is a tree whose counts are those of its passes, and that the goal's
/// ancestors are a path of the solution's length.
fn check_recording(run: &Run) {
    let (nodes, passes) = (&run.recording.nodes, &run.recording.passes);
    for (index, node) in nodes.iter().enumerate() {
        assert!(node.parent.is_none_or(|parent| parent < index));
        assert_eq!(node.g, node.parent.map_or(0, |parent| nodes[parent].g + 1));
    }
    let generated: u64 = passes.iter().map(|pass| pass.generated).sum();
    assert_eq!(generated, nodes.len() as u64);
    let last = run.recording.steps.last().unwrap();
    let length = (last.event == Event::Goal).then_some(nodes[last.node].g);
    assert_eq!(length, run.length);
}

fn breadth_first(maze: &Maze, size: Size) -> Option<u32> {
    let (mut queue, mut closed) = (VecDeque::from([(maze.start, 0)]), maze.walls.clone());
    while let Some((cell, steps)) = queue.pop_front() {
        if cell == maze.exit {
            return Some(steps);
        }
        for (_, next) in size.neighbours(cell) {
            if !std::mem::replace(&mut closed[next], true) {
                queue.push_back((next, steps + 1));
            }
        }
    }
    None
}

#[test]
fn mazes_get_the_length_that_breadth_first_search_finds() {
    let size = Size::new(7, 5).unwrap();
    let mut endings = Vec::new();
    for seed in 0..60 {
        let tiles = shuffle(&goal("snail", size).unwrap(), None, seed)
            .unwrap()
            .tiles;
        let cell = |wanted| tiles.iter().position(|&tile| tile == wanted).unwrap();
        let maze = Maze {
            width: 7,
            walls: tiles.iter().map(|&tile| tile > 23).collect(),
            start: cell(0),
            exit: cell(1),
        };
        let (length, space) = (breadth_first(&maze, size), Space::Maze(maze));
        for algorithm in ALGORITHMS {
            for heuristic in [Estimate::None, Estimate::StraightLine, Estimate::Manhattan] {
                let run = watch(&space, algorithm, heuristic);
                assert_eq!(run.length, length, "{seed} {algorithm:?} {heuristic:?}");
                check_recording(&run);
                endings.push(run.ending);
            }
        }
    }
    assert!(endings.contains(&Ending::Solved) && endings.contains(&Ending::Exhausted));
}

#[test]
fn every_heuristic_agrees_with_blind_search_on_small_boards() {
    use Estimate::{LinearConflict, Manhattan, Misplaced, PatternDatabase};
    for (size, seed) in ["2x1", "1x4", "2x2", "3x2", "3x3", "4x4"]
        .into_iter()
        .zip(0..)
    {
        let goal = goal("snail", size.parse().unwrap()).unwrap();
        let board = shuffle(&goal, Some(9), seed).unwrap();
        let space = Space::Puzzle { board, goal };
        let length = watch(&space, Algorithm::Iddfs, Estimate::None).length;
        for algorithm in ALGORITHMS {
            for heuristic in [Misplaced, Manhattan, LinearConflict, PatternDatabase] {
                let run = watch(&space, algorithm, heuristic);
                assert!(run.optimal && run.length == length, "{size} {heuristic:?}");
                check_recording(&run);
            }
        }
    }
}

#[test]
fn the_chosen_size_counts_only_where_the_text_is_unclear() {
    let width = |text, size: &str| read_board(text, size.parse().ok()).map(|grid| grid.width);
    assert_eq!(width("1 2 3 4 5 0", "2x3").unwrap(), 2);
    assert_eq!(width("1 2 3/4 5 0", "2x3").unwrap(), 3);
    assert!(matches!(
        width("1 2 3 4 5 0", "4x4"),
        Err(Error::UnclearSize)
    ));
}

#[test]
fn an_unsolvable_board_names_the_goals_that_it_can_reach() {
    let board = read_board("2 8 3/1 6 4/7 0 5", None).unwrap();
    let found = reach(&board, &goal("blank-last", board.size().unwrap()).unwrap()).unwrap();
    assert!(!found.solvable);
    assert_eq!(found.goals, [deepen_board::Goal::Snail]);
}
