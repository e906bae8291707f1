//! The game search against plain minimax, and on games whose results are known.

use core::ops::ControlFlow;

use deepen_search::game::{AlphaBeta, Deepening, Game, Moves, Score, Table, zobrist};
use deepen_search::{Cancel, Limits, Stop};
use proptest::prelude::*;

/// A game made up by hashing. With few positions to a ply, many lines transpose.
#[derive(Clone, Debug, PartialEq)]
struct RandomGame {
    seed: u32,
    positions_a_ply: u64,
    height: usize,
    /// The most moves that a position has, up to 10.
    width: u64,
    is_noisy: bool,
    path: Vec<u64>,
}

impl RandomGame {
    fn random(&self, purpose: u8) -> u64 {
        zobrist((self.key() as u32 * 16 + u32::from(purpose)) ^ self.seed)
    }

    fn branches(&self) -> u8 {
        if self.path.len() == self.height {
            0
        } else {
            1 + (self.random(10) % self.width) as u8
        }
    }

    fn noisy_branches(&self) -> u8 {
        if self.is_noisy {
            self.branches() / 2
        } else {
            0
        }
    }
}

impl Game for RandomGame {
    type Move = u8;

    fn moves(&self, moves: &mut Moves<u8>) {
        moves.extend(0..self.branches());
    }
    fn noisy_moves(&self, moves: &mut Moves<u8>) {
        moves.extend(0..self.noisy_branches());
    }
    fn make(&mut self, mv: u8) {
        self.path.push(self.random(mv) % self.positions_a_ply);
    }
    fn unmake(&mut self, _: u8) {
        self.path.pop();
    }
    fn key(&self) -> u64 {
        self.path
            .last()
            .map_or(0, |position| position << 4 | self.path.len() as u64)
    }
    fn evaluate(&self) -> i32 {
        (self.random(11) % 41) as i32 - 20
    }
    fn verdict(&mut self) -> Option<Score> {
        let results = [Score::WIN, Score::LOSS, Score::DRAW];
        let kinds = if self.branches() == 0 {
            3
        } else {
            6 * self.width
        };
        results
            .get((self.random(12) % kinds) as usize)
            .copied()
            .filter(|_| !self.path.is_empty())
    }
}

/// The score of a position as its parent sees it.
fn backed_up(score: Score) -> Score {
    match (score.plies_to_win(), score.plies_to_loss()) {
        (Some(plies), _) => Score::loss_in(plies + 1),
        (_, Some(plies)) => Score::win_in(plies + 1),
        _ => -score,
    }
}

fn minimax(game: &mut impl Game, depth: u32) -> Score {
    if let Some(verdict) = game.verdict() {
        return verdict;
    }
    let mut moves = Moves::default();
    let mut best = None;
    if depth == 0 {
        game.noisy_moves(&mut moves);
        best = Some(Score::estimate(game.evaluate()));
    } else {
        game.moves(&mut moves);
    }
    for &mv in moves.iter() {
        best = best.max(Some(after(game, mv, depth)));
    }
    best.unwrap_or(game.without_moves())
}

fn after<G: Game>(game: &mut G, mv: G::Move, depth: u32) -> Score {
    game.make(mv);
    let score = minimax(game, depth.saturating_sub(1));
    game.unmake(mv);
    backed_up(score)
}

fn random_games() -> impl Strategy<Value = RandomGame> {
    let widths = prop_oneof![Just(3), Just(12), Just(1 << 20)];
    (any::<u32>(), widths, 1..9_usize, any::<bool>()).prop_map(
        |(seed, positions_a_ply, height, is_noisy)| RandomGame {
            seed,
            positions_a_ply,
            height,
            width: 4,
            is_noisy,
            path: Vec::new(),
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_depth_equals_minimax(
        mut game in random_games(),
        deepening in prop_oneof![Just(Deepening::Linear), Just(Deepening::Geometric(2.0))],
        memory in prop_oneof![Just(0), Just(200), Just(1 << 20)],
    ) {
        for depth in 1..=game.height as u32 {
            let limits = Limits::new().max_memory(memory);
            let analysis = AlphaBeta::new(&mut game).limits(limits).deepening(deepening).max_depth(depth).run();
            prop_assert!(analysis.stats.peak_memory <= memory);
            prop_assert_eq!(analysis.score, minimax(&mut game, depth));
            prop_assert_eq!(analysis.score, after(&mut game, analysis.line[0], depth));
        }
    }

    #[test]
    fn the_line_leads_to_the_score(mut game in random_games(), depth in 1..6_u32) {
        let analysis = AlphaBeta::new(&mut game).max_depth(depth).run();
        analysis.line.iter().for_each(|&mv| game.make(mv));
        let end = minimax(&mut game, 0);
        prop_assert_eq!(analysis.line.iter().fold(end, |score, _| backed_up(score)), analysis.score);
    }

    #[test]
    fn a_stopped_search_has_a_legal_move(mut game in random_games(), nodes in 0..40_u64) {
        let before = game.clone();
        let analysis = AlphaBeta::new(&mut game).limits(Limits::new().max_nodes(nodes)).run();
        prop_assert!(analysis.best_move().is_some_and(|mv| mv < game.branches()));
        prop_assert!(analysis.stats.counts.generated <= nodes + 1);
        prop_assert_eq!(game, before);
    }
}

/// Passes are shared only once a search has some size, so these games are large.
#[test]
fn threads_find_the_minimax_value() {
    let mut shared = 0;
    for seed in 0..24 {
        let mut game = RandomGame {
            seed: zobrist(seed) as u32,
            positions_a_ply: [200, 1 << 20][seed as usize % 2],
            height: 9,
            width: 10,
            is_noisy: false,
            path: Vec::new(),
        };
        let threads = 2 + seed as usize % 3;
        let analysis = AlphaBeta::new(&mut game)
            .threads(threads)
            .max_depth(8)
            .run();
        assert_eq!(analysis.score, minimax(&mut game, 8));
        assert_eq!(analysis.score, after(&mut game, analysis.line[0], 8));
        shared += u32::from(analysis.stats.counts.generated > 3000);
    }
    assert!(shared >= 10, "{shared}");
}

#[test]
fn threads_stop_at_a_limit_and_name_it() {
    let mut game = TicTacToe::default();
    let search = AlphaBeta::new(&mut game).threads(3);
    let analysis = search.limits(Limits::new().max_nodes(2500)).run();
    assert_eq!(analysis.stop, Some(Stop::Nodes));
    assert!(analysis.best_move().is_some());
    assert_eq!(game.key(), 0);
}

/// The cells of the player to move, and of the other.
#[derive(Clone, Copy, Default)]
struct TicTacToe(u16, u16);

impl Game for TicTacToe {
    type Move = u16;

    fn moves(&self, moves: &mut Moves<u16>) {
        moves.extend(
            (0..9)
                .map(|cell| 1 << cell)
                .filter(|cell| (self.0 | self.1) & cell == 0),
        );
    }
    fn make(&mut self, cell: u16) {
        *self = Self(self.1, self.0 | cell);
    }
    fn unmake(&mut self, cell: u16) {
        *self = Self(self.1 ^ cell, self.0);
    }
    fn key(&self) -> u64 {
        u64::from(self.0) << 9 | u64::from(self.1)
    }
    fn evaluate(&self) -> i32 {
        0
    }
    fn verdict(&mut self) -> Option<Score> {
        let rows = [0o7, 0o70, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124];
        rows.iter()
            .any(|row| row & !self.1 == 0)
            .then_some(Score::LOSS)
    }
    fn without_moves(&self) -> Score {
        Score::DRAW
    }
}

#[test]
fn tic_tac_toe_is_a_draw() {
    let analysis = AlphaBeta::new(&mut TicTacToe::default()).run();
    assert_eq!(
        (analysis.score, analysis.stop, analysis.line.len()),
        (Score::DRAW, None, 9)
    );
    // The whole tree has 549,946 nodes.
    assert!(analysis.stats.counts.generated < 20_000);
}

#[test]
fn one_table_solves_every_tic_tac_toe_position() {
    let (mut table, mut seen, mut open) = (
        Table::new(),
        std::collections::HashSet::new(),
        vec![TicTacToe::default()],
    );
    while let Some(mut game) = open.pop() {
        if !seen.insert(game.key()) {
            continue;
        }
        let analysis = AlphaBeta::new(&mut game).table(&mut table).run();
        assert_eq!(
            (analysis.score, analysis.stop),
            (minimax(&mut game, 10), None)
        );
        let mut moves = Moves::default();
        if game.verdict().is_none() {
            game.moves(&mut moves);
        }
        assert_eq!(analysis.best_move().is_some(), moves.iter().len() > 0);
        open.extend(moves.iter().map(|cell| TicTacToe(game.1, game.0 | cell)));
    }
    assert_eq!(seen.len(), 5478);
}

#[test]
fn the_schedule_sets_the_depths_and_a_listener_can_stop_it() {
    for (deepening, expected) in [
        (Deepening::Linear, &[1, 2, 3, 4, 5][..]),
        (Deepening::Geometric(1.5), &[1, 2, 3, 5]),
    ] {
        let mut depths = Vec::new();
        let mut game = TicTacToe::default();
        let search = AlphaBeta::new(&mut game)
            .deepening(deepening)
            .on_progress(|analysis| {
                depths.push(analysis.depth);
                if analysis.depth < 5 {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
        assert_eq!(search.run().stop, Some(Stop::Cancelled));
        assert_eq!(depths, expected);
    }
}

#[test]
fn a_search_cancelled_before_it_starts_still_moves() {
    let cancel = Cancel::new();
    cancel.cancel();
    let analysis = AlphaBeta::new(&mut TicTacToe::default())
        .limits(Limits::new().cancel(cancel))
        .run();
    assert_eq!(analysis.stop, Some(Stop::Cancelled));
    assert!(analysis.best_move().is_some());
}
