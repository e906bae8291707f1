//! A Gomoku engine that speaks the Gomocup protocol.
