//! Two-player game search.
