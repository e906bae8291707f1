//! Costs that are not numbers, are negative, or overflow.

use deepen_search::{Error, Search, Status};

use crate::spaces::Digraph;

#[test]
fn a_negative_cost_is_an_error() {
    for answer in Digraph::new(&[(0, 1, 2), (1, 2, -1)], &[2]).cheapest_by_all() {
        assert_eq!(answer, Err(Error::NegativeCost));
    }
}

#[test]
fn nan_is_an_error() {
    let mut graph = Digraph::new(&[(0, 1, 1.0), (1, 2, 1.0)], &[2]);
    assert_eq!(
        Search::graph(&graph, 0).max_cost(f32::NAN).ida(),
        Err(Error::NotANumber)
    );
    graph.estimates[1] = f32::NAN;
    let bad_cost = Digraph::new(&[(0, 1, f32::NAN)], &[1]);
    for answer in graph
        .cheapest_by_all()
        .into_iter()
        .chain(bad_cost.cheapest_by_all())
    {
        assert_eq!(answer, Err(Error::NotANumber));
    }
}

#[test]
fn overflow_is_an_error_and_not_a_proof_of_no_solution() {
    for answer in Digraph::new(&[(0, 1, 200_u8), (1, 2, 200)], &[2]).cheapest_by_all() {
        assert_eq!(answer, Err(Error::Overflow));
    }
}

#[test]
fn overflow_on_a_path_that_does_not_matter_is_harmless() {
    for answer in Digraph::new(&[(0, 1, 100_u8), (1, 2, 200), (1, 2, 100)], &[2]).cheapest_by_all()
    {
        assert_eq!(answer.unwrap().solution.unwrap().cost, 200);
    }
}

#[test]
fn an_infinite_estimate_marks_a_dead_end() {
    let mut graph = Digraph::new(&[(0, 1, 1.0), (1, 0, 1.0)], &[2]);
    graph.estimates[1] = f64::INFINITY;
    let outcome = Search::tree(&graph, 0)
        .estimate(|&node| graph.estimates[node])
        .ida()
        .unwrap();
    assert_eq!(outcome.status, Status::Exhausted);
}

#[test]
fn a_negative_estimate_does_not_let_a_dear_goal_in() {
    let mut graph = Digraph::new(&[(0, 2, 10), (0, 1, 1), (1, 2, 1)], &[2]);
    graph.estimates[2] = -100;
    for answer in graph.cheapest_by_all() {
        assert_eq!(answer.unwrap().solution.unwrap().cost, 2);
    }
}
