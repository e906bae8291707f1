//! The known answers in `routing/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
