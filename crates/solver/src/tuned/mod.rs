//! The tuned search.
