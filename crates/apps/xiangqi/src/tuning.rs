//! The weights and their terms, as the tuner reads them.

use deepen_search::game::{Tunable, WeightTable};

use crate::terms::*;
use crate::{Move, Position, evaluate, ordering};

impl Tunable for Position {
    const WEIGHTS: &'static [i16] = &crate::weights::WEIGHTS;
    const TABLES: &'static [WeightTable] = &[
        TEMPO,
        MATERIAL,
        RANK,
        FILE,
        POINT,
        MOBILITY,
        UNPROTECTED,
        THREAT,
        OFFICER_MIX,
        GUARDS,
        ACROSS_RIVER,
        FLANK,
        PALACE,
        CHECK,
        ALIGNED,
        ESCAPES,
        FACING,
        LINKED,
        DANGER,
        PLACEMENT,
        LEAVING,
        ENTERING,
        ATTACKING,
        SACRIFICE,
    ];
    const SCALE: i32 = 200;

    fn value_terms(&self, add: impl FnMut(usize, f32)) {
        evaluate::terms(self, add);
    }

    fn priority_terms(&self, mv: Move, add: impl FnMut(usize, i32)) {
        ordering::MoveOrder::of(self).terms(mv, add);
    }
}
