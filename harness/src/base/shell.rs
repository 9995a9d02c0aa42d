//! Commands for a POSIX shell that survive being printed. The reports escape all but printable ASCII, and the
//! CTS's scripts fail a run for the word `FAILED`, so a word with either is spelled in octal.

use std::ffi::OsStr;

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic()) && !text.contains("FAILED")
}

fn quote(word: &OsStr) -> String {
    if let Some(word) = word.to_str().filter(|word| is_plain(word)) {
        return shlex::try_quote(word).expect("a plain word holds no NUL").into();
    }
    let spelled = word.as_encoded_bytes().iter().map(|&byte| match byte {
        b'a'..=b'z' | b'/' | b'.' | b'_' => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"$(printf '{}')\"", String::from_iter(spelled))
}

/// The command with these words, whatever bytes they hold.
pub fn join<W: AsRef<OsStr>>(words: impl IntoIterator<Item = W>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()))).join(" ")
}

/// A stored command, as [`join`] would have written it.
pub fn in_ascii(command: &str) -> String {
    if is_plain(command) {
        command.into()
    } else {
        shlex::split(command).map_or_else(|| command.into(), join)
    }
}
