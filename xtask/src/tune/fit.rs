//! Fitting weights to choices, by multinomial logistic regression.
//!
//! A choice has several options, each a sum of weights, and an option's chance is proportional to
//! the exponential of its sum. The best move among a position's moves is such a choice. So is the
//! result of a game: a win has the terms of the evaluation, and a loss has none.

use std::ops::Range;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

const BATCH: usize = 256;
const FIRST_RATE: f32 = 0.02;

/// The choices to fit.
#[derive(Default)]
pub(crate) struct Choices {
    /// The index of a weight and how much it counts, for each term of each option.
    terms: Vec<(u16, f32)>,
    /// The terms of each option, and the chance that it should have.
    options: Vec<(Range<u32>, f32)>,
    /// The options of each choice.
    choices: Vec<Range<usize>>,
}

impl Choices {
    pub(crate) fn len(&self) -> usize {
        self.choices.len()
    }

    /// Adds a choice, given the terms and the wanted chance of each option.
    pub(crate) fn push(&mut self, options: impl IntoIterator<Item = (Vec<(usize, f32)>, f32)>) {
        let first = self.options.len();
        for (mut terms, chance) in options {
            let start = self.terms.len() as u32;
            terms.sort_unstable_by_key(|&(index, _)| index);
            let merged = terms.chunk_by(|a, b| a.0 == b.0);
            let merged =
                merged.map(|same| (same[0].0 as u16, same.iter().map(|term| term.1).sum()));
            self.terms.extend(merged.filter(|&(_, times)| times != 0.0));
            self.options.push((start..self.terms.len() as u32, chance));
        }
        self.choices.push(first..self.options.len());
    }

    fn terms(&self, range: &Range<u32>) -> impl Iterator<Item = (usize, f32)> {
        let terms = &self.terms[range.start as usize..range.end as usize];
        terms.iter().map(|&(index, times)| (index.into(), times))
    }

    /// The chance that `weights` give each option of a choice.
    fn chances(&self, choice: &Range<usize>, weights: &[f32]) -> Vec<f32> {
        let sum = |terms| {
            self.terms(terms)
                .map(|(index, times)| weights[index] * times)
                .sum()
        };
        let options = self.options[choice.clone()].iter();
        let mut chances: Vec<f32> = options.map(|(terms, _)| sum(terms)).collect();
        let most = chances.iter().copied().fold(f32::MIN, f32::max);
        chances
            .iter_mut()
            .for_each(|sum| *sum = (*sum - most).exp());
        let total: f32 = chances.iter().sum();
        chances.iter_mut().for_each(|odds| *odds /= total);
        chances
    }

    /// The mean cross-entropy of the wanted chances and those that `weights` give.
    pub(crate) fn loss(&self, weights: &[f32]) -> f64 {
        let losses = self.choices.iter().flat_map(|choice| {
            let options = self.options[choice.clone()].iter();
            (options.zip(self.chances(choice, weights)))
                .map(|((_, wanted), chance)| -f64::from(wanted * chance.max(1e-9).ln()))
        });
        losses.sum::<f64>() / self.len().max(1) as f64
    }

    /// The `count` weights that minimise the summed loss plus `penalty` times half their squares.
    /// The method is Adam (Kingma and Ba 2015), for this many steps at a falling rate.
    pub(crate) fn fit(&self, count: usize, penalty: f32, steps: u32) -> Vec<f32> {
        // The weight of a term that counts many times must move in smaller steps.
        let mut largest = vec![1.0_f32; count];
        for &(index, times) in &self.terms {
            largest[usize::from(index)] = largest[usize::from(index)].max(times.abs());
        }
        let rng = &mut ChaCha8Rng::seed_from_u64(0);
        let [mut weights, mut means, mut squares] = [(); 3].map(|()| vec![0.0; count]);
        let pull = penalty * BATCH as f32 / self.len().max(1) as f32;
        for step in 0..steps {
            let mut slopes = Vec::from_iter(weights.iter().map(|weight| pull * weight));
            for choice in (0..BATCH).filter_map(|_| self.choices.choose(rng)) {
                self.add_slopes(choice, &weights, &mut slopes);
            }
            let rate = FIRST_RATE * (1.0 - step as f32 / steps as f32).powi(2);
            for (index, slope) in slopes.into_iter().enumerate() {
                means[index] += (slope - means[index]) / 10.0;
                squares[index] += (slope * slope - squares[index]) / (step + 1).min(1000) as f32;
                weights[index] -=
                    rate * means[index] / ((squares[index] * largest[index]).sqrt() + 1e-6);
            }
        }
        weights
    }

    fn add_slopes(&self, choice: &Range<usize>, weights: &[f32], slopes: &mut [f32]) {
        let options = self.options[choice.clone()].iter();
        for ((terms, wanted), chance) in options.zip(self.chances(choice, weights)) {
            for (index, times) in self.terms(terms) {
                slopes[index] += (chance - wanted) * times;
            }
        }
    }
}

/// The chance of an option whose sum is `lead` above that of the only other.
pub(crate) fn logistic(lead: f32) -> f32 {
    1.0 / (1.0 + (-lead).exp())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_weights_behind_some_chances_are_found_again() {
        let (mut choices, truth) = (Choices::default(), [0.5, -1.25]);
        for (a, b) in (-3..=3).flat_map(|a| (0..3).map(move |b| (a as f32, b as f32))) {
            let win = logistic(a * truth[0] + b * truth[1]);
            choices.push([
                (vec![(1, b), (0, a - 1.0), (0, 1.0)], win),
                (vec![], 1.0 - win),
            ]);
        }
        let weights = choices.fit(2, 0.0, 1000);
        assert!(
            (weights[0] - truth[0]).abs() + (weights[1] - truth[1]).abs() < 0.02,
            "{weights:?}"
        );
    }
}
