//! `deepen route`, end to end.
#![cfg(feature = "routing")]

use assert_cmd::assert::Assert;
use assert_cmd::cargo::cargo_bin_cmd;
use serde_json::Value;

/// Two customers on each axis, and room for two in a vehicle.
const FILE: &str = "TYPE: CVRP\nDIMENSION: 5\nEDGE_WEIGHT_TYPE: EUC_2D\nCAPACITY: 10
NODE_COORD_SECTION\n1 0 0\n2 0 10\n3 0 20\n4 10 0\n5 20 0
DEMAND_SECTION\n1 0\n2 5\n3 5\n4 5\n5 5\nDEPOT_SECTION\n1\n-1\nEOF\n";

fn route(args: &[&str], file: &str) -> Assert {
    cargo_bin_cmd!("deepen")
        .args(["route", "-"])
        .args(args)
        .write_stdin(file)
        .assert()
}

#[test]
fn running_out_the_time_is_the_normal_end() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("routes.svg");
    let run = route(&["--timeout", "50ms", "--svg", svg.to_str().unwrap()], FILE).success();
    let text = String::from_utf8_lossy(&run.get_output().stdout);
    assert!(
        text.starts_with("Route #1: ") && text.ends_with("\nCost 80\n"),
        "{text}"
    );
    assert_eq!(
        std::fs::read_to_string(svg)
            .unwrap()
            .matches("<circle")
            .count(),
        4
    );
}

#[test]
fn json_gives_the_routes_and_claims_no_proof() {
    let run = route(&["--iterations", "100", "--json"], FILE).success();
    let mut record: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    let mut routes: Vec<Vec<u32>> = serde_json::from_value(record["routes"].take()).unwrap();
    routes.iter_mut().for_each(|route| route.sort_unstable());
    routes.sort();
    assert_eq!(routes, [[1, 2], [3, 4]]);
    assert_eq!(record["iterations"], 100);
    assert_eq!(record["optimal"], false);
}

#[test]
fn another_variant_is_refused_by_name() {
    let run = route(&[], &FILE.replace("CVRP", "VRPTW"))
        .code(2)
        .stdout("");
    assert!(
        String::from_utf8_lossy(&run.get_output().stderr).contains("stdin: line 1: TYPE VRPTW")
    );
}
