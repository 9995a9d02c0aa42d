//! One name's way through a trie of globs.
//!
//! The pieces between the stars are each matched at their earliest place, which is never a worse choice than a
//! later one. So a search enters each star of the trie once at most.

use super::{
    globs::{Globs, RESTART, Retired, STAR},
    subject::Subject,
};
use std::{cmp::Reverse, collections::BinaryHeap};

const MARKS: u128 = 1 << STAR | 1 << RESTART;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    node: usize,
    /// How many bytes of the name, and of the node's globs, are behind.
    at: usize,
    depth: usize,
    /// Whether the last of those was a star.
    floats: bool,
}

pub(super) struct Search<'a, F> {
    pub globs: &'a Globs,
    pub retired: &'a Retired,
    pub name: &'a Subject,
    /// Only globs with lower numbers are wanted.
    pub limit: u32,
    /// Takes a glob that matches, and gives the new limit.
    pub found: F,
}

impl<F: FnMut(u32) -> u32> Search<'_, F> {
    /// Goes from mark to mark, to the lowest numbers first.
    pub fn run(mut self) {
        let root = Place { node: 0, at: 0, depth: 0, floats: false };
        let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, root))]), Vec::new());
        while let Some(Reverse((_, place))) = open.pop().filter(|Reverse((least, _))| *least < self.limit) {
            if !place.floats {
                self.follow(place, &mut reached);
            } else if self.globs.nodes[place.node].is_leaf() {
                self.follow(Place { depth: place.depth - 1, ..place }, &mut reached);
            } else {
                self.scan(place, &mut reached);
            }
            reached.sort_unstable();
            reached.dedup_by_key(|place| place.node);
            open.extend(reached.drain(..).map(|place| Reverse((self.globs.nodes[place.node].least, place))));
        }
    }

    fn wants(&self, node: usize) -> bool {
        let below = &self.globs.nodes[node];
        below.least < self.limit && !self.retired.has_all_below(node, below.count)
    }

    /// Follows the pieces after a star from each place at which they may start.
    fn scan(&mut self, star: Place, reached: &mut Vec<Place>) {
        let nodes = &self.globs.nodes;
        let mut bytes = nodes[star.node].bytes & self.name.bytes;
        while bytes != 0 {
            let (byte, mut at) = (bytes.trailing_zeros() as u8, star.at);
            bytes &= bytes - 1;
            let node = nodes[star.node].child(byte).expect("the byte is one of the node's");
            let ends_piece = !nodes[node].is_leaf() && nodes[node].bytes & !MARKS == 0;
            while self.wants(node)
                && let Some(start) = self.name.find(byte, at)
            {
                at = start + 1;
                self.follow(Place { node, at, depth: star.depth + 1, floats: false }, reached);
                if ends_piece {
                    break;
                }
            }
        }
    }

    /// Goes down along the name's bytes, and notes the marks on the way.
    fn follow(&mut self, Place { node: mut index, mut at, mut depth, .. }: Place, reached: &mut Vec<Place>) {
        while self.wants(index) {
            let node = &self.globs.nodes[index];
            if node.is_leaf() {
                for &id in self.globs.below(node) {
                    if id >= self.limit {
                        break;
                    }
                    if !self.retired.has(id)
                        && matches(&self.globs.texts.get(id).as_bytes()[depth..], self.name, at)
                    {
                        self.limit = (self.found)(id);
                    }
                }
                return;
            }
            depth += 1;
            if node.bytes & MARKS != 0 {
                let after = |mark, at| {
                    Some(Place {
                        node: node.child(mark).filter(|&it| self.wants(it))?,
                        at,
                        depth,
                        floats: mark == STAR,
                    })
                };
                reached.extend(after(STAR, at).into_iter().chain(after(RESTART, 0)));
            }
            let byte = self.name.text.get(at).filter(|&&byte| byte != STAR && byte != RESTART);
            let Some(child) = byte.and_then(|&byte| node.child(byte)) else { return };
            (index, at) = (child, at + 1);
        }
    }
}

/// Whether the rest of an encoded glob matches `name` from `at` on.
fn matches(glob: &[u8], name: &Subject, mut at: usize) -> bool {
    // The start of the piece after the last star, and where in the name it is being tried.
    let (mut index, mut tried) = (0, None);
    while let Some(&byte) = glob.get(index) {
        index += 1;
        match (byte, tried) {
            (STAR, _) => tried = Some((index, at)),
            (RESTART, _) => (at, tried) = (0, None),
            _ if name.text.get(at) == Some(&byte) => at += 1,
            (_, Some((piece, from))) => {
                let Some(next) = name.find(glob[piece], from + 1) else {
                    return false;
                };
                (index, at, tried) = (piece, next, Some((piece, next)));
            }
            (_, None) => return false,
        }
    }
    true
}
