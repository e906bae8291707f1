//! The table cache.
