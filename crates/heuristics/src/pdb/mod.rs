//! Additive pattern databases.
