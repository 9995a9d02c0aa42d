//! How a generated program fails, and what is kept of it once it has been reduced.

/// How a program fails. The reducer keeps this the same, so as not to wander to another fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    WrongResult,
    /// The build or a call returned an error.
    Error,
    Crash,
    Hang,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub symptom: Symptom,
    pub message: String,
}

impl Failure {
    /// The same symptom, and for an error the same call and code.
    pub fn is_like(&self, other: &Self) -> bool {
        let kinds = [self, other].map(|failure| failure.message.split([':', '\n']).next());
        self.symptom == other.symptom && (self.symptom != Symptom::Error || kinds[0] == kinds[1])
    }
}

pub enum Verdict {
    Pass,
    /// The device lacks something that the program needs.
    Unsupported,
    /// An error of the suite, which says nothing of the driver.
    Unjudged(String),
    Fail(Failure),
}

/// A failing program after its reduction.
pub struct Find {
    pub number: u64,
    /// Its size before and after, in [`Generator::UNITS`](super::Generator::UNITS).
    pub sizes: [usize; 2],
    pub shape: String,
    pub failure: Failure,
    /// It failed while it was being reduced, but passed when run once more.
    pub is_intermittent: bool,
    /// What else a reader needs in order to run it.
    pub facts: Vec<(&'static str, String)>,
    /// The program, in a language with `//` comments.
    pub source: String,
}

impl Find {
    /// The source under a comment that says how to run it and what goes wrong.
    pub(super) fn annotated(&self, device: &str, replay: &str) -> String {
        let mut facts = vec![("Device", device), ("Failure", &self.failure.message)];
        if self.is_intermittent {
            facts.push(("Intermittent", "it passed when run once more"));
        }
        facts.extend(self.facts.iter().map(|(key, value)| (*key, value.as_str())));
        facts.push(("Replay", replay));
        String::from_iter(facts.iter().map(|(key, value)| commented(&format!("{key}: {value}"))))
            + &self.source
    }
}

/// Text as `//` comments, whatever a driver has put in it.
fn commented(text: &str) -> String {
    let line = |line: &str| {
        // A backslash, or its trigraph, would join the next line of code to the comment.
        let joins = line.ends_with('\\') || line.ends_with("??/");
        format!("// {line}{}\n", if joins { "." } else { "" })
    };
    text.split(['\n', '\r']).map(str::trim_end).filter(|line| !line.is_empty()).map(line).collect()
}

/// The finds that share a shape, the commonest shape first and the shortest program first in each.
pub fn group(mut finds: Vec<Find>) -> Vec<Vec<Find>> {
    finds.sort_by_key(|find| (find.is_intermittent, find.sizes[1], find.number));
    let mut groups: Vec<Vec<Find>> = Vec::new();
    for find in finds {
        match groups.iter_mut().find(|group| group[0].shape == find.shape) {
            Some(group) => group.push(find),
            None => groups.push(vec![find]),
        }
    }
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drivers_text_stays_in_the_comment() {
        assert_eq!(commented("a\r\nb \\ \nc\rd"), "// a\n// b \\.\n// c\n// d\n");
    }
}
