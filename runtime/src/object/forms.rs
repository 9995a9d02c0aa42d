//! The forms in which any query may be made, and what each must give.

use anyhow::ensure;
use bytemuck::Pod;
use harness::{
    cl::object::{Room, ask},
    prelude::*,
};

axis! {
    /// `Plain` has exactly the room that the answer needs, and asks for the size too.
    pub enum Form {
        Plain = "plain", SizeOnly = "size_only", SizeIgnored = "size_ignored", ValueOnly = "value_only",
        Neither = "neither", Roomy = "roomy", Short = "short", Unknown = "unknown",
    }
}

impl Form {
    pub fn impact(self) -> Impact {
        if self >= Self::Short { Impact::Misuse } else { Impact::Query }
    }
}

/// What is known of an answer.
pub enum Answer {
    Is(Vec<u8>),
    /// It has this size, and may change from one query to the next.
    Sized(usize),
    Text,
    Any,
}

impl Answer {
    pub fn of<T: Pod>(value: T) -> Self {
        Self::list(&[value])
    }

    pub fn list<T: Pod>(values: &[T]) -> Self {
        Self::Is(bytemuck::cast_slice(values).into())
    }

    fn admits(&self, got: &[u8]) -> Result<()> {
        match self {
            Self::Is(bytes) => ensure!(got == bytes, "expected the bytes {bytes:02x?}, got {got:02x?}"),
            Self::Sized(size) => ensure!(got.len() == *size, "expected {size} bytes, got {}", got.len()),
            Self::Text => {
                let end = got.iter().position(|&byte| byte == 0).map(|nul| nul + 1);
                ensure!(
                    end == Some(got.len()),
                    "the {} bytes of the text do not end with its NUL",
                    got.len()
                );
            }
            Self::Any => {}
        }
        Ok(())
    }
}

/// A query's name, its number and its answer.
pub struct Query(pub &'static str, pub u32, pub Answer);

/// Lists queries as `NAME => answer`.
macro_rules! queries {
    ($($name:ident => $answer:expr),* $(,)?) => {
        vec![$($crate::object::forms::Query(stringify!($name), $name, $answer)),*]
    };
}
pub(super) use queries;

const POISON: u8 = 0xa5;
/// The bytes behind an answer's room.
const SPARE: usize = 64;
/// A number that no query has.
const UNASSIGNED: u32 = 0x0123;

/// Makes each query in one form.
pub fn check<I: Info>(t: &Ctx, form: Form, object: &I, mut queries: Vec<Query>) -> Result<()> {
    // Only `Plain` judges the answers. The other forms must agree with those that it gets.
    queries.retain(|query| form == Form::Plain || object.info_vec::<u8>(query.1).is_ok());
    if queries.is_empty() {
        return Err(t.inconclusive("no query is answered even in its plain form"));
    }
    if form == Form::Unknown {
        let result = object.info_into(UNASSIGNED, &mut [0; SPARE]);
        return t.go_on(t.expect_error("an unknown query", result, &[CL_INVALID_VALUE]));
    }
    for query in queries {
        let verdict = check_one(t, form, object, &query).context(query.0);
        t.go_on(verdict.named(query.0).impact(form.impact()).citing_call(I::CALL))?;
    }
    Ok(())
}

fn check_one(t: &Ctx, form: Form, object: &impl Info, Query(what, name, answer): &Query) -> Result<()> {
    let plain = object.info_vec::<u8>(*name)?;
    let size = plain.len();
    let mut words = vec![u64::from_ne_bytes([POISON; 8]); (size + 2 * SPARE).div_ceil(8)];
    let bytes = bytemuck::cast_slice_mut::<_, u8>(&mut words);
    let (len, wants_size) = match form {
        Form::Plain => return t.check(answer.admits(&plain)),
        Form::SizeOnly | Form::SizeIgnored => {
            let claimed = usize::from(form == Form::SizeIgnored);
            return t.expect_eq("the size", ask(object, *name, Room::Null(claimed), true)?, Some(size));
        }
        Form::Neither => return t.check(ask(object, *name, Room::Null(0), false).map(drop)),
        Form::Short if size == 0 => return Ok(()),
        Form::Short | Form::Unknown => (size - 1, true),
        // An empty answer still gets room, as from a caller who cannot know that it is empty.
        Form::ValueOnly => (if size == 0 { SPARE } else { size }, false),
        Form::Roomy => (size + SPARE, true),
    };
    let result = ask(object, *name, Room::Bytes(&mut bytes[..len]), wants_size);
    let is_kept = bytes[len..].iter().all(|&byte| byte == POISON);
    t.go_on(t.expect(is_kept, format_args!("{what} overruns its room: it had {len} bytes")))?;
    if form == Form::Short {
        return t.expect_error(what, result, &[CL_INVALID_VALUE]);
    }
    t.expect_eq("the size", result?, wants_size.then_some(size))?;
    match answer {
        Answer::Sized(_) => t.expect(bytes[..size] != vec![POISON; size], "the answer was not written"),
        _ => t.expect_slice("the answer", &bytes[..size], &plain),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_value_size_or_end_is_found() {
        assert!(Answer::of(1_u16).admits(&1_u16.to_ne_bytes()).is_ok());
        assert!(Answer::of(1_u16).admits(&1_u32.to_ne_bytes()).is_err());
        assert!(Answer::Sized(4).admits(&[0; 8]).is_err());
        assert!(Answer::Text.admits(b"a\0").is_ok());
        assert!([&b"a"[..], b"a\0\0", b""].iter().all(|text| Answer::Text.admits(text).is_err()));
    }
}
