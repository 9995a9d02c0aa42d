//! Pieces that several areas share.

pub mod atomic;
pub mod misuse;
pub mod rendezvous;
pub mod storage;
