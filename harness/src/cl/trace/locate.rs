//! Finds where the values that a check compared came from.

use super::{
    fault::Rule,
    kind::Kind,
    step::{Act, Arg, Call, Id, Object, Step, Trace, numbers},
    text::{element_type, show},
};
use crate::{
    base::{
        Mismatch,
        trace::{Data, Note},
    },
    types::ScalarTy,
};

/// How many of the latest loads, or queries, a check may be about.
const LATEST: usize = 32;
/// The most elements from one of a column to the next.
const MOST_STRIDE: usize = 4;

/// Elements within what the host has read.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    /// In bytes.
    pub offset: usize,
    /// In elements.
    pub stride: usize,
    pub right: Data,
    pub in_any_order: bool,
}

impl Place {
    pub(super) fn new(offset: usize, right: Data) -> Self {
        Self { offset, stride: 1, right, in_any_order: false }
    }
}

/// The bits of the value that an oracle has put into these words: a number, or bits in hexadecimal.
fn parse(ty: ScalarTy, words: &str) -> Option<u64> {
    match words.strip_prefix("0x") {
        Some(bits) => {
            u64::from_str_radix(bits.split(" (").next()?, 16).ok().filter(|&bits| bits <= ty.mask())
        }
        None if ty.is_float() => {
            words.parse().ok().filter(|real: &f64| !real.is_nan()).map(|real| ty.nearest(real))
        }
        None => words
            .parse()
            .ok()
            .filter(|it| ty.exact_range().contains(it))
            .map(|it: i128| it as u64 & ty.mask()),
    }
}

/// Where `got` is the whole of `loaded`, or lies between two guards.
fn centred(loaded: &[u8], got: &[u8], _: usize) -> Option<(usize, usize)> {
    let margin = loaded.len().checked_sub(got.len())? / 2;
    (loaded[margin..][..got.len()] == *got).then_some((margin, 1))
}

/// Where `got` is a part of `loaded`, or a column of it.
fn anywhere(loaded: &[u8], got: &[u8], size: usize) -> Option<(usize, usize)> {
    (1..=MOST_STRIDE).find_map(|stride| {
        let last = loaded.len().checked_sub(got.len().checked_sub(size)? * stride + size)?;
        let matches = |&offset: &usize| {
            got.chunks(size).zip(loaded[offset..].chunks(size * stride)).all(|(a, b)| *a == b[..size])
        };
        // Values that occur twice do not tell which were compared.
        let mut found = (0..=last).step_by(size).filter(matches);
        found.next().filter(|_| found.next().is_none()).map(|offset| (offset, stride))
    })
}

impl Trace {
    pub(super) fn loads_before(&self, end: usize) -> impl Iterator<Item = (usize, &Data)> {
        let loads = self.steps[..end].iter().enumerate().rev().filter_map(|(index, step)| match &step.act {
            Act::Load(Arg::Address(..), contents) => Some((index, &contents.data)),
            _ => None,
        });
        loads.take(LATEST)
    }

    /// The step that gave `got`, which a check at `end` found not to be `right`.
    pub(super) fn locate(
        &self,
        got: &Data,
        right: &Data,
        in_any_order: bool,
        end: usize,
    ) -> Option<(usize, Rule)> {
        let place =
            |offset, stride| Rule::Bytes(Place { offset, stride, right: right.clone(), in_any_order });
        let (Some(bytes), true) = (got.bytes(), got.len == right.len) else {
            // Without the data, only the size tells. It is enough to name the call.
            return self
                .loads_before(end)
                .find(|load| load.1.len >= got.len)
                .map(|load| (load.0, Rule::Differs));
        };
        let size = element_type(got).size();
        let as_numbers = |bytes: &[u8]| Vec::from_iter(numbers(bytes, size).into_iter().map(i128::from));
        let query = self.query_that_gave(&as_numbers(&bytes), end).map(|query| query.0);
        let loads = || self.loads_before(end).take_while(|load| Some(load.0) > query);
        let loaded = loads().find_map(|(index, data)| {
            let loaded = data.bytes()?;
            let (offset, stride) =
                centred(&loaded, &bytes, size).or_else(|| anywhere(&loaded, &bytes, size))?;
            Some((index, place(offset, stride)))
        });
        let right = || Some(as_numbers(&right.bytes()?).into_iter().map(|number| number..=number).collect());
        loaded.or_else(|| Some((query?, Rule::Answer(right()?))))
    }

    /// The load of `total` elements, alone or between guards, that has the wrong ones of an oracle.
    pub(super) fn locate_elements(
        &self,
        what: &str,
        total: usize,
        first: &[Mismatch],
        end: usize,
    ) -> Option<(usize, Rule)> {
        self.loads_before(end).find_map(|(index, data)| {
            let loaded = data.bytes()?;
            let places = |ty: ScalarTy| {
                let margin = loaded.len().checked_sub(total * ty.size())? / 2;
                let is_guard = |bytes: &[u8]| bytes.iter().all(|&byte| byte == loaded[0]);
                (is_guard(&loaded[..margin]) && is_guard(&loaded[loaded.len() - margin..])).then_some(())?;
                let place = |wrong: &Mismatch| {
                    let offset = margin + wrong.index as usize * ty.size();
                    loaded[offset..].starts_with(&ty.pack(&[parse(ty, &wrong.got)?])).then_some(())?;
                    let right = Data::new(&ty.pack(&[parse(ty, &wrong.expected)?]), ty.name());
                    Some(Place::new(offset, Data { what: format!("{what}[{}]", wrong.index), ..right }))
                };
                first.iter().map(place).collect()
            };
            let places = [element_type(data)].iter().chain(ScalarTy::ALL).find_map(|&ty| places(ty))?;
            Some((index, Rule::Elements(places)))
        })
    }

    /// The loads that checks found right as a whole: their elements, and their guards if they have any.
    pub(super) fn right_loads(&self) -> Vec<(usize, Place)> {
        let of_note = |(end, step): (usize, &Step)| {
            let Note::Right(right) = step.note()? else { return None };
            let (index, loaded) = self.loads_before(end).next()?;
            let loaded = loaded.bytes()?;
            let (guard, _) = centred(&loaded, &right.bytes()?, 1)?;
            let guards = [(0, "before"), (guard + right.len, "after")].into_iter().filter(|_| guard > 0);
            let guards = guards.map(|(offset, side)| {
                let what = format!("the guard bytes {side} the data");
                Place::new(offset, Data { what, ..Data::new(&loaded[offset..][..guard], "uchar") })
            });
            Some(Vec::from_iter(
                [Place::new(guard, right.clone())].into_iter().chain(guards).map(|place| (index, place)),
            ))
        };
        self.steps.iter().enumerate().filter_map(of_note).flatten().collect()
    }

    /// The last call, if it is a query that answered with these numbers. Data that was read since may have them too.
    pub(super) fn query_that_gave(&self, got: &[i128], end: usize) -> Option<(usize, &Call)> {
        let steps = self.steps[..end].iter().enumerate().rev().filter(|(_, step)| !step.is_clean_up);
        let steps = steps.take_while(|(_, step)| !matches!(step.act, Act::Load(..)));
        let mut calls = steps.filter_map(|(index, step)| Some((index, step.call()?)));
        calls.next().filter(|(_, call)| {
            let (width, Some(end)) = (call.answer_width(), &call.end) else { return false };
            let bits = got.iter().map(|&number| number as u64 & u64::MAX >> (64 - 8 * width));
            call.arg("param_value").is_some() && end.code == 0 && bits.eq(numbers(&end.answer, width))
        })
    }

    /// The objects that were made before the step `index`, the latest first.
    fn objects_before(&self, index: usize) -> impl Iterator<Item = (Id, &Object)> {
        self.objects.iter().enumerate().rev().filter(move |(_, it)| it.made_by < Some(index))
    }

    /// An address in memory that is older than the step `index`.
    pub(super) fn address(&self, index: usize, word: u64) -> Option<Arg> {
        self.objects_before(index)
            .find(|(_, it)| it.class.is_addressed() && word.wrapping_sub(it.address) <= it.len)
            .map(|(id, it)| Arg::Address(id, word - it.address))
    }

    /// A number that the query of the step `index` may answer with, as an argument.
    pub fn answer(&self, index: usize, number: i128) -> Arg {
        let query = self.steps[index].call().and_then(|call| call.word("param_name")).unwrap_or(0);
        let (kind, word) = (Kind::of_answer(query as u32), number as u64);
        let found = match kind {
            Kind::Named(set) => {
                Some(Arg::Named(set.name(if number < 0 { word & 0xffff_ffff } else { word })))
            }
            Kind::Handle(_) | Kind::Address if word == 0 => Some(Arg::Null),
            Kind::Handle(_) => {
                self.objects_before(index).find(|(_, it)| it.address == word).map(|(id, _)| Arg::Object(id))
            }
            Kind::Address => self.address(index, word),
            _ => None,
        };
        found.unwrap_or(Arg::Number(word))
    }

    /// `got` and `right` by their names, if the last query gave `got` and its answers have names.
    pub(crate) fn name_answers(&self, got: &[i128], right: &[i128]) -> Option<[String; 2]> {
        let (index, call) = self.query_that_gave(got, self.steps.len())?;
        let name = |numbers: &[i128]| {
            show(&self.objects, &Arg::List("", numbers.iter().map(|&it| self.answer(index, it)).collect()))
        };
        let has_names =
            !matches!(Kind::of_answer(call.word("param_name")? as u32), Kind::Number | Kind::Text);
        has_names.then(|| [got, right].map(name))
    }
}

#[cfg(test)]
mod tests {
    use super::{
        super::{Index, word},
        *,
    };
    use crate::base::trace::{Entry, Record};

    #[test]
    fn data_that_equals_an_earlier_answer_is_not_taken_for_it() {
        let words = vec![1, word(crate::cl::consts::CL_EVENT_COMMAND_EXECUTION_STATUS), 4, 8, 0];
        let entries = [
            Entry::Call { function: Index::clGetEventInfo as u16, words, behind: Vec::new() },
            Entry::Return { value: 0, behind: vec![(3, vec![0; 4])] },
            Entry::Load(64, Data::new(&[0; 4], "uint")),
        ];
        let trace =
            Trace::of((entries.map(|entry| Record { thread: 0, is_clean_up: false, entry }).into(), false));
        assert_eq!([1, 2].map(|end| trace.query_that_gave(&[0], end).is_some()), [true, false]);
    }

    #[test]
    fn values_are_found_between_guards_in_a_part_and_in_a_column_but_not_twice() {
        assert_eq!(centred(&[9, 9, 1, 2, 9, 9], &[1, 2], 1), Some((2, 1)));
        assert_eq!(anywhere(&[9, 1, 2, 9, 9, 9], &[1, 2], 1), Some((1, 1)));
        assert_eq!(anywhere(&[7, 1, 8, 2, 9, 3], &[1, 2, 3], 1), Some((1, 2)));
        assert_eq!(anywhere(&[1, 2, 9, 1, 2], &[1, 2], 1).filter(|found| found.1 == 1), None);
        assert_eq!([centred(&[1], &[1, 2], 1), anywhere(&[1], &[1, 2], 1)], [None, None]);
    }
}
