//! An optimal sliding-tile solver on vector instructions and pattern databases.
