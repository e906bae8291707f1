//! Knight's tours on any rectangular board.
