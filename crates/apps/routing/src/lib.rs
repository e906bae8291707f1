//! Capacitated vehicle routing by a genetic algorithm.
