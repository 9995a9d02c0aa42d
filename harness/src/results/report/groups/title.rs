//! The title of a group: its tests, and the parameters that set its cases apart from their others.

use crate::{base::CaseName, results::report::text::counted};
use std::collections::{BTreeMap, BTreeSet};

/// The most values of one parameter, and the most tests, that a title names.
const VALUES: usize = 3;
const TESTS: usize = 3;

/// Such as `12 of 40 cases of svm.svm_migrate with kind=coarse`, and the parameters in it. `members` and `peers` are
/// the ends of names, such as `.kind=coarse`: those of the group's cases, and of all that ran in its tests.
pub(super) fn title(
    tests: &[&str],
    members: &[&str],
    mut peers: Vec<&str>,
) -> (String, Vec<(String, String)>) {
    let mut axes = BTreeMap::<&str, (usize, BTreeSet<&str>)>::new();
    for (key, value) in members.iter().flat_map(|member| params(member)) {
        let (count, values) = axes.entry(key).or_default();
        *count += 1;
        values.insert(value);
    }
    axes.retain(|_, (count, values)| *count == members.len() && values.len() <= VALUES);
    let mut axes = Vec::from_iter(axes.into_iter().map(|(key, (_, values))| (key, Vec::from_iter(values))));
    axes.sort_by_key(|(_, values)| values.len());
    let mut shared = Vec::new();
    for (key, mut values) in axes {
        let fits = |peer: &&str| params(peer).any(|(own, value)| own == key && values.contains(&value));
        let fitting = Vec::from_iter(peers.iter().copied().filter(fits));
        // Several values are worth naming only if they rule out half, or all that are not of the group.
        let is_telling = values.len() == 1 || fitting.len() <= members.len().max(peers.len() / 2);
        if fitting.len() < peers.len() && is_telling {
            peers = fitting;
            values.sort_by_key(|value| value.parse::<u64>().ok());
            shared.push((key.to_owned(), values.join("|")));
        }
    }
    let share = match members.len() {
        2 if peers.len() == 2 => "Both".into(),
        all if all == peers.len() => format!("All {all}"),
        some => format!("{some} of {}", peers.len()),
    };
    let with = Vec::from_iter(shared.iter().map(|(key, values)| format!("{key}={values}"))).join(", ");
    let with = if with.is_empty() { with } else { format!(" with {with}") };
    (format!("{share} cases of {}{with}", named(tests, TESTS)), shared)
}

fn params(end: &str) -> impl Iterator<Item = (&str, &str)> {
    end.split('.').filter_map(|param| param.split_once('='))
}

/// Such as `svm.svm_map, svm_fill and 2 more tests`. An area is not repeated.
pub(super) fn named(tests: &[&str], most: usize) -> String {
    let mut area = "";
    let mut names = Vec::from_iter(tests.iter().take(most).map(|test| {
        let name = CaseName::parse(test);
        if std::mem::replace(&mut area, name.area) == name.area { name.test.into() } else { test.to_string() }
    }));
    let last = if tests.len() > most { Some(counted(tests.len() - most, "more test")) } else { names.pop() };
    let last = last.unwrap_or_default();
    if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) }
}

/// The tests one by one, where the title has no room for them.
pub(super) fn unnamed(tests: &[&str]) -> Option<String> {
    (tests.len() > TESTS).then(|| format!("tests: {}", named(tests, 30)))
}
