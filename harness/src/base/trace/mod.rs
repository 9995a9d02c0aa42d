//! The recording of what a worker does: its OpenCL calls, what the host does to shared memory, and failed checks.
//!
//! The latest records of the running case are always kept, so that a rare fault or a hang needs no second run.
//! Data is kept only for `repro`. `cl::trace` reads the records.

mod entry;
mod log;

pub(crate) use entry::{Behind, Entry, Record};
pub use entry::{CallbackRule, Check, Data, Note};
pub(crate) use log::{Depth, Records, read};

use super::lock;
use bytemuck::Pod;
use log::Log;
use std::{
    cell::Cell,
    fmt::Display,
    fs::File,
    io, mem,
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicBool, AtomicU32, Ordering},
    },
};

type Watcher = Box<dyn FnMut(Record) + Send>;

struct Recorder {
    log: Log,
    encoded: Vec<u8>,
    watcher: Option<Watcher>,
}

static RECORDER: LazyLock<Mutex<Recorder>> =
    LazyLock::new(|| Mutex::new(Recorder { log: Log::in_memory(), encoded: Vec::new(), watcher: None }));
static KEEPS_DATA: AtomicBool = AtomicBool::new(false);
static THREADS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static THREAD: u32 = THREADS.fetch_add(1, Ordering::Relaxed);
    static IS_CLEANING_UP: Cell<bool> = const { Cell::new(false) };
}

/// Records into `file` from now on, which is empty.
pub(crate) fn keep_in(file: File, depth: Depth) -> io::Result<()> {
    lock(&RECORDER).log = Log::in_file(file, depth)?;
    KEEPS_DATA.store(depth == Depth::Whole, Ordering::Relaxed);
    Ok(())
}

/// Shows `watcher` every record from now on. It must record nothing itself.
pub(crate) fn watch(watcher: impl FnMut(Record) + Send + 'static) {
    lock(&RECORDER).watcher = Some(Box::new(watcher));
}

pub(crate) fn keeps_data() -> bool {
    KEEPS_DATA.load(Ordering::Relaxed)
}

/// Forgets the latest records, since a build or a case begins.
pub(crate) fn restart() {
    lock(&RECORDER).log.restart();
}

pub(crate) fn records() -> Records {
    lock(&RECORDER).log.records()
}

pub(crate) fn record(entry: Entry) {
    let record = Record { thread: THREAD.with(|id| *id), is_clean_up: IS_CLEANING_UP.get(), entry };
    let Recorder { log, encoded, watcher } = &mut *lock(&RECORDER);
    encoded.clear();
    *encoded = postcard::to_extend(&record, mem::take(encoded)).expect("a vector takes any record");
    log.append(encoded);
    if let Some(watcher) = watcher {
        watcher(record);
    }
}

pub fn note(note: Note) {
    record(Entry::Note(note));
}

/// Notes that the data which was read last is the driver's choice, and that right results follow from it.
pub fn note_premise(what: &str) {
    note(Note::Premise(what.into()));
}

/// Marks the calls of `work` as tidying up. They are not what a check is about, and a reproducer can do without.
pub fn cleaning_up<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_CLEANING_UP.set(self.0);
        }
    }
    let _restore = Restore(IS_CLEANING_UP.replace(true));
    work()
}

/// Runs the body of the callback that was registered with `user_data`.
pub(crate) fn in_callback(user_data: usize, status: Option<i32>, body: impl FnOnce()) {
    let was_cleaning_up = IS_CLEANING_UP.replace(false);
    record(Entry::Callback { user_data: user_data as u64, status });
    body();
    record(Entry::CallbackEnd);
    IS_CLEANING_UP.set(was_cleaning_up);
}

/// The error of a check that has failed with `message`. `check` tells `repro` what was compared.
pub fn failed(check: Check, message: impl Display) -> anyhow::Error {
    note_failure(check, &message);
    anyhow::Error::msg(message.to_string())
}

/// Like [`failed`], for a check that makes its own error.
pub(crate) fn note_failure(check: Check, message: impl Display) {
    note(Note::Failed(format!("{:.200}", message.to_string()), check));
}

/// Notes that a check found these values right, if data is kept.
pub(crate) fn note_right(data: impl FnOnce() -> Data) {
    if keeps_data() {
        note(Note::Right(data()));
    }
}

/// Notes that calls may be given the address of `values` from now on.
pub(crate) fn note_host<T: Pod>(values: &[T]) {
    record(Entry::Host(values.as_ptr() as u64, data(values)));
}

/// `values` as they are recorded: only their size, unless data is kept.
pub(crate) fn data<T: Pod>(values: &[T]) -> Data {
    if keeps_data() {
        Data::new(bytemuck::cast_slice(values), element_of::<T>())
    } else {
        Data { len: size_of_val(values), ..Data::default() }
    }
}

/// Like [`data`], with the name that a test gives the values.
pub(crate) fn named<T: Pod>(what: &str, values: &[T]) -> Data {
    Data { what: what.into(), ..data(values) }
}

/// Says what the next data, or the next argument of a kernel, consists of.
pub(crate) fn describe(element: &str, what: &str) {
    if keeps_data() {
        record(Entry::Describe { element: element.into(), what: what.into() });
    }
}

/// The OpenCL C type of `T`, or of the elements of an array; for anything else, that of bytes.
pub(crate) fn element_of<T>() -> &'static str {
    let name = std::any::type_name::<T>().trim_start_matches('[').split(';').next().unwrap_or_default();
    match name.rsplit("::").next().unwrap_or_default() {
        "i8" => "char",
        "i16" => "short",
        "u16" => "ushort",
        "i32" => "int",
        "u32" => "uint",
        "i64" => "long",
        "u64" | "usize" => "ulong",
        "f16" => "half",
        "f32" => "float",
        "f64" => "double",
        _ => "uchar",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_have_their_names_in_opencl_c() {
        let names = [element_of::<[f32; 4]>(), element_of::<half::f16>(), element_of::<(u32, u32)>()];
        assert_eq!(names, ["float", "half", "uchar"]);
    }
}
