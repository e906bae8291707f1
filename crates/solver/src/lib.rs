#![doc = include_str!("../README.md")]

mod automaton;
mod cache;
mod fast;
mod kernel;
mod mtm;
mod tuned;
