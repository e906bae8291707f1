//! The known answers in `tiles/`.

use super::Checker;

pub(super) fn check(_checker: &mut Checker) {}
