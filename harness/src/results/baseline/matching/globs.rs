//! Texts in which `*` stands for any text, kept in a trie, so that a name meets only those that begin to match it.

use super::{Texts, search::Search, subject::Subject};
use std::cell::Cell;

pub(super) const STAR: u8 = b'*';
/// Ends every glob and every name.
const END: u8 = b'\n';
/// Goes back to the start of the name. A glob of many pieces begins with its longest and this mark, so that few
/// names get as far as the others.
pub(super) const RESTART: u8 = b'\r';
/// The most bytes of a piece that are put before [`RESTART`].
const FIRST_LOOK: usize = 12;
/// About the most inner nodes. Where the globs would need more, a leaf holds several of them.
const NODES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// A bit for each byte that has a child. A leaf has none.
    pub bytes: u128,
    /// The index of the first child. The others follow it.
    children: u32,
    /// The globs below this node, as a range of `Globs::ids`.
    start: u32,
    pub count: u32,
    /// The lowest of their numbers.
    pub least: u32,
}

impl Node {
    pub fn is_leaf(&self) -> bool {
        self.bytes == 0
    }

    pub fn child(&self, byte: u8) -> Option<usize> {
        let bit = 1_u128.checked_shl(byte.into()).filter(|bit| self.bytes & bit != 0)?;
        Some((self.children + (self.bytes & (bit - 1)).count_ones()) as usize)
    }
}

/// The globs are numbered from 0, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    pub(super) texts: Texts,
    ids: Vec<u32>,
    pub(super) nodes: Vec<Node>,
}

/// The globs that searches are to leave out. The default leaves out none.
#[derive(Default)]
pub struct Retired {
    globs: Vec<Cell<bool>>,
    /// How many there are below each node.
    below: Vec<Cell<u32>>,
}

impl Retired {
    pub(super) fn has_all_below(&self, node: usize, count: u32) -> bool {
        self.below.get(node).is_some_and(|retired| retired.get() == count)
    }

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
                nodes[index].bytes |= 1 << byte(&alike[0]);
                open.push((nodes.len(), depth + 1));
                nodes.push(Node { start, count: alike.len() as u32, ..Node::default() });
                start += alike.len() as u32;
            }
        }
        Self { texts, ids, nodes }
    }

    /// The numbers of a node's globs. Those of a leaf are sorted.
    pub(super) fn below(&self, node: &Node) -> &[u32] {
        &self.ids[node.start as usize..][..node.count as usize]
    }

    /// The lowest number of a glob that matches `name`.
    pub fn first(&self, name: &str) -> Option<u32> {
        let (name, retired) = (&self.subject(name)?, &Retired::default());
        // Where many globs match, one of the first few does, and the others need no visit.
        let limits = [32, 1024].into_iter().filter(|limit| limit * 8 < self.texts.count());
        limits.chain([u32::MAX]).find_map(|limit| {
            let mut first = None;
            Search { globs: self, retired, name, limit, found: |id| *first.insert(id) }.run();
            first
        })
    }

    /// Tells `found` of the globs that match `name`, perhaps more than once. It answers with the number below which
    /// it wants more.
    pub fn search(&self, name: &str, retired: &Retired, found: impl FnMut(u32) -> u32) {
        if let Some(name) = &self.subject(name) {
            Search { globs: self, retired, name, limit: u32::MAX, found }.run();
        }
    }

    /// Without globs there is nothing to search for.
    fn subject(&self, name: &str) -> Option<Subject> {
        (!self.ids.is_empty()).then(|| Subject::new([name.as_bytes(), &[END]].concat()))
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
            for name in (0..40).map(|n| text(b"ab.") + &"c".repeat(n % 2 * 58) + &text(b"ab.")) {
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
