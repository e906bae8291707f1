#![doc = include_str!("../README.md")]

mod components;
pub mod draw;
mod engines;
mod error;
mod finder;
pub mod generate;
mod geometry;
mod graph;
mod grid;
mod landmarks;
mod network;
mod partition;
mod preparation;
pub mod read;
mod space;
mod tables;

pub use deepen_search::{Cancel, Limits, Stats, Stop, TraceFormat};
pub use error::{Error, ReadError};
pub use finder::{Doubt, Engine, Finder, Heuristic, QueryResult, Route, Settings, Status};
pub use geometry::{Directions, Point};
pub use grid::{Grid, GridFinder, Moves, Terrain};
pub use network::{Label, Network, NetworkFinder, Node};
