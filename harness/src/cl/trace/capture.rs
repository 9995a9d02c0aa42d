//! The recording of calls: a shim for each function, and what it copies of the arguments.

use super::{
    functions::{FUNCTIONS, Index},
    guard::Moved,
    kind::Kind,
};
use crate::{
    base::trace::{self, Entry},
    cl::consts::{cl_buffer_region, cl_image_desc, cl_image_format},
};
use std::{ffi::CStr, slice};

const WORD: usize = size_of::<usize>();
/// The most bytes of a list, a value or an answer that are copied.
pub(super) const MOST_BYTES: usize = 4096;

/// Makes `FUNCTIONS`, `Index`, `EXPORTED`, `look_up` and `recording` from the declarations of the functions.
macro_rules! declare {
    (
        queries { $($query:ident($($q:ident: $q_kind:expr),*))* }
        commands { $($command:ident($($c:ident: $c_kind:expr),*))* }
        others { $($other:tt)* }
        extensions { $($extension:tt)* }
    ) => {
        declare! {
            exported {
                $($query($($q: $q_kind,)* param_name: ENUM, param_value_size: Number, param_value: Answer(-1),
                    size_ret: OUT_SIZE))*
                $($command(queue: QUEUE, $($c: $c_kind,)* num_events: Number, wait_list: EVENTS, event: NewEvent))*
                $($other)*
            }
            extensions { $($extension)* }
        }
    };
    (
        exported { $($name:ident($($arg:ident: $kind:expr),*) $(-> $made:ident)?)* }
        extensions { $($e_name:ident($($e_arg:ident: $e_kind:expr),*) $(-> $e_made:ident)?)* }
    ) => {
        use cl3::ext::cl_icd::cl_icd_dispatch;

        #[allow(non_camel_case_types, clippy::enum_variant_names)]
        #[derive(Clone, Copy)]
        pub(in crate::cl) enum Index { $($name,)* $($e_name,)* }

        pub(super) static FUNCTIONS: &[Function] = &[
            $(declare!(one $name($($arg: $kind),*) $($made)?),)*
            $(declare!(one $e_name($($e_arg: $e_kind),*) $($e_made)?),)*
        ];

        pub(in crate::cl) const EXPORTED: &[&str] = &[$(stringify!($name)),*];

        static LOADED: std::sync::OnceLock<cl_icd_dispatch> = std::sync::OnceLock::new();

        /// Looks the functions up, and gives a table that records each call on its way there.
        pub(in crate::cl) fn recording(library: &'static libloading::os::unix::Library) -> cl_icd_dispatch {
            // SAFETY: every field is an `Option` of a function pointer, for which zero is `None`.
            let [mut loaded, mut table]: [cl_icd_dispatch; 2] = unsafe { std::mem::zeroed() };
            $({
                // Each argument's type has the argument's name, and is inferred from the table's field.
                #[allow(non_camel_case_types)]
                unsafe extern "C" fn shim<$($arg: Copy,)* R: Copy>($($arg: $arg),*) -> R {
                    let loaded = &LOADED.get().expect("set before a shim is handed out").$name;
                    // SAFETY: the shim is in the table only if the function was found, and in the same field, so
                    // this is the function's type. The caller vouches for the arguments.
                    unsafe {
                        let function: unsafe extern "C-unwind" fn($($arg),*) -> R = std::mem::transmute_copy(loaded);
                        let words = [$(super::capture::word($arg)),*];
                        super::capture::recorded(Index::$name, words, |[$($arg),*]| {
                            function($(super::capture::from_word($arg)),*)
                        })
                    }
                }
                // SAFETY: the field has the C type of the function of its name, and the library is never unloaded.
                loaded.$name = unsafe { library.get(stringify!($name)).ok().and_then(|symbol| *symbol) };
                if loaded.$name.is_some() {
                    table.$name = Some(shim);
                }
            })*
            LOADED.get_or_init(|| loaded);
            table
        }
    };
    (one $name:ident($($arg:ident: $kind:expr),*) $($made:ident)?) => {
        Function {
            name: stringify!($name),
            params: &[$((stringify!($arg), $kind)),*],
            makes: [$(Some(Class::$made),)? None][0],
        }
    };
}
pub(super) use declare;

/// The bits of an integer or a pointer; 0 for what a function without a result returns.
pub(in crate::cl) fn word<T: Copy>(value: T) -> u64 {
    // SAFETY: the sizes are equal, and integers and pointers have no padding.
    unsafe {
        match size_of::<T>() {
            4 => std::mem::transmute_copy::<T, u32>(&value).into(),
            8 => std::mem::transmute_copy(&value),
            _ => 0,
        }
    }
}

/// A C++ exception that leaves a driver is its crash. Further up it would pass for a panic of the suite.
struct AbortOnException;

impl Drop for AbortOnException {
    fn drop(&mut self) {
        eprintln!("an exception escaped from the driver");
        std::process::abort();
    }
}

/// Undoes [`word`].
///
/// # Safety
/// `T` is an integer or a pointer, and `word` is a valid value of it.
pub(in crate::cl) unsafe fn from_word<T: Copy>(word: u64) -> T {
    // SAFETY: the sizes are equal, and the caller vouches for the value.
    unsafe {
        match size_of::<T>() {
            4 => std::mem::transmute_copy(&(word as u32)),
            _ => std::mem::transmute_copy(&word),
        }
    }
}

/// Makes a call between a record of its arguments and one of its results. `call` gets the words to pass, in which
/// what the driver only reads has [moved](Moved).
///
/// # Safety
/// `words` are the arguments of the call, and each pointer among them is NULL or as long as the others say.
pub(in crate::cl) unsafe fn recorded<R: Copy, const N: usize>(
    function: Index,
    words: [u64; N],
    call: impl FnOnce([u64; N]) -> R,
) -> R {
    let (mut passed, words) = (words, &words[..]);
    super::census::note(function);
    let params = FUNCTIONS[function as usize].params;
    let behind = |is_wanted: &dyn Fn(Kind) -> bool| {
        let wanted =
            params.iter().enumerate().filter(|&(index, param)| words[index] != 0 && is_wanted(param.1));
        // SAFETY: the pointer is not NULL, and the caller vouches for it.
        let copies = wanted.map(|(index, param)| (index, unsafe { behind(param.1, words, index) }));
        Vec::from_iter(copies.filter(|copy| !copy.1.is_empty()))
    };
    let given = behind(&|kind| !kind.is_written() && !matches!(kind, Kind::Handle(_) | Kind::Number));
    let moved = Vec::from_iter(given.iter().filter_map(|(index, bytes)| {
        Moved::of(function, params[*index].1, bytes).inspect(|moved| passed[*index] = moved.address())
    }));
    trace::record(Entry::Call { function: function as u16, words: words.into(), behind: given });
    let guard = AbortOnException;
    let result = call(passed);
    std::mem::forget(guard);
    drop(moved);
    // The room for an answer may be claimed wrongly in a call that must be refused.
    let is_answered = word(result) == 0;
    let written = behind(&|kind| kind.is_written() && (is_answered || !matches!(kind, Kind::Answer(_))));
    trace::record(Entry::Return { value: word(result), behind: written });
    result
}

/// What the argument `index` points to.
///
/// # Safety
/// It is not NULL, and as for [`recorded`].
unsafe fn behind(kind: Kind, words: &[u64], index: usize) -> Vec<u8> {
    let (start, beside) =
        (words[index] as usize, |offset: i8| words[index.wrapping_add_signed(offset.into())] as usize);
    // SAFETY: each use below stays within what the kind of the argument says.
    let bytes = |start: usize, len| unsafe { slice::from_raw_parts(start as *const u8, len) };
    // SAFETY: as above, and a text ends in NUL.
    let text = |start: usize| unsafe { CStr::from_ptr(start as *const _) }.to_bytes_with_nul();
    let element =
        |start, index: usize| bytemuck::pod_read_unaligned::<usize>(bytes(start + index * WORD, WORD));
    let len = match kind {
        Kind::Text => return text(start).into(),
        Kind::Texts(count) => {
            return (0..beside(count)).flat_map(|i| text(element(start, i))).copied().collect();
        }
        Kind::Listed(_) | Kind::Module(_) if !trace::keeps_data() => 0,
        Kind::Listed(lengths) if beside(lengths) != 0 && element(start, 0) != 0 => {
            return bytes(element(start, 0), element(beside(lengths), 0)).into();
        }
        Kind::Module(len) => return bytes(start, beside(len)).into(),
        Kind::Properties => {
            (0..MOST_BYTES / WORD).step_by(2).take_while(|&i| element(start, i) != 0).count() * 2 * WORD
        }
        Kind::Sizes(count) | Kind::Handles(_, count) | Kind::Addresses(count) | Kind::NewDevices(count) => {
            beside(count).saturating_mul(WORD)
        }
        Kind::Bytes(len) | Kind::Answer(len) => beside(len),
        Kind::Triple => 3 * WORD,
        Kind::Colour => 16,
        Kind::Format => size_of::<cl_image_format>(),
        Kind::Description => size_of::<cl_image_desc>(),
        Kind::Region => size_of::<cl_buffer_region>(),
        Kind::Code => size_of::<i32>(),
        Kind::NewEvent => WORD,
        Kind::Out(_, size) => size,
        _ => 0,
    };
    // A list that `repro` writes out must be whole.
    let most = if trace::keeps_data() && !kind.is_written() { MOST_BYTES << 8 } else { MOST_BYTES };
    if len == 0 { Vec::new() } else { bytes(start, len.min(most)).into() }
}
