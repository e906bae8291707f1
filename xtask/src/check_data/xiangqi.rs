//! The known answers in `xiangqi/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
