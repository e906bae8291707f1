//! Bit-packed sliding-tile boards, goals, moves and notation.
