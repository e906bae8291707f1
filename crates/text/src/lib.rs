#![doc = include_str!("../README.md")]

mod escape;
mod fields;
mod file_kind;
mod lines;
mod titles;

pub use escape::{escape, excerpt};
pub use fields::{Field, could_be_data, fields, is_missing, is_number, without_comment};
pub use file_kind::{FileKind, OtherFileKind};
pub use lines::{LineCause, LineError, Lines, TextLine};
pub use titles::{HELD_BOARDS, counts_columns, has_sides, is_markup, names_goal, stated_sides};
