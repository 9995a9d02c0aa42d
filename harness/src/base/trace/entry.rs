//! What is recorded: raw facts, which `cl::trace` turns into named objects and steps.

use crate::base::Mismatch;
use serde::{Deserialize, Serialize};
use std::{ops::RangeInclusive, time::Duration};

/// The most bytes of one piece of data that are kept.
const MOST_DATA: usize = 64 << 20;
/// The longest pattern that is looked for in data.
const PATTERN: usize = 16;

/// Bytes by the index of an argument. Most calls have none, and then allocate nothing for them.
pub(crate) type Behind = Vec<(usize, Vec<u8>)>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub thread: u32,
    /// It belongs to the release of an object, not to what the test does.
    pub is_clean_up: bool,
    pub entry: Entry,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entry {
    /// A call begins. `behind` has the bytes that its arguments point to.
    Call {
        function: u16,
        words: Vec<u64>,
        behind: Behind,
    },
    /// The thread's innermost call ends, and has written these bytes.
    Return {
        value: u64,
        behind: Behind,
    },
    /// Host memory that calls may be given from now on.
    Host(u64, Data),
    Store(u64, Data),
    Load(u64, Data),
    /// The type and the meaning of the next data, which its bytes do not tell.
    Describe {
        element: String,
        what: String,
    },
    Callback {
        user_data: u64,
        status: Option<i32>,
    },
    CallbackEnd,
    Note(Note),
}

/// Bytes that the host wrote, read or compared.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Data {
    pub len: usize,
    /// The data is this, repeated. It is empty if the data was not kept.
    pub pattern: Vec<u8>,
    /// The OpenCL C type of its elements.
    pub element: String,
    /// What a test calls it, if anything.
    pub what: String,
}

impl Data {
    pub fn new(bytes: &[u8], element: &str) -> Self {
        let repeats =
            |period: &usize| bytes.len() > *period && bytes[*period..] == bytes[..bytes.len() - period];
        let period = (0..=PATTERN.ilog2()).map(|power| 1 << power).find(repeats).unwrap_or(bytes.len());
        let pattern = if period <= MOST_DATA { bytes[..period].into() } else { Vec::new() };
        Self { len: bytes.len(), pattern, element: element.into(), what: String::new() }
    }

    pub fn bytes(&self) -> Option<Vec<u8>> {
        let is_kept = self.len == 0 || !self.pattern.is_empty();
        is_kept.then(|| self.pattern.iter().copied().cycle().take(self.len).collect())
    }
}

/// What a case does beside its calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Note {
    /// The case with this name begins.
    Case(String),
    /// The driver gets this long to do what it must not.
    Pause(Duration),
    /// The host has waited this long for a callback or a status.
    Awaited(Duration),
    /// The next calls must block until another thread sets a user event, after this long.
    MustBlock(Duration),
    Unblocked {
        waited: bool,
    },
    /// Host threads or host atomics are in play, which no list of calls describes.
    Racing,
    /// The last data that was read is the driver's choice, and the right results follow from it.
    Premise(String),
    /// A check failed with this message. It need not become a finding.
    Failed(String, Check),
    /// These bytes, with their name, were found right.
    Right(Data),
    /// With the call and its code, if a valid call was refused.
    Finding {
        message: String,
        refused: Option<(String, i32)>,
    },
}

/// What a failed check compared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Check {
    /// A call had to fail with one of these codes. It succeeded, or else it is named with its code.
    Codes { allowed: Vec<i32>, refused: Option<(String, i32)> },
    /// Elements that the host has read, which had to be `right` in this order or in any.
    Bytes { got: Data, right: Data, in_any_order: bool },
    /// What the host read last had to hold `right` from this byte on.
    Part { offset: usize, right: Data },
    /// The first wrong ones of `total` elements, as an oracle has put them into words.
    Elements { what: String, total: usize, first: Vec<Mismatch> },
    /// The numbers of a query's answer, and the range of each.
    Answer { got: Vec<i128>, right: Vec<RangeInclusive<i128>> },
    /// The size of a query's answer.
    Size { got: usize, right: usize },
    /// The address that a map gave.
    Mapped { got: usize, right: usize },
    /// A callback that was registered for this status.
    Callback { registered_for: i32, rule: CallbackRule },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CallbackRule {
    CalledOnce,
    NotYetCalled,
    /// It is given one of these statuses, of which -1 stands for any error.
    Given(Vec<i32>),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_keeps_one_period_and_gives_every_byte_back() {
        for (bytes, period) in [(&[7_u8; 100][..], 1), (&[1, 2, 3, 4, 1, 2, 3], 4), (&[1, 2, 3], 3), (&[], 0)]
        {
            let data = Data::new(bytes, "uchar");
            assert_eq!((data.pattern.len(), data.bytes().as_deref()), (period, Some(bytes)));
        }
        assert_eq!(Data { len: 4, ..Data::default() }.bytes(), None);
    }
}
