//! Every engine, heuristic and kind of move against a plain Dijkstra written from the rules.

mod engines;
mod preparing;

use std::collections::HashMap;
use std::fmt::Debug;
use std::hash::Hash;

use deepen_paths::{Engine, Finder, Heuristic, Settings, Status};

fn dijkstra<P: Copy + Eq + Hash>(from: P, steps: &impl Fn(P) -> Vec<(P, f64)>) -> HashMap<P, f64> {
    let (mut done, mut open) = (HashMap::new(), vec![(from, 0.0f64)]);
    while let Some(least) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
        let (place, cost) = open.swap_remove(least);
        done.entry(place).or_insert_with(|| {
            open.extend(steps(place).iter().map(|&(next, step)| (next, cost + step)));
            cost
        });
    }
    done
}

/// Checks the cost of each query, and replays its route.
fn check<P: Copy + Eq + Hash + Debug>(
    finder: &impl Finder<Place = P>,
    from: P,
    targets: &[P],
    steps: &impl Fn(P) -> Vec<(P, f64)>,
) {
    let known = dijkstra(from, steps);
    for &to in targets {
        let answer = finder.find(from, to).unwrap();
        let Some(least) = known.get(&to) else {
            assert_eq!(
                (answer.status, answer.stats.counts.expanded),
                (Status::Unreachable, 0),
                "{from:?} to {to:?}"
            );
            continue;
        };
        assert_eq!(answer.status, Status::Solved, "{from:?} to {to:?}");
        let route = answer.route.unwrap();
        assert!(
            (route.cost - least).abs() < 1e-9,
            "{from:?} to {to:?}: {} for {least}",
            route.cost
        );
        assert_eq!(
            (route.places[0], route.places[route.places.len() - 1]),
            (from, to)
        );
        let step_cost = |pair: &[P]| {
            steps(pair[0])
                .iter()
                .filter(|step| step.0 == pair[1])
                .map(|step| step.1)
                .fold(f64::INFINITY, f64::min)
        };
        assert!(
            (route.places.windows(2).map(step_cost).sum::<f64>() - least).abs() < 1e-9,
            "{:?}",
            route.places
        );
    }
}

fn settings(engine: Engine, heuristic: Heuristic) -> Settings {
    Settings {
        engine,
        heuristic,
        ..Settings::default()
    }
}
