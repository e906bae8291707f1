//! The known answers in `knight/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
