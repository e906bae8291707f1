//! `bench-suite` from its flags to its files.

#![cfg(feature = "bench-suite")]

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn bench_suite(folder: &Path, flags: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.current_dir(folder).env("DEEPEN_CACHE_DIR", folder);
    command
        .args(["bench-suite", "--out", "."])
        .args(flags)
        .output()
        .unwrap()
}

fn read(folder: &Path, name: &str) -> String {
    fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn every_file_tells_of_the_same_runs() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, name) = (folder.path(), "a&b_[1].txt");
    fs::write(folder.join(name), "1 2 3/4 0 6/7 5 8\n8 6 7/2 5 4/3 0 1\n").unwrap();
    let flags = [
        "--instances",
        name,
        "--engines",
        "bfs,ida",
        "--max-nodes",
        "100000",
    ];
    assert!(bench_suite(folder, &flags).status.success());

    let json: Value = serde_json::from_str(&read(folder, "results.json")).unwrap();
    let runs = json["runs"].as_array().unwrap();
    let lengths: Vec<_> = runs.iter().map(|run| run["length"].as_u64()).collect();
    assert_eq!(lengths, [Some(2), Some(2), None, Some(31)]);
    assert_eq!(json["complete"], true);
    assert!(json["setup"]["load_average"].is_string());
    assert_eq!(json["summaries"][0]["length"]["mean"], 2.0);

    let csv = read(folder, "results.csv");
    assert_eq!(csv.lines().count(), 5);
    assert!(csv.contains("8 6 7/2 5 4/3 0 1,bfs,none,stopped,node,,"));

    let (html, markdown) = (read(folder, "report.html"), read(folder, "report.md"));
    assert!(html.contains("a&amp;b_[1].txt") && !html.contains(name));
    assert!(markdown.contains(r"a\&b\_\[1\].txt"));
    assert!(html.contains("1 at node limit") && markdown.contains("1 at node limit"));
    assert!(read(folder, "charts/engines-file-nodes.svg").starts_with("<svg"));
    assert!(bench_suite(folder, &flags).status.success(), "a second run");
}

#[test]
fn files_of_another_kind_are_left_alone() {
    for name in ["report.md", "report.html", "results.csv", "results.json"] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(name), "# My thesis").unwrap();
        let output = bench_suite(folder.path(), &["--sizes", "2x2", "--engines", "ida"]);
        assert!(String::from_utf8_lossy(&output.stderr).contains("write over"));
        assert_eq!(read(folder.path(), name), "# My thesis");
    }
}

#[test]
fn a_bad_file_is_refused_before_earlier_results_are_touched() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("results.csv"), "earlier").unwrap();
    for (boards, cause) in [
        ("1 2/3 0\n1 1/3 0\n", "line 2"),
        ("2 1/3 0\n", "--goal"),
        ("", "no boards"),
    ] {
        fs::write(folder.join("boards.txt"), boards).unwrap();
        let output = bench_suite(folder, &["--instances", "boards.txt"]);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(cause),
            "{message}"
        );
    }
    let output = bench_suite(folder, &["--sizes", "9x9", "--heuristics", "pdb"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("--heuristics pdb"));
    assert_eq!(read(folder, "results.csv"), "earlier");
}

#[test]
fn a_folder_that_another_run_is_writing_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.json");
    fs::write(&path, r#"{"setup":"theirs""#).unwrap();
    let theirs = fs::File::open(&path).unwrap();
    theirs.lock().unwrap();
    let output = bench_suite(folder.path(), &["--sizes", "2x2", "--engines", "ida"]);
    assert!(String::from_utf8_lossy(&output.stderr).contains("another run"));
    drop(theirs);
    assert_eq!(read(folder.path(), "results.json"), r#"{"setup":"theirs""#);
}
