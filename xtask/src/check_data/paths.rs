//! The known answers in `paths/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
