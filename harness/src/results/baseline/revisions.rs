//! When each test joined the suite. A baseline cannot know what the tests that came after it need of a device.

/// The revision of the suite that added a test, named as `AREA.TEST`. None for the first tests.
pub fn revision(test: &str) -> Option<&'static str> {
    include_str!("revisions.txt").lines().find_map(|line| line.strip_suffix(test)?.strip_suffix(' '))
}

/// What stands in place of a feature, in an area whose record covers this test's revision.
pub(super) fn marker(test: &str) -> Option<String> {
    revision(test).map(|revision| format!("as of revision {revision}"))
}
