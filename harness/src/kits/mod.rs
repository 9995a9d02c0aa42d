//! Pieces that several areas share.

pub mod atomic;
pub mod command;
pub mod hold;
pub mod misuse;
pub mod printed;
pub mod rendezvous;
pub mod storage;
pub mod tracked;
pub mod usm;
