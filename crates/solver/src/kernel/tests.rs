//! The kernel, on every instruction set, against the generic engine with the same pruning.

use std::sync::Arc;

use deepen_board::{Board, Form, Goal, Move, RandomBoards, Unpacked};
use deepen_heuristics::Puzzle;
use deepen_heuristics::pdb::{Memo, Partition, PatternDatabase, Positions};
use deepen_search::engine::{Parallel, Pass, Seek, Split};
use deepen_search::{
    Budget, Cancel, Driver, Estimate, Heuristic, Limits, Outcome, Problem, Schedule, Search,
};

use super::{BatchExpander, Kernel, KernelHeuristic, Node, Simd};
use crate::automaton::Automaton;

/// The puzzle with only the moves that an automaton allows.
struct Pruned<'a>(Puzzle<Unpacked>, &'a Automaton);

impl Problem for Pruned<'_> {
    type State = (Unpacked, Option<u32>);
    type Move = (Move, u32);
    type Cost = u32;
    type Undo = Self::State;

    fn moves(
        &self,
        state: &Self::State,
        _: Option<&Self::Move>,
    ) -> impl Iterator<Item = Self::Move> {
        self.1
            .exits(state.1, state.0.blank())
            .map(|(exit, next)| (exit.step(), next))
    }

    fn make(&self, state: &mut Self::State, &(step, next): &Self::Move) -> Self::State {
        let before = state.clone();
        self.0.make(&mut state.0, &step);
        state.1 = Some(next);
        before
    }

    fn unmake(&self, state: &mut Self::State, _: &Self::Move, before: Self::State) {
        *state = before;
    }

    fn is_goal(&self, state: &Self::State) -> bool {
        self.0.is_goal(&state.0)
    }
}

struct Tables<'a>(&'a PatternDatabase);

impl Heuristic<Pruned<'_>> for Tables<'_> {
    type Memo = Memo;

    fn evaluate(&self, state: &(Unpacked, Option<u32>)) -> Estimate<u32, Memo> {
        Heuristic::<Puzzle<Unpacked>>::evaluate(self.0, &state.0)
    }

    fn update(
        &self,
        parent: &Estimate<u32, Memo>,
        state: &(Unpacked, Option<u32>),
        step: &(Move, u32),
    ) -> Option<Estimate<u32, Memo>> {
        Heuristic::<Puzzle<Unpacked>>::update(self.0, parent, &state.0, &step.0)
    }
}

struct Fixture {
    goal: Board,
    tables: PatternDatabase,
    automaton: Arc<Automaton>,
}

impl Fixture {
    fn new(size: &str, goal: Goal, most_tiles: usize, depth: u32) -> Self {
        let size = size.parse().unwrap();
        let goal = goal.board(size).unwrap();
        let tables =
            PatternDatabase::build(&goal, &Partition::compact(&goal, most_tiles).unwrap()).unwrap();
        let automaton =
            Automaton::new(size, Automaton::build(size, depth, &Cancel::new()).unwrap()).into();
        Self {
            goal,
            tables,
            automaton,
        }
    }

    fn kernel(&self, simd: Simd, board: &Board) -> Kernel {
        let heuristic = KernelHeuristic::new(
            self.goal.size(),
            self.goal.blank(),
            self.tables.views().to_vec(),
        );
        Kernel::new(
            simd,
            heuristic.into(),
            Some(self.automaton.clone()),
            Positions::new(board, &self.goal).unwrap(),
        )
    }

    fn generic(&self, board: &Board) -> Outcome<(Move, u32), u32> {
        let problem = Pruned(Puzzle::new(&self.goal).unwrap(), &self.automaton);
        let search = Search::tree(&problem, (problem.0.state(board).unwrap(), None));
        search
            .heuristic(Tables(&self.tables))
            .schedule(Schedule::LeastExceeded)
            .ida()
            .unwrap()
    }
}

fn driver<'a>() -> Driver<'a, Move, u32> {
    Driver::new().schedule(Schedule::LeastExceeded)
}

#[test]
fn every_path_counts_the_nodes_that_the_generic_engine_does() {
    let cases = [
        ("3x3", Goal::Snail, 1, 2, 40),
        ("3x3", Goal::BlankLast, 8, 8, 40),
        ("4x4", Goal::BlankFirst, 1, 10, 30),
        ("4x4", Goal::BlankLast, 5, 2, 50),
        ("5x2", Goal::Snail, 7, 12, 60),
        ("3x5", Goal::BlankLast, 4, 10, 44),
        ("5x5", Goal::BlankLast, 4, 8, 44),
        ("12x2", Goal::BlankFirst, 3, 8, 36),
        ("5x1", Goal::BlankLast, 2, 8, 3),
        ("4x8", Goal::BlankLast, 4, 8, 36),
        ("6x6", Goal::Snail, 4, 8, 36),
        ("2x21", Goal::BlankLast, 3, 8, 30),
        ("8x8", Goal::BlankFirst, 3, 6, 36),
    ];
    for (size, goal, most_tiles, depth, scramble) in cases {
        let fixture = Fixture::new(size, goal, most_tiles, depth);
        for board in RandomBoards::scrambled(&fixture.goal, scramble, 1).take(8) {
            let expected = fixture.generic(&board);
            for simd in Simd::available() {
                let whole = driver().run(&mut fixture.kernel(simd, &board)).unwrap();
                let split = driver()
                    .run(&mut Parallel::new(fixture.kernel(simd, &board)).grain(50))
                    .unwrap();
                for found in [whole, split] {
                    assert_eq!(found.lower_bound, expected.lower_bound, "{simd} {board}");
                    assert_eq!(
                        found.stats.completed, expected.stats.completed,
                        "{simd} {board}"
                    );
                    let moves = found.solution.unwrap().moves;
                    assert!(
                        moves.len() as u32 == expected.lower_bound
                            && board.is_solved_by(&moves, &fixture.goal)
                    );
                }
            }
        }
    }
}

#[test]
fn it_lists_and_counts_solutions_that_are_longer_than_the_recorded_moves() {
    let fixture = Fixture::new("2x5", Goal::BlankLast, 5, 12);
    let puzzle = Puzzle::<Unpacked>::new(&fixture.goal).unwrap();
    for board in RandomBoards::uniform(&fixture.goal, 3).take(20) {
        let (mut expected, mut listed) = (Vec::new(), Vec::new());
        let keep = |list: &mut Vec<_>, moves: &[Move]| {
            list.push(moves.to_vec());
            std::ops::ControlFlow::Continue(())
        };
        let search =
            Search::tree(&puzzle, puzzle.state(&board).unwrap()).heuristic(&fixture.tables);
        search
            .all(|moves| keep(&mut expected, moves))
            .ida()
            .unwrap();
        let mut kernel = fixture.kernel(Simd::standard().unwrap(), &board);
        driver()
            .all(|moves| keep(&mut listed, moves))
            .run(&mut kernel)
            .unwrap();
        listed.sort();
        assert_eq!(listed, expected, "{board}");
        assert_eq!(
            driver().count().run(&mut kernel).unwrap().count,
            expected.len() as u64
        );
    }
}

#[test]
fn a_probe_cuts_off_the_same_nodes_in_blocks_as_one_by_one() {
    for size in ["4x4", "2x9"] {
        let fixture = Fixture::new(size, Goal::BlankLast, 4, 8);
        for board in RandomBoards::uniform(&fixture.goal, 6).take(3) {
            for simd in Simd::available() {
                let whole = fixture.kernel(simd, &board);
                let (bound, penalty) = (
                    whole.root.estimate(&whole.heuristic) + 6,
                    whole.root.penalty(&whole.heuristic),
                );
                let allowances =
                    (0..=bound).map(|left| (penalty - (bound - left) as i32 - 8) as u8);
                let probe = whole.narrowed(&Vec::from_iter(allowances));
                let nodes = |kernel: &Kernel| {
                    let pass = Driver::new().max_cost(bound).run_once(&mut kernel.clone());
                    pass.unwrap().stats.counts.generated
                };
                let budget = Budget::start(&Limits::new());
                let pass = Pass {
                    forecast: 0.0,
                    number: 0,
                    bound,
                    seek: Seek::Best { enough: bound },
                    budget: &budget,
                };
                let singly = probe.clone().split(&pass, usize::MAX, &mut ()).unwrap();
                assert_eq!(singly.prefixes, [[]; 0], "{board} was solved");
                assert_eq!(
                    1 + singly.report.counts.generated,
                    nodes(&probe),
                    "{simd} {board}"
                );
                assert!(nodes(&probe) < nodes(&whole), "{simd} {board}");
            }
        }
    }
}

#[test]
fn children_expanded_together_are_those_made_one_by_one() {
    let fixture = Fixture::new("5x4", Goal::Snail, 4, 8);
    let board = RandomBoards::uniform(&fixture.goal, 5).next().unwrap();
    for simd in Simd::available() {
        let kernel = fixture.kernel(simd, &board);
        let (mut level, mut expander, mut children) =
            (vec![kernel.root], BatchExpander::default(), Vec::new());
        while level.len() < 1000 {
            expander.expand(&kernel, level.iter(), &mut children);
            let singly = |node: &Node| {
                let exits = node.exits(kernel.automaton());
                Vec::from_iter(exits.map(|exit| node.child(&kernel.heuristic, exit)))
            };
            level = level.iter().flat_map(singly).collect();
            let fields = |node: &Node| (node.positions, node.detours);
            assert!(
                children
                    .iter()
                    .map(|child| fields(&child.0))
                    .eq(level.iter().map(fields)),
                "{simd}"
            );
        }
    }
}

#[test]
fn a_bound_that_jumps_still_gives_an_optimal_solution() {
    let fixture = Fixture::new("2x5", Goal::BlankLast, 3, 12);
    for board in RandomBoards::uniform(&fixture.goal, 4).take(10) {
        let mut kernel = fixture.kernel(Simd::standard().unwrap(), &board);
        let found = driver()
            .schedule(Schedule::Geometric(1.3))
            .run(&mut kernel)
            .unwrap();
        assert_eq!(
            found.solution.unwrap().moves.len() as u32,
            fixture.generic(&board).lower_bound
        );
    }
}
