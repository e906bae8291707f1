//! Mazes and roads.

use anyhow::Result;

use super::bench::Bench;
use super::report::Section;

pub(super) fn section(_bench: &mut Bench) -> Result<Section> {
    Ok(Section::new("Mazes and roads", "Not measured."))
}
