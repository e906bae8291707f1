//! A table on disk: a header, then its bytes.
//!
//! | Bytes | Content |
//! |---|---|
//! | 0-7 | `deepentb` |
//! | 8-11 | the format version |
//! | 12-15 | CRC-32 of the file's name and the table |
//! | 16-23 | the table's length |
//! | 24-63 | zero |
//!
//! Numbers are in the machine's byte order, as tables are, so that a file from a machine of the
//! other kind counts as outdated.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use memmap2::{Mmap, MmapOptions};

const MAGIC: [u8; 8] = *b"deepentb";
/// Raised whenever the content of any kind of table changes.
const VERSION: u32 = 2;
/// A cache line, so that tables start on one.
const HEADER: usize = 64;
/// The ending of a file that is still being written, or whose writer was killed.
pub(super) const UNFINISHED: &str = "part";

/// Why a stored table cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// It cannot be opened or mapped.
    #[error("it cannot be read: {0}")]
    Unreadable(#[from] io::Error),
    /// It was written by another version.
    #[error("its format is outdated")]
    Outdated,
    /// It is not what was written.
    #[error("its checksum does not match")]
    Corrupt,
}

fn header(path: &Path, table: &[u8]) -> [u8; HEADER] {
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(path.file_name().unwrap_or_default().as_encoded_bytes());
    checksum.update(table);
    let mut header = [0; HEADER];
    header[..8].copy_from_slice(&MAGIC);
    header[8..12].copy_from_slice(&VERSION.to_ne_bytes());
    header[12..16].copy_from_slice(&checksum.finalize().to_ne_bytes());
    header[16..24].copy_from_slice(&(table.len() as u64).to_ne_bytes());
    header
}

/// Maps the table at `path`, having checked every byte.
pub(super) fn read(path: &Path) -> Result<Mmap, Damage> {
    let mut file = File::open(path)?;
    let mut found = [0; HEADER];
    file.read_exact(&mut found).map_err(|_| Damage::Corrupt)?;
    if found[..8] == MAGIC && found[8..12] != VERSION.to_ne_bytes() {
        return Err(Damage::Outdated);
    }
    #[allow(unsafe_code)]
    // SAFETY: a mapped file must not change. Tables are only ever replaced or removed whole, which
    // leaves the mapped one as it is.
    let table = unsafe { MmapOptions::new().offset(HEADER as u64).map(&file)? };
    #[cfg(target_os = "linux")]
    let _ = table.advise(memmap2::Advice::HugePage);
    (found == header(path, &table))
        .then_some(table)
        .ok_or(Damage::Corrupt)
}

/// Writes a table so that `path` has all of it or none. What a power cut may tear, the checksum
/// catches, so there is no need to wait for the disk.
pub(super) fn write(path: &Path, table: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    let stem = format!(
        "{}.",
        path.file_name().unwrap_or_default().to_string_lossy()
    );
    for leftover in fs::read_dir(folder)?.flatten() {
        let name = leftover.file_name();
        if name
            .to_str()
            .is_some_and(|name| name.starts_with(&stem) && name.ends_with(UNFINISHED))
        {
            let _ = fs::remove_file(leftover.path());
        }
    }
    let mut file = tempfile::Builder::new()
        .prefix(&stem)
        .suffix(&format!(".{UNFINISHED}"))
        .make_in(folder, |path| File::create_new(path))?;
    file.as_file_mut().write_all(&header(path, table))?;
    file.as_file_mut().write_all(table)?;
    file.persist(path)?;
    Ok(())
}
