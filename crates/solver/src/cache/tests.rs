use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use deepen_search::{Cancel, Limits};

use super::{Cache, Damage, Note, Store, TableError, within};

const TABLE: &[u8] = b"the bytes of a table";

/// Gets the table as a new process would. Returns whether it was built, and the notes.
fn fetch(folder: &Path) -> (bool, Vec<String>) {
    let (cache, notes) = (Cache::at(folder), Arc::new(Mutex::new(Vec::new())));
    let heard = notes.clone();
    let hear = move |note: &Note| heard.lock().unwrap().push(note.to_string());
    let mut built = false;
    let build = || {
        built = true;
        Ok(TABLE)
    };
    let table = Store::new(move || Some(cache.clone()), Some(Arc::new(hear))).bytes(
        "t",
        &Cancel::new(),
        build,
    );
    assert_eq!(&table.unwrap()[..], TABLE);
    (built, notes.lock().unwrap().clone())
}

#[test]
fn a_table_is_built_once_however_many_want_it() {
    let folder = tempfile::tempdir().unwrap();
    let builds = AtomicUsize::new(0);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| builds.fetch_add(fetch(folder.path()).0.into(), Ordering::Relaxed));
        }
    });
    assert_eq!(builds.into_inner(), 1);
    assert_eq!(fetch(folder.path()), (false, Vec::new()));
}

#[test]
fn any_flipped_bit_or_lost_end_is_noticed_and_mended() {
    let folder = tempfile::tempdir().unwrap();
    fetch(folder.path());
    let [table] = &Cache::at(folder.path()).list().unwrap()[..] else {
        panic!("one table")
    };
    let intact = fs::read(&table.path).unwrap();
    for at in 0..intact.len() {
        let mut flipped = intact.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &intact[..at]] {
            fs::write(&table.path, damaged).unwrap();
            assert!(table.verify().is_err());
            let (built, notes) = fetch(folder.path());
            assert!(built && notes[0].starts_with("rebuilding"), "{notes:?}");
            assert_eq!(fs::read(&table.path).unwrap(), intact);
        }
    }
}

#[test]
fn a_table_under_another_name_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    fetch(folder.path());
    let cache = Cache::at(folder.path());
    fs::rename(cache.path("t", super::TABLE), cache.path("u", super::TABLE)).unwrap();
    assert!(matches!(
        cache.list().unwrap()[0].verify(),
        Err(Damage::Corrupt)
    ));
}

#[test]
fn without_a_place_to_save_the_table_comes_from_memory() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (built, notes) = fetch(&file.path().join("below a file"));
    assert!(
        built && notes[0].contains("going on from memory"),
        "{notes:?}"
    );
}

#[test]
fn a_killed_writers_file_is_swept_up_and_strangers_files_are_not() {
    let folder = tempfile::tempdir().unwrap();
    let (leftover, stranger) = (
        folder.path().join("t.deepen.table.abc.part"),
        folder.path().join("mine.table"),
    );
    fs::write(&leftover, "half").unwrap();
    fs::write(&stranger, "keep").unwrap();
    fetch(folder.path());
    assert!(!leftover.exists());
    Cache::at(folder.path()).clear().unwrap();
    let left: Vec<_> = fs::read_dir(folder.path())
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert_eq!(left, [stranger]);
}

#[test]
fn a_timeout_ends_the_wait_for_another_builder() {
    let folder = tempfile::tempdir().unwrap();
    let cache = Cache::at(folder.path());
    let builder = cache.lock_file("t").unwrap();
    builder.lock().unwrap();
    let store = Store::new(move || Some(cache.clone()), None);
    let limits = Limits::new().timeout(Duration::from_millis(5));
    let table = within(&limits, |cancel| store.bytes("t", cancel, || Ok(TABLE)));
    assert!(matches!(table, Err(TableError::Cancelled)));
}
