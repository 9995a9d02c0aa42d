//! Texts in which `*` stands for any text, kept in a trie, so that a name meets only those that begin to match it.
//!
//! The pieces between the stars are each matched at their earliest place, which is never a worse choice than a
//! later one. So a search enters each star of the trie once at most.

use super::Texts;
use std::{cell::Cell, cmp::Reverse, collections::BinaryHeap};

const STAR: u8 = b'*';
/// Ends every glob and every name.
const END: u8 = b'\n';
/// Goes back to the start of the name. A glob of many pieces begins with its longest and this mark, so that few
/// names get as far as the others.
const RESTART: u8 = b'\r';
/// The most bytes of a piece that are put before [`RESTART`].
const FIRST_LOOK: usize = 12;
/// About the most inner nodes. Where the globs would need more, a leaf holds several of them.
const NODES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// A bit for each byte that has a child. A leaf has none.
    bytes: [u64; 2],
    /// The index of the first child. The others follow it.
    children: u32,
    /// The globs below this node, as a range of `Globs::ids`.
    start: u32,
    count: u32,
    /// The lowest of their numbers.
    least: u32,
}

impl Node {
    fn is_leaf(&self) -> bool {
        self.bytes == [0; 2]
    }

    fn child(&self, byte: u8) -> Option<usize> {
        let bytes = u128::from(self.bytes[1]) << 64 | u128::from(self.bytes[0]);
        let bit = 1_u128.checked_shl(byte.into()).filter(|bit| bytes & bit != 0)?;
        Some((self.children + (bytes & (bit - 1)).count_ones()) as usize)
    }
}

/// The globs are numbered from 0, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    texts: Texts,
    ids: Vec<u32>,
    nodes: Vec<Node>,
}

/// The globs that searches are to leave out. The default leaves out none.
#[derive(Default)]
pub struct Retired {
    globs: Vec<Cell<bool>>,
    /// How many there are below each node.
    below: Vec<Cell<u32>>,
}

impl Retired {
    pub fn has(&self, id: u32) -> bool {
        self.globs.get(id as usize).is_some_and(Cell::get)
    }
}

impl Globs {
    /// A glob is printable ASCII. `None` only takes up a number.
    pub fn new(globs: impl Iterator<Item = Option<String>>) -> Self {
        let (mut texts, mut ids) = (Texts::default(), Vec::new());
        for glob in globs {
            let id = texts.push(&glob.as_deref().map(encoded).unwrap_or_default());
            ids.extend(glob.map(|_| id));
        }
        let mut nodes = vec![Node { count: ids.len() as u32, ..Node::default() }];
        let (mut open, leaf) = (vec![(0, 0)], 1 + texts.bytes() / NODES);
        while let Some((index, depth)) = open.pop() {
            let Node { mut start, count, .. } = nodes[index];
            let below = &mut ids[start as usize..][..count as usize];
            nodes[index].least = below.iter().copied().min().unwrap_or_default();
            if below.len() <= leaf || texts.get(below[0]).len() == depth {
                below.sort_unstable();
                continue;
            }
            let byte = |&id: &u32| texts.get(id).as_bytes()[depth];
            below.sort_by_cached_key(byte);
            nodes[index].children = nodes.len() as u32;
            for alike in below.chunk_by(|a, b| byte(a) == byte(b)) {
                let byte = usize::from(byte(&alike[0]));
                nodes[index].bytes[byte / 64] |= 1 << (byte % 64);
                open.push((nodes.len(), depth + 1));
                nodes.push(Node { start, count: alike.len() as u32, ..Node::default() });
                start += alike.len() as u32;
            }
        }
        Self { texts, ids, nodes }
    }

    pub fn is_empty(&self) -> bool {
        self.ids.is_empty()
    }

    /// The lowest number of a glob that matches `name`.
    pub fn first(&self, name: &str) -> Option<u32> {
        let mut first = None;
        self.search(name, &Retired::default(), |id| *first.insert(id));
        first
    }

    /// Tells `found` of the globs that match `name`, perhaps more than once. It answers with the number below which
    /// it wants more.
    pub fn search(&self, name: &str, retired: &Retired, mut found: impl FnMut(u32) -> u32) {
        if self.is_empty() {
            return;
        }
        let (name, mut limit) = ([name.as_bytes(), &[END]].concat(), u32::MAX);
        // Nodes after a mark, each with its lowest number, depth, place in the name, and whether that is a star.
        let (mut open, mut reached) = (BinaryHeap::from([Reverse((0, 0, 0, 0, false))]), Vec::new());
        while let Some(Reverse((_, top, top_depth, from, floats))) = open.pop() {
            let node: &Node = &self.nodes[top];
            let scans = floats && !node.is_leaf();
            let starts = from..if scans { name.len() } else { from + 1 };
            for start in starts.filter(|&start| !scans || node.child(name[start]).is_some()) {
                let (mut next, mut depth, mut at) =
                    (Some(top), top_depth - usize::from(floats && !scans), start);
                while let Some(index) = next {
                    let node = &self.nodes[index];
                    if node.least >= limit || retired.below.get(index).is_some_and(|n| n.get() == node.count)
                    {
                        break;
                    }
                    if node.is_leaf() {
                        for &id in &self.ids[node.start as usize..][..node.count as usize] {
                            if id >= limit {
                                break;
                            }
                            if !retired.has(id) && matches(&self.texts.get(id).as_bytes()[depth..], &name, at)
                            {
                                limit = found(id);
                            }
                        }
                        break;
                    }
                    reached.extend(node.child(STAR).map(|child| (child, depth + 1, at, true)));
                    reached.extend(node.child(RESTART).map(|child| (child, depth + 1, 0, false)));
                    let byte = name.get(at).filter(|byte| ![STAR, RESTART].contains(byte));
                    (next, depth, at) = (byte.and_then(|&byte| node.child(byte)), depth + 1, at + 1);
                }
            }
            reached.sort_unstable();
            reached.dedup_by_key(|(index, ..)| *index);
            let ranked = |(index, depth, at, floats): (usize, _, _, _)| {
                Reverse((self.nodes[index].least, index, depth, at, floats))
            };
            open.extend(reached.drain(..).map(ranked).filter(|entry| entry.0.0 < limit));
        }
    }

    /// A record for [`Self::retire`].
    pub fn none_retired(&self) -> Retired {
        let globs = vec![Cell::new(false); self.texts.count() as usize];
        Retired { globs, below: vec![Cell::new(0); self.nodes.len()] }
    }

    pub fn retire(&self, id: u32, retired: &Retired) {
        if retired.globs[id as usize].replace(true) {
            return;
        }
        let (mut next, mut bytes) = (Some(0), self.texts.get(id).bytes());
        while let Some(index) = next {
            retired.below[index].update(|count| count + 1);
            next = bytes.next().and_then(|byte| self.nodes[index].child(byte));
        }
    }
}

/// The glob as the trie holds it.
fn encoded(glob: &str) -> String {
    let mut bytes = Vec::from(glob);
    bytes.dedup_by(|a, b| [*a, *b] == [STAR; 2]);
    let later_pieces = || bytes.split(|&byte| byte == STAR).skip(1);
    let longest = later_pieces().max_by_key(|piece| piece.len()).filter(|_| later_pieces().count() > 2);
    let look =
        longest.map(|piece| [&[STAR], &piece[piece.len().saturating_sub(FIRST_LOOK)..], &[RESTART]].concat());
    String::from_utf8([&look.unwrap_or_default(), &bytes, &[END][..]].concat()).expect("a glob is ASCII")
}

/// Whether the rest of an encoded glob matches `name` from `at` on.
fn matches(glob: &[u8], name: &[u8], mut at: usize) -> bool {
    // The start of the piece after the last star, and where in the name it is being tried.
    let (mut index, mut tried) = (0, None);
    while let Some(&byte) = glob.get(index) {
        index += 1;
        match (byte, tried) {
            (STAR, _) => tried = Some((index, at)),
            (RESTART, _) => (at, tried) = (0, None),
            _ if name.get(at) == Some(&byte) => at += 1,
            (_, Some((piece, from))) => {
                let Some(next) = (from + 1..name.len()).find(|&next| name[next] == glob[piece]) else {
                    return false;
                };
                (index, at, tried) = (piece, next, Some((piece, next)));
            }
            (_, None) => return false,
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;
    use wildmatch::WildMatch;

    #[test]
    fn the_trie_finds_what_trying_every_glob_finds() {
        let mut rng = Rng::for_case(0, "globs");
        let mut text = |letters: &[u8]| {
            String::from_iter(
                (0..rng.range(0..=9)).map(|_| char::from(letters[rng.range(0..=letters.len() - 1)])),
            )
        };
        for count in [1, 2, 5, 30, 300].repeat(6) {
            let texts = Vec::from_iter((0..count).map(|_| text(b"ab.**")));
            let globs = Globs::new(texts.iter().cloned().map(Some));
            let (retired, mut matched) = (globs.none_retired(), vec![false; count]);
            for name in (0..40).map(|_| text(b"ab.")) {
                let all = Vec::from_iter((0..count).filter(|&id| WildMatch::new(&texts[id]).matches(&name)));
                assert_eq!(globs.first(&name), all.first().map(|&id| id as u32), "{name} {texts:?}");
                all.into_iter().for_each(|id| matched[id] = true);
                globs.search(&name, &retired, |id| {
                    globs.retire(id, &retired);
                    u32::MAX
                });
                assert!((0..).zip(&matched).all(|(id, &is)| retired.has(id) == is), "{name} {texts:?}");
            }
        }
    }
}
