//! Chooses, from a catalogue, the few partitions that prune one board's search best.

use super::sample::Sample;
use crate::stm::tables::{Catalogue, Cover, Tilings};

/// One more detour at a node leaves about one in this many of the nodes around it.
const DETOUR_WORTH: f32 = 7.0;
/// A node that loses more detours than this counts as if it had lost this many, so that one odd
/// node cannot decide.
const MOST_LOST: i8 = 2;
/// Only this many covers, the best on average, are tried in combination.
const SHORTLIST: usize = 512;
/// A change of cover that saves less than this share of the nodes is taken for chance.
const LEAST_GAIN: f32 = 0.005;
/// In a first guess, a part counts for this many detours less each time that it is chosen.
const REUSE: f32 = 0.2;

/// A few covers that find the most detours `at_root`, with few parts in common.
pub(super) fn first_guess(at_root: &[u8], catalogue: &Catalogue) -> Vec<Cover> {
    // Among few covers, more than two would hide from a sample the nodes that others let through.
    let count = if catalogue.tilings.is_some() { 4 } else { 2 };
    let mut merits: Vec<_> = at_root.iter().map(|&detours| detours.into()).collect();
    let next = |_| {
        let mut cover = best_covers(catalogue, &merits, 1).next()?.clone();
        if let Some(tilings) = &catalogue.tilings {
            retile(&mut cover, tilings, |it| (-merit(it, &merits)).exp());
        }
        (cover.iter()).for_each(|&part| merits[usize::from(part)] -= REUSE);
        Some(cover)
    };
    (0..count).filter_map(next).collect()
}

/// The `count` covers that together leave the fewest of the sample's nodes.
pub(super) fn choose(
    sample: &Sample<'_>,
    at_root: &[u8],
    catalogue: &Catalogue,
    count: usize,
) -> Vec<Cover> {
    let points = Points::new(sample, at_root, catalogue);
    let shortlist = Vec::from_iter(best_covers(catalogue, &points.merits(), SHORTLIST));
    let rows = Vec::from_iter(shortlist.iter().map(|cover| points.left_by(cover)));
    let chosen = best_combination(&rows, count).into_iter();
    let (mut covers, mut rows): (Vec<_>, Vec<_>) =
        (chosen.map(|it| (shortlist[it].clone(), rows[it].clone()))).unzip();
    if let Some(tilings) = &catalogue.tilings {
        for view in (0..covers.len()).cycle().take(2 * covers.len()) {
            rows[view].fill(f32::MAX);
            let others = least_of(rows.iter(), points.weights.len());
            let loss = |cover: &Cover| sum_of_least(&others, &points.left_by(cover));
            retile(&mut covers[view], tilings, loss);
            rows[view] = points.left_by(&covers[view]);
        }
    }
    // The best comes first, as the others are not consulted for the nodes that it cuts off.
    covers.sort_by_cached_key(|cover| points.left_by(cover).iter().sum::<f32>().to_bits());
    covers
}

/// The nodes of a sample, with what each part finds at them.
struct Points {
    /// The share of the pass that each stands for.
    weights: Vec<f32>,
    /// The detours that the sample's own heuristic found.
    known: Vec<u8>,
    /// For each part, its detours at each point.
    detours: Vec<Vec<u8>>,
    /// For a number of detours lost, as a byte that wraps, the factor by which the nodes grow.
    growth: [f32; 256],
}

impl Points {
    fn new(sample: &Sample<'_>, at_root: &[u8], catalogue: &Catalogue) -> Self {
        let (weights, known) = sample.points().unzip();
        Self {
            weights,
            known,
            detours: sample.detours(&catalogue.parts, at_root),
            growth: std::array::from_fn(|lost| {
                DETOUR_WORTH.powi((lost as i8).min(MOST_LOST).into())
            }),
        }
    }

    /// The mean detours of each part.
    fn merits(&self) -> Vec<f32> {
        let mean = |detours: &Vec<u8>| {
            let weighed = detours.iter().zip(&self.weights);
            weighed
                .map(|(&found, weight)| f32::from(found) * weight)
                .sum()
        };
        self.detours.iter().map(mean).collect()
    }

    /// The share of the pass that `cover` would leave around each point.
    fn left_by(&self, cover: &Cover) -> Vec<f32> {
        let mut lost = self.known.clone();
        for &part in cover {
            let found = lost.iter_mut().zip(&self.detours[usize::from(part)]);
            found.for_each(|(lost, &found)| *lost = lost.wrapping_sub(found));
        }
        let weighed = lost.iter().zip(&self.weights);
        (weighed.map(|(&lost, weight)| self.growth[usize::from(lost)] * weight)).collect()
    }
}

fn merit(cover: &Cover, merits: &[f32]) -> f32 {
    cover.iter().map(|&part| merits[usize::from(part)]).sum()
}

/// The `count` covers whose parts have the highest sum of `merits`.
fn best_covers<'a>(
    catalogue: &'a Catalogue,
    merits: &[f32],
    count: usize,
) -> impl Iterator<Item = &'a Cover> + use<'a> {
    let mut ranked = Vec::from_iter(catalogue.covers.iter().map(|it| (merit(it, merits), it)));
    if count < ranked.len() {
        ranked.select_nth_unstable_by(count, |a, b| b.0.total_cmp(&a.0));
    }
    ranked.into_iter().take(count).map(|(_, cover)| cover)
}

/// Lowers the `loss` of a cover, by dividing the cells of three neighbouring patterns anew for as
/// long as that helps.
fn retile(cover: &mut Cover, tilings: &Tilings, loss: impl Fn(&Cover) -> f32) {
    let parts = cover.len();
    let pairs = (0..parts).flat_map(|a| (0..a).map(move |b| (a, b)));
    let triples = Vec::from_iter(pairs.flat_map(|(a, b)| (0..b).map(move |c| [a, b, c])));
    let (mut least, mut unchanged) = (loss(cover), 0);
    for places in triples.iter().cycle() {
        unchanged += 1;
        if unchanged > triples.len() {
            break;
        }
        let [a, b, c] = places.map(|place| cover[place]);
        let touching = [(a, b), (b, c), (a, c)].map(|(a, b)| u8::from(tilings.touch(a, b)));
        if touching.iter().sum::<u8>() < 2 {
            continue;
        }
        let mut trial = cover.clone();
        for patterns in tilings.alternatives(&[a, b, c]) {
            (places.iter().zip(patterns)).for_each(|(&place, pattern)| trial[place] = pattern);
            let found = loss(&trial);
            if found < least * (1.0 - LEAST_GAIN) {
                (least, unchanged) = (found, 0);
                cover.clone_from(&trial);
            }
        }
    }
}

/// The `count` rows whose least values sum to the least. They are chosen greedily, and then each
/// is chosen once more beside the others.
fn best_combination(rows: &[Vec<f32>], count: usize) -> Vec<usize> {
    let mut chosen: Vec<usize> = Vec::new();
    for _ in 0..2 * count {
        if chosen.len() == count {
            chosen.remove(0);
        }
        let members = chosen.iter().map(|&member| &rows[member]);
        let least = least_of(members, rows.first().map_or(0, Vec::len));
        let others = (0..rows.len()).filter(|row| !chosen.contains(row));
        let scores = others.map(|row| (sum_of_least(&least, &rows[row]), row));
        chosen.extend(
            scores
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .map(|(_, row)| row),
        );
    }
    chosen
}

/// The least value in each of the `columns` of some rows.
fn least_of<'a>(rows: impl Iterator<Item = &'a Vec<f32>>, columns: usize) -> Vec<f32> {
    let mut least = vec![f32::MAX; columns];
    for row in rows {
        (least.iter_mut().zip(row)).for_each(|(least, value)| *least = least.min(*value));
    }
    least
}

/// In eight sums side by side, which the compiler may vectorise.
fn sum_of_least(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        sums = std::array::from_fn(|n| sums[n] + if a[n] < b[n] { a[n] } else { b[n] });
    }
    sums.iter().sum()
}
