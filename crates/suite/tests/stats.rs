//! The statistics, against sorted samples and tabulated values.

use std::time::Duration;

use deepen_search::{Counts, Stats, Status, Stop};
use deepen_suite::{Distribution, Ratio, Run, Scoreboard, Summary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// A run that was solved in `length` moves, or else hit the node limit.
fn run(length: Option<u64>, generated: u64, millis: u64) -> Run {
    let status = length.map_or(Status::Stopped(Stop::Nodes), |_| Status::Solved);
    let counts = Counts {
        generated,
        ..Counts::default()
    };
    let stats = Stats {
        counts,
        elapsed: Duration::from_millis(millis),
        ..Stats::default()
    };
    Run {
        status,
        length,
        stats,
    }
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64, share: f64) {
    let found = found.unwrap();
    assert!(
        (found - expected).abs() <= share * expected,
        "{found} is not {expected}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn quantiles_match_a_sorted_sample(logs in prop::collection::vec(-20.0..30.0, 1..300)) {
        let mut values: Vec<_> = logs.into_iter().map(f64::exp).collect();
        let distribution: Distribution = values.iter().copied().collect();
        values.sort_by(f64::total_cmp);
        let n = values.len();
        let p95 = (0..n).find(|i| (i + 1) * 100 >= n * 95).unwrap();
        assert_near(distribution.mean(), values.iter().sum::<f64>() / n as f64, 1e-9);
        assert_near(distribution.median(), (values[(n - 1) / 2] + values[n / 2]) / 2.0, 1e-3);
        assert_near(distribution.p95(), values[p95], 1e-3);
    }
}

#[test]
fn nothing_has_no_statistics() {
    let (empty, ratio) = (Summary::default(), Ratio::default());
    let seconds = &empty.seconds;
    assert_eq!([seconds.mean(), seconds.median(), seconds.p95()], [None; 3]);
    assert_eq!(
        [
            empty.solved_share(),
            empty.branching_factor(),
            ratio.typical()
        ],
        [None; 3]
    );
    assert_eq!(Ratio::from_iter([(2.0, 1.0)]).interval(), None);
}

#[test]
fn intervals_use_the_tabulated_values_of_t() {
    for (pairs, t) in [
        (2, 12.706),
        (4, 3.182),
        (6, 2.571),
        (10, 2.262),
        (30, 2.045),
        (100, 1.984),
    ] {
        // Logarithms of +1 and -1 in turn: mean 0, standard error 1/sqrt(pairs - 1).
        let ratio: Ratio = (0..pairs).map(|i| ((-1f64).powi(i).exp(), 1.0)).collect();
        let margin = ratio.interval().map(|interval| interval.end().ln());
        assert_near(ratio.typical(), 1.0, 1e-9);
        assert_near(margin, t / f64::from(pairs - 1).sqrt(), 2e-3);
    }
}

#[test]
fn branching_factor_recovers_a_uniform_tree() {
    for (generated, length, b) in [(2 + 4 + 8 + 16, 4, 2.0), (9, 9, 1.0), (3, 1, 3.0)] {
        let mut summary = Summary::default();
        summary.add(&run(Some(length), generated, 1));
        summary.add(&run(Some(0), 0, 1));
        assert_near(summary.branching_factor(), b, 1e-6);
    }
}

#[test]
fn stopped_runs_are_neither_averaged_nor_compared() {
    let mut scores = Scoreboard::new(3);
    let stopped = run(None, 1000, 1000);
    scores.add(&[run(Some(5), 80, 20), run(Some(5), 10, 10), stopped]);
    scores.add(&[run(Some(7), 40, 80), run(Some(7), 20, 10), stopped]);
    scores.add(&[stopped, run(Some(9), 900, 900), stopped]);

    let first = &scores.summaries()[0];
    assert_eq!(
        (first.solved(), &first.stopped[..]),
        (2, &[(Stop::Nodes, 1)][..])
    );
    assert_eq!(
        (first.generated.mean(), first.length.median()),
        (Some(60.0), Some(6.0))
    );

    let comparison = scores.compare(0, 1).unwrap();
    assert_eq!(comparison.instances, 2);
    assert_near(comparison.time.typical(), 4.0, 1e-9);
    assert_near(comparison.time.of_totals(), 5.0, 1e-9);
    assert_near(comparison.generated.of_totals(), 4.0, 1e-9);
    assert!(scores.compare(0, 2).is_none());
}
