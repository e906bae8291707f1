//! Short solutions without a proof.
