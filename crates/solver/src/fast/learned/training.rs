//! Improves the weights, by fitted value iteration on random boards.
//!
//! Each round solves some boards with a narrow beam under the present weights. From states in that
//! beam it looks a few moves ahead, and moves the weights by least squares towards "these moves plus
//! the estimate after them". A beam only compares states of one depth, so the difference between
//! two such states counts for more than their common error.

use std::fmt::Write;

use deepen_board::{Goal, RandomBoards, Size};
use deepen_search::{Budget, Limits};

use super::features::FEATURES;
use super::levels::{Beam, start};
use super::{Estimator, MOVE, homes, trained_weights};
use crate::fast::working_board::WorkingBoard;

/// The side of each board of a round, in turn.
const SIDES: [usize; 7] = [7, 6, 7, 5, 7, 6, 7];
/// The width of the beam whose states are sampled.
const WIDTH: usize = 1024;
/// The width and depth of the look ahead.
const AHEAD: [usize; 2] = [128, 24];
/// How much more the difference of two states counts than their mean.
const DIFFERENCE: f32 = 6.0;
/// An error counts for at most this many moves, so that a stalled search does not upset the fit.
const LARGEST_ERROR: f64 = 20.0;
/// Keeps the weights of rare features small.
const RIDGE: f64 = 0.002;
/// Slows the weights of which a round has seen little.
const DAMPING: f64 = 0.2;

#[test]
#[ignore = "takes minutes, and overwrites weights.txt"]
fn train_the_weights() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/fast/learned/weights.txt");
    train(path, &[(8, 14, 0.3), (10, 21, 0.2), (8, 28, 0.1)]);
}

/// Each phase has its rounds, the boards of each, and the part of a step that each takes.
fn train(path: &str, phases: &[(usize, usize, f64)]) {
    let mut fit = Fit::new(&trained_weights());
    let mut seeds = 0..;
    for &(rounds, boards, rate) in phases {
        for _ in 0..rounds {
            let estimators = [5, 6, 7]
                .map(|side| Estimator::new(&fit.rounded(), Size::new(side, side).unwrap()));
            let mut excess = 0;
            for (side, seed) in SIDES.iter().cycle().zip(&mut seeds).take(boards) {
                excess += sample_board(&estimators[side - 5], seed, &mut fit);
            }
            println!(
                "{:.1} moves over the Manhattan distance",
                excess as f64 / boards as f64
            );
            fit.step(rate);
            let mut text = String::new();
            for line in fit.rounded().chunks(20) {
                let line: Vec<_> = line.iter().map(i32::to_string).collect();
                writeln!(text, "{}", line.join(" ")).unwrap();
            }
            std::fs::write(path, text).unwrap();
        }
    }
}

/// Solves a random board, and learns from two states at some of its depths. Returns what the
/// solution exceeds the Manhattan distance by.
fn sample_board(estimator: &Estimator, seed: u64, fit: &mut Fit) -> usize {
    let size = estimator.size;
    let mut goal = Goal::BlankLast.board(size).unwrap();
    if seed % 2 == 1 {
        goal = RandomBoards::uniform(&goal, !seed).next().unwrap();
    }
    let mut boards = match seed % 5 {
        0 => RandomBoards::scrambled(&goal, 12 * size.cells(), seed),
        _ => RandomBoards::uniform(&goal, seed),
    };
    let working = WorkingBoard::new(&boards.next().unwrap(), &goal);
    let [mut beam, mut ahead] = [(); 2].map(|()| start(estimator, goal.blank()));
    let budget = Budget::start(&Limits::new());
    beam.restart(&homes(&working));
    let mut depth = 0;
    while beam.solution().is_none()
        && depth < 2 * working.distance() + 30
        && beam.advance(WIDTH, &mut budget.meter())
    {
        depth += 1;
        let states = if depth % 3 == 0 {
            beam.states()
        } else {
            Vec::new()
        };
        if !states.is_empty() {
            fit.add_pair([0, states.len() / 2].map(|at| {
                let homes = &states[(at + 37 * depth) % states.len()].1;
                let values = feature_values(size, homes, goal.blank());
                (values, look_ahead(&mut *ahead, homes, &budget))
            }));
        }
    }
    depth.saturating_sub(working.distance())
}

/// The moves of a short search, plus the least estimate after them.
fn look_ahead(beam: &mut dyn Beam, homes: &[u8], budget: &Budget) -> f64 {
    beam.restart(homes);
    for moves in 0..AHEAD[1] {
        if beam.solution().is_some() {
            return moves as f64;
        }
        beam.advance(AHEAD[0], &mut budget.meter());
    }
    AHEAD[1] as f64 + f64::from(beam.least_score().max(0)) / f64::from(MOVE)
}

/// The value of each feature, less its value at the goal.
fn feature_values(size: Size, homes: &[u8], blank_home: usize) -> Vec<f32> {
    let mut values = vec![0.0; FEATURES.count()];
    FEATURES.of_board(size, homes, blank_home, |it, sign| {
        values[it] += sign as f32
    });
    values
}

/// The weights, and the sums of a least-squares step.
struct Fit {
    weights: Vec<f64>,
    /// The lower triangle of the sum of the outer products of `rows` samples. It changes slowly, so
    /// it is kept from round to round, and only some samples are added to it.
    products: Vec<Vec<f32>>,
    rows: f64,
    /// The sum of this round's `samples`, each multiplied by its error.
    gradient: Vec<f64>,
    samples: usize,
}

impl Fit {
    fn new(weights: &[i32]) -> Self {
        let moves = |&weight| f64::from(weight) / f64::from(MOVE);
        Self {
            weights: weights.iter().map(moves).collect(),
            products: (1..=weights.len())
                .map(|length| vec![0.0; length])
                .collect(),
            rows: 0.0,
            gradient: vec![0.0; weights.len()],
            samples: 0,
        }
    }

    fn rounded(&self) -> Vec<i32> {
        let round = |weight: &f64| (weight * f64::from(MOVE)).round() as i32;
        self.weights.iter().map(round).collect()
    }

    /// Adds two states of one depth: their features, and what their estimates should be.
    fn add_pair(&mut self, [(a, a_target), (b, b_target)]: [(Vec<f32>, f64); 2]) {
        for [p, q] in [[0.5, 0.5], [DIFFERENCE / 2.0, -DIFFERENCE / 2.0]] {
            let row: Vec<_> = a.iter().zip(&b).map(|(a, b)| p * a + q * b).collect();
            self.add(&row, f64::from(p) * a_target + f64::from(q) * b_target);
        }
    }

    fn add(&mut self, row: &[f32], target: f64) {
        let values = Vec::from_iter(row.iter().copied().map(f64::from));
        let error = (target - dot(&values, &self.weights)).clamp(-LARGEST_ERROR, LARGEST_ERROR);
        for (sum, value) in self.gradient.iter_mut().zip(values) {
            *sum += error * value;
        }
        if self.samples % 8 < 2 || self.rows < 4000.0 {
            self.rows += 1.0;
            let used = self.products.iter_mut().zip(row).filter(|it| *it.1 != 0.0);
            for (sums, value) in used {
                (sums.iter_mut().zip(row)).for_each(|(sum, other)| *sum += value * other);
            }
        }
        self.samples += 1;
    }

    /// Takes the part `rate` of a step, and begins the next round.
    fn step(&mut self, rate: f64) {
        let mut matrix: Vec<Vec<f64>> = (self.products.iter())
            .map(|row| row.iter().map(|&it| f64::from(it) / self.rows).collect())
            .collect();
        let mut step = Vec::new();
        for (feature, row) in matrix.iter_mut().enumerate() {
            row[feature] = 1.01 * row[feature] + DAMPING;
            let gradient = std::mem::take(&mut self.gradient[feature]) / self.samples as f64;
            step.push(gradient - RIDGE * self.weights[feature]);
        }
        solve_by_cholesky(&mut matrix, &mut step);
        for (weight, step) in self.weights.iter_mut().zip(step) {
            *weight += rate * step;
        }
        self.products.iter_mut().flatten().for_each(|it| *it *= 0.9);
        self.rows *= 0.9;
        self.samples = 0;
    }
}

/// Replaces `vector` by its product with the inverse of a positive definite matrix, of which
/// `lower` is the lower triangle.
fn solve_by_cholesky(lower: &mut [Vec<f64>], vector: &mut [f64]) {
    for i in 0..lower.len() {
        let (above, rest) = lower.split_at_mut(i);
        let row = &mut rest[0];
        for (j, other) in above.iter().enumerate() {
            row[j] = (row[j] - dot(&row[..j], other)) / other[j];
        }
        row[i] = (row[i] - dot(&row[..i], row)).sqrt();
        vector[i] = (vector[i] - dot(&row[..i], vector)) / row[i];
    }
    for (i, row) in lower.iter().enumerate().rev() {
        vector[i] /= row[i];
        let known = vector[i];
        (vector[..i].iter_mut().zip(row)).for_each(|(it, factor)| *it -= factor * known);
    }
}

/// The dot product of as many terms as the shorter has, in eight sums that can be vectorised.
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<8>(), b[..length].as_chunks::<8>());
    let mut sums = [0.0; 8];
    for (a, b) in a.iter().zip(b) {
        (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    rest.chain(sums).sum()
}
