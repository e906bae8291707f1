//! Chooses, from a catalogue, the few partitions that prune one board's search best.

use deepen_heuristics::pdb::Part;

use super::sample::Sample;

pub(super) fn knob(name: &str, default: f64) -> f64 { std::env::var(name).map_or(default, |v| v.parse().unwrap()) }

/// The numbers of `count` covers, the most useful first. Each is the one that leaves the fewest
/// nodes of the sample beside those before it.
pub(super) fn choose(sample: &Sample, parts: &[Part], covers: &[Vec<u16>], count: usize) -> Vec<usize> {
    let (weights, known): (Vec<_>, Vec<_>) = sample.points().unzip();
    let detours: Vec<_> = parts.iter().map(|part| sample.detours(part)).collect();
    let mean = |detours: &Vec<u8>| detours.iter().zip(&weights).map(|(&d, w)| f64::from(d) * w).sum::<f64>();
    let means: Vec<_> = detours.iter().map(mean).collect();
    let mut ranked: Vec<(f64, usize)> = covers.iter().map(|cover| cover.iter().map(|&n| -means[usize::from(n)]).sum()).zip(0..).collect();
    ranked.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    ranked.truncate(knob("SHORT", 400.0) as usize);

    let base = knob("BASE", 4.0);
    let cap = knob("CAP", 2.0);
    let shares: Vec<_> = (0..=255u8).map(|n| base.powf(f64::from(n as i8).min(cap)) as f32).collect();
    let left_by = |cover: &Vec<u16>| -> Vec<f32> {
        let mut lost = known.clone();
        for &number in cover {
            lost.iter_mut().zip(&detours[usize::from(number)]).for_each(|(lost, found)| *lost = lost.wrapping_sub(*found));
        }
        lost.iter().zip(&weights).map(|(&lost, &weight)| shares[usize::from(lost)] * weight as f32).collect()
    };
    let lefts: Vec<_> = ranked.iter().map(|&(_, cover)| left_by(&covers[cover])).collect();
    let mut chosen: Vec<usize> = Vec::new();
    for round in 0..count * knob("ROUNDS", 2.0) as usize {
        if round >= count { chosen.remove(0); }
        let mut left = vec![f32::MAX; weights.len()];
        for &c in &chosen { left.iter_mut().zip(&lefts[c]).for_each(|(a, b)| *a = a.min(*b)); }
        let score = |c: usize| left.iter().zip(&lefts[c]).map(|(a, b)| a.min(*b)).sum::<f32>();
        let best = (0..lefts.len()).map(|c| (score(c), c)).min_by(|a, b| a.0.total_cmp(&b.0));
        chosen.extend(best.map(|b| b.1));
    }
    chosen.into_iter().map(|c| ranked[c].1).collect()
}
