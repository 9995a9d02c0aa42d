//! Many regular expressions. One automaton for all of them has too many states, so a name is first matched against
//! their outlines: the literal texts that each needs, in their order.

use super::globs::{Globs, Retired};
use anyhow::{Context, Result};
use regex_automata::{Anchored, Input, MatchKind, PatternID, PatternSet, meta, nfa::thompson::WhichCaptures};
use regex_syntax::{
    ParserBuilder,
    hir::{Class, Dot, Hir, HirKind, Look, Repetition},
};
use std::collections::BTreeSet;

/// The most expressions that are tried one by one on a name, before all are tried at once.
const TRIES: usize = 16;

/// The expressions are numbered from 0, in the order in which they were given.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    /// The outlines that say all that their expression says.
    whole: Globs,
    /// The other outlines, and their expressions.
    rough: Globs,
    regex: Option<meta::Regex>,
}

/// Parses an expression. Names are ASCII, so it gets Unicode's large classes only if it asks for them.
pub fn syntax_of(pattern: &str) -> Result<Hir> {
    let parse = |unicode| Ok(ParserBuilder::new().unicode(unicode).utf8(false).build().parse(pattern)?);
    parse(false).or_else(|_: anyhow::Error| parse(true))
}

impl Patterns {
    pub fn new(expressions: impl Iterator<Item = Result<Hir>>) -> Result<Self> {
        let any = Repetition { min: 0, max: None, greedy: false, sub: Hir::dot(Dot::AnyByte).into() };
        let (mut outlines, mut rough) = (Vec::new(), Vec::new());
        for expression in expressions {
            let expression = expression?;
            let outline = Outline::of(&expression);
            // Only an anchored search can ask for a single expression.
            let anchored = || Hir::concat(vec![Hir::repetition(any.clone()), expression]);
            rough.push(if outline.is_rough { anchored() } else { Hir::fail() });
            outlines.push(outline);
        }
        let globs = |is_rough| {
            Globs::new(outlines.iter().map(|it| (it.is_rough == is_rough).then(|| it.glob.clone())))
        };
        let config = meta::Config::new()
            .match_kind(MatchKind::All)
            .which_captures(WhichCaptures::None)
            .utf8_empty(false)
            .auto_prefilter(false)
            .nfa_size_limit(Some(64 << 20))
            .hybrid_cache_capacity(32 << 20);
        let regex = meta::Builder::new().configure(config).build_many_from_hir(&rough);
        Ok(Self {
            whole: globs(false),
            rough: globs(true),
            regex: Some(regex.context("the list is too large")?),
        })
    }

    /// The lowest `wanted` number of an expression that matches `name`.
    pub fn first(&self, name: &str, wanted: impl Fn(u32) -> bool) -> Option<u32> {
        let mut first = u32::MAX;
        self.search(name, &Default::default(), |_, id| {
            if id < first && wanted(id) {
                first = id;
            }
            first
        });
        (first != u32::MAX).then_some(first)
    }

    /// The numbers of the expressions that match `name`.
    pub fn all(&self, name: &str) -> BTreeSet<u32> {
        let mut all = BTreeSet::new();
        self.search(name, &Default::default(), |_, id| {
            all.insert(id);
            u32::MAX
        });
        all
    }

    /// Tells by its number whether an expression matches any of `names`.
    pub fn used_by<'a>(&self, names: impl Iterator<Item = &'a str>) -> impl Fn(u32) -> bool {
        let retired = [self.whole.none_retired(), self.rough.none_retired()];
        for name in names {
            self.search(name, &retired, |is_rough, id| {
                (if is_rough { &self.rough } else { &self.whole })
                    .retire(id, &retired[usize::from(is_rough)]);
                u32::MAX
            });
        }
        move |id| retired.iter().any(|retired| retired.has(id))
    }

    /// As [`Globs::search`]. `found` is also told whether the outline is rough.
    fn search(&self, name: &str, retired: &[Retired; 2], mut found: impl FnMut(bool, u32) -> u32) {
        let Some(regex) = &self.regex else { return };
        self.whole.search(name, &retired[0], |id| found(false, id));
        let (mut tries, mut limit) = (0, u32::MAX);
        self.rough.search(name, &retired[1], |id| {
            tries += 1;
            if tries > TRIES {
                return 0;
            }
            if regex.is_match(Input::new(name).anchored(Anchored::Pattern(PatternID::must(id as usize)))) {
                limit = found(true, id);
            }
            limit
        });
        let input = Input::new(name).anchored(Anchored::Yes);
        if tries > TRIES && regex.is_match(input.clone()) {
            let mut all = PatternSet::new(regex.pattern_len());
            regex.which_overlapping_matches(&input, &mut all);
            for id in all.iter().map(|id| id.as_u32()) {
                if id >= limit {
                    break;
                }
                limit = found(true, id);
            }
        }
    }
}

/// A glob that matches every name that an expression matches.
struct Outline {
    glob: String,
    /// Whether it may match other names too.
    is_rough: bool,
}

impl Outline {
    fn of(expression: &Hir) -> Self {
        let mut parts = match expression.kind() {
            HirKind::Concat(parts) => &parts[..],
            _ => std::slice::from_ref(expression),
        };
        let is = |part: Option<&Hir>, look| part.is_some_and(|part| *part.kind() == HirKind::Look(look));
        let (starts, ends) = (is(parts.first(), Look::Start), is(parts.last(), Look::End));
        parts = &parts[usize::from(starts)..parts.len() - usize::from(ends)];
        let mut outline = Self { glob: if starts { "" } else { "*" }.into(), is_rough: false };
        parts.iter().for_each(|part| outline.add(part));
        outline.glob += if ends { "" } else { "*" };
        outline
    }

    fn add(&mut self, part: &Hir) {
        match part.kind() {
            HirKind::Literal(text) => text.0.iter().for_each(|&byte| match byte {
                b' '..=b'~' if byte != b'*' => self.glob.push(byte.into()),
                _ => self.add_unknown(),
            }),
            HirKind::Concat(parts) => parts.iter().for_each(|part| self.add(part)),
            HirKind::Capture(group) => self.add(&group.sub),
            HirKind::Repetition(Repetition { min: 0, max: None, sub, .. }) if is_any_character(sub) => {
                self.glob.push('*');
            }
            HirKind::Repetition(Repetition { min: 1.., sub, .. }) => {
                self.add(sub);
                self.add_unknown();
            }
            _ => self.add_unknown(),
        }
    }

    fn add_unknown(&mut self) {
        self.glob.push('*');
        self.is_rough = true;
    }
}

fn is_any_character(part: &Hir) -> bool {
    matches!(part.kind(), HirKind::Class(Class::Bytes(class))
        if class.iter().any(|range| range.start() <= b' ' && range.end() >= b'~'))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Rng;
    use regex::Regex;

    #[test]
    fn outlines_change_no_match() {
        let mut rng = Rng::for_case(0, "patterns");
        let mut text = |parts: &[&str], most| {
            String::from_iter((0..rng.range(1..=most)).map(|_| parts[rng.range(0..=parts.len() - 1)]))
        };
        let parts =
            Vec::from_iter(r"a b ab \. . .* ^ $ (a|b\.) (ab)+ b? \w{2} [^a] \b \pL (?i:A) \* |b".split(' '));
        for count in [1, 4, 80].repeat(5) {
            let texts = Vec::from_iter((0..count).map(|_| text(&parts, 5)));
            let each = Vec::from_iter(texts.iter().map(|text| Regex::new(text).unwrap()));
            let patterns = Patterns::new(texts.iter().map(|text| syntax_of(text))).unwrap();
            let names = Vec::from_iter((0..30).map(|_| text(&["a", "b", "."], 7)));
            for (name, from) in names.iter().zip([0, count / 2].repeat(15)) {
                let first = (from..count).find(|&id| each[id as usize].is_match(name));
                assert_eq!(patterns.first(name, |id| id >= from), first, "{name} {texts:?}");
            }
            let is_used = patterns.used_by(names.iter().map(String::as_str));
            for (id, regex) in (0..).zip(&each) {
                assert_eq!(is_used(id), names.iter().any(|name| regex.is_match(name)), "{regex}");
            }
        }
    }
}
