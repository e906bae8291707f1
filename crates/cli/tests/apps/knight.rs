//! `deepen knight`, end to end.

use serde_json::{Value, json};

use crate::piped;

fn knight(args: &str, code: i32) -> String {
    piped(&format!("knight {args}"), "").exits(code)
}

fn record(args: &str, code: i32) -> Value {
    serde_json::from_str(&knight(&format!("{args} --json"), code)).unwrap()
}

#[test]
fn the_grid_numbers_the_squares_of_the_json_tour() {
    let args = "6x5 --from 4,1 --closed";
    let tour: Vec<[usize; 2]> = serde_json::from_value(record(args, 0)["tour"].take()).unwrap();
    let text = knight(args, 0);
    let grid: Vec<Vec<&str>> = text
        .lines()
        .map(|row| row.split_whitespace().collect())
        .collect();
    assert_eq!((tour.len(), tour[0]), (30, [4, 1]));
    for (step, &[x, y]) in tour.iter().enumerate() {
        let [next_x, next_y] = tour[(step + 1) % tour.len()];
        assert_eq!(x.abs_diff(next_x) * y.abs_diff(next_y), 2);
        assert_eq!(grid[y][x], (step + 1).to_string());
    }
}

#[test]
fn counts_are_from_one_square_or_from_all() {
    assert_eq!(
        record("5x5 --count --from 0,0", 0),
        json!({ "status": "solved", "count": 304 })
    );
    assert_eq!(record("5x5 --count", 0)["count"], 1728);
    assert_eq!(record("4x4 --count", 1)["count"], 0);
}

#[test]
fn each_kind_of_failure_has_its_exit_code() {
    assert_eq!(record("7x7 --from 1,0", 1)["status"], "impossible");
    assert!(knight("5x5 --closed", 1).contains("Schwenk"));
    assert_eq!(knight("5x5 --from 5,0", 2), "");
    assert!(knight("1000x1000 --memory 1MiB", 3).contains("memory limit"));
    let stopped = record("8x8 --count --max-nodes 1000", 3);
    assert_eq!(
        (&stopped["status"], &stopped["count"]),
        (&json!("stopped"), &Value::Null)
    );
}
