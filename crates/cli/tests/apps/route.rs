//! `deepen route`, end to end.

use crate::piped;

/// Two customers on each axis, and room for two in a vehicle.
const FILE: &str = "TYPE: CVRP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nCAPACITY: 10
NODE_COORD_SECTION\n1 0 0\n2 0 10\n3 0 20\n4 10 0\n5 20 0
DEMAND_SECTION\n1 0\n2 5\n3 5\n4 5\n5 5\nDEPOT_SECTION\n1\n-1\nEOF\n";

#[test]
fn running_out_the_time_is_the_normal_end() {
    let run = piped("route - --timeout 50ms --memory 1B --svg r.svg", FILE);
    assert_eq!(run.file("r.svg").matches("<circle").count(), 4);
    let text = run.exits(0);
    assert!(
        text.starts_with("Route #1: ") && text.ends_with("\nCost 80\n"),
        "{text}"
    );
}

#[test]
fn json_gives_the_routes_and_claims_no_proof() {
    let mut record = piped("route - --iterations 100 --json", FILE)
        .records()
        .remove(0);
    let mut routes: Vec<Vec<u32>> = serde_json::from_value(record["routes"].take()).unwrap();
    routes.iter_mut().for_each(|route| route.sort_unstable());
    routes.sort();
    assert_eq!(routes, [[1, 2], [3, 4]]);
    assert_eq!(record["iterations"], 100);
    assert_eq!(record["optimal"], false);
}

#[test]
fn a_tiny_instance_does_not_use_up_the_default_time() {
    let record = piped("route - --json", FILE).records().remove(0);
    assert_eq!(record["cost"], 80);
    assert!(record["iterations"].as_u64().unwrap() < 30_000, "{record}");
}

#[test]
fn another_variant_is_refused_by_name() {
    let run = piped("route -", &FILE.replace("CVRP", "VRPTW"));
    assert!(run.err.contains("stdin: line 1: TYPE VRPTW"), "{}", run.err);
    assert_eq!(run.exits(2), "");
}
