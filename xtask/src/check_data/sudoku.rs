//! The known answers in `sudoku/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
