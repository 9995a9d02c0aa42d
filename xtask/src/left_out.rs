//! What a command goes on without, because this system cannot have it.

/// Each omission is said when it is met, and can be said again at the end.
#[derive(Default)]
pub struct LeftOut(Vec<String>);

impl LeftOut {
    pub fn add(&mut self, what: &str, why: &str) {
        eprintln!("Going on without {what}: {why}.");
        self.0.push(format!("{what}: {why}"));
    }

    pub fn repeat(&self) {
        if !self.0.is_empty() {
            eprintln!("Left out on this system:\n  {}", self.0.join("\n  "));
        }
    }
}
