//! A stored table is trusted if its name, format version and checksum agree, so the bytes under a
//! name must never change within a version.
//!
//! If this fails because a table's layout has changed, rename that kind of table or raise `VERSION`
//! in deepen-tables, and only then update the figures here.
#![cfg(target_endian = "little")]

use std::fs;

use deepen_solver::{Cache, CacheDir, Cancel, Config, Goal, Metric, Solver};

/// The name, the format version and the checksum of tables of every kind.
const PINNED: [(&str, u32, u32); 6] = [
    ("moves-3x4-10", 2, 0xa07b_2f3e),
    ("moves-3x4-12", 2, 0x09a2_c32c),
    ("mtm-3x4-blank0-crossing-2-3-3-3-0", 2, 0x698e_5ced),
    ("mtm-4x3-blank0-crossing-2-3-3-3-0", 2, 0x3d41_8fc6),
    ("pattern-3x4-4-000000f-4", 2, 0x5fff_f163),
    ("pattern-3x4-6-000003f-6", 2, 0x20dd_8c84),
];

#[test]
fn tables_have_the_bytes_of_their_format_version() {
    let folder = tempfile::tempdir().unwrap();
    let goal = Goal::BlankLast.board("3x4".parse().unwrap()).unwrap();
    for (metric, memory) in [(Metric::SingleTile, 24 << 20), (Metric::MultiTile, 3 << 20)] {
        let solver = Solver::new(Config {
            cache: CacheDir::At(folder.path().into()),
            memory: Some(memory),
            ..Config::default()
        });
        // The automata's scratch space grows with the threads.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(2)
            .build()
            .unwrap();
        pool.install(|| solver.prepare(&goal, metric, &Cancel::new()))
            .unwrap();
    }
    let tables = Cache::at(folder.path()).list().unwrap();
    for (name, version, checksum) in PINNED {
        let table = tables.iter().find(|table| table.name == name);
        let file = fs::read(&table.expect(name).path).unwrap();
        let header = [version, checksum].map(u32::to_le_bytes);
        assert_eq!(&file[8..16], header.as_flattened(), "{name}");
    }
    let kind = |name: &str| name.split('-').next().map(str::to_owned);
    for table in &tables {
        let is_pinned = PINNED
            .iter()
            .any(|pinned| kind(pinned.0) == kind(&table.name));
        assert!(is_pinned, "pin a table like {}", table.name);
    }
}
