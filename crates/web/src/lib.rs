#![doc = include_str!("../README.md")]

mod boards;
mod error;
mod lesson;
mod maze;
mod recorder;
mod solving;

#[cfg(target_family = "wasm")]
pub mod bindings;

pub use boards::{Grid, Reach, goal, reach, read_board, shuffle};
pub use error::Error;
pub use lesson::{Algorithm, Ending, Estimate, Lesson, Run, Space, run};
pub use maze::Maze;
pub use recorder::{Event, Node, Pass, Recording, Step};
pub use solving::{Progress, Solved, Task, solve};
