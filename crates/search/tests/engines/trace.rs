//! The tree log and the Graphviz drawing.

use deepen_search::{Search, Trace};

use crate::spaces::{Digraph, Ternary};

fn diamond() -> Digraph {
    Digraph::new(&[(0, 3, 9), (0, 1, 1), (1, 0, 0), (1, 3, 1)], &[3])
}

#[test]
fn the_log_shows_each_node_and_its_fate() {
    let mut trace = Trace::new(|node: &usize| format!("node\n{node}"));
    Search::graph(&diamond(), 0)
        .guess(1)
        .observer(&mut trace)
        .ida()
        .unwrap();
    let expected = "\
pass 1, bound 1
  node 0  g=0 h=0
    node 3  g=9 h=0  cut off
    node 1  g=1 h=0
      node 0  g=1 h=0  duplicate
      node 3  g=2 h=0  cut off
pass 2, bound 2
  node 0  g=0 h=0
    node 3  g=9 h=0  cut off
    node 1  g=1 h=0
      node 0  g=1 h=0  duplicate
      node 3  g=2 h=0  goal
";
    assert_eq!(trace.log().to_string(), expected);
}

#[test]
fn the_drawing_has_a_cluster_for_each_pass_and_escapes_labels() {
    let mut trace = Trace::new(|_: &usize| "\"];\\N&lt;\n".to_string());
    Search::graph(&diamond(), 0)
        .observer(&mut trace)
        .ida()
        .unwrap();
    let dot = trace.graphviz().to_string();
    assert_eq!(dot.matches("subgraph cluster_").count(), 3);
    assert!(
        dot.contains(r#"n0 [label="\"];\\N&amp;lt;\n\ng=0 h=0""#),
        "{dot}"
    );
    assert_eq!(
        dot.lines()
            .filter(|line| line.contains("->") && line.contains("penwidth"))
            .count(),
        2
    );
}

#[test]
fn best_first_searches_are_traced_in_the_order_of_expansion() {
    let mut trace = Trace::new(usize::to_string);
    Search::graph(&diamond(), 0)
        .observer(&mut trace)
        .astar()
        .unwrap();
    assert_eq!(
        trace.log().to_string(),
        "pass 1\n  0  g=0 h=0\n    1  g=1 h=0\n      3  g=2 h=0  goal\n"
    );
}

#[test]
fn the_cap_ends_the_record_and_not_the_search() {
    let problem = Ternary(|node| node == 5000);
    let mut trace = Trace::new(u64::to_string).max_nodes(10);
    let watched = Search::tree(&problem, 0)
        .observer(&mut trace)
        .ida()
        .unwrap();
    let unwatched = Search::tree(&problem, 0).ida().unwrap();
    assert_eq!(
        (watched.solution, watched.stats.counts),
        (unwatched.solution, unwatched.stats.counts)
    );
    assert!(trace.is_truncated());
    assert!(
        trace
            .log()
            .to_string()
            .ends_with("(only the first 10 nodes are shown)\n")
    );
}
