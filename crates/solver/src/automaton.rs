//! The move automaton.
