//! Pieces that several areas share.

pub mod atomic;
pub mod rendezvous;
