//! From records to steps.

use super::{
    functions::{FUNCTIONS, Function},
    kind::{Class, Kind, Set},
    objects::Objects,
    step::{Act, Arg, Call, Contents, End, Id, Step, Trace, numbers},
};
use crate::{
    base::trace::{Behind, Data, Entry, Record, Records},
    cl::{consts::*, error::NULL_HANDLE, info::c_text},
};
use std::{collections::HashMap, mem::offset_of};

const WORD: usize = size_of::<usize>();

#[derive(Default)]
struct Thread {
    number: usize,
    /// The steps of its unfinished calls, and the callbacks that it is in.
    calls: Vec<usize>,
    callbacks: Vec<Id>,
}

#[derive(Default)]
pub(super) struct Resolver {
    pub objects: Objects,
    pub steps: Vec<Step>,
    threads: HashMap<u32, Thread>,
    /// The type and the name of the next data.
    description: Option<(String, String)>,
}

impl Trace {
    pub(crate) fn of((records, has_gap): Records) -> Self {
        let mut resolver = Resolver::default();
        records.into_iter().for_each(|record| _ = resolver.take(record));
        Self { objects: resolver.objects.all, steps: resolver.steps, has_gap }
    }

    /// What this process has recorded.
    pub(crate) fn so_far() -> Self {
        Self::of(crate::base::trace::records())
    }
}

impl Resolver {
    /// Gives the step that the record begins or ends.
    pub fn take(&mut self, Record { thread, is_clean_up, entry }: Record) -> Option<usize> {
        let (index, number) = (self.steps.len(), self.threads.len());
        let thread = self.threads.entry(thread).or_insert_with(|| Thread { number, ..Thread::default() });
        let (number, within) = (thread.number, thread.callbacks.last().copied());
        let act = match entry {
            Entry::Call { function, words, behind } => {
                let function = FUNCTIONS.get(usize::from(function))?;
                if words.len() != function.params.len() {
                    return None;
                }
                thread.calls.push(index);
                Act::Call(self.call(function, words, &behind))
            }
            Entry::Return { value, behind } => {
                let begun = thread.calls.pop()?;
                return self.end(begun, value, behind).map(|()| begun);
            }
            Entry::Callback { user_data, status } => {
                let id = self.objects.callback(user_data);
                thread.callbacks.push(id);
                Act::Callback(id, status)
            }
            Entry::CallbackEnd => return thread.callbacks.pop().and(None),
            Entry::Describe { element, what } => {
                self.description.get_or_insert((element, what));
                return None;
            }
            Entry::Host(address, data) => {
                let contents = self.contents(data);
                Act::Host(
                    self.objects.add(Class::Host, address, contents.data.len as u64, Some(index)),
                    contents,
                )
            }
            Entry::Store(address, data) => {
                Act::Store(self.objects.arg(Kind::Address, address), self.contents(data))
            }
            Entry::Load(address, data) => {
                Act::Load(self.objects.arg(Kind::Address, address), self.contents(data))
            }
            Entry::Note(note) => Act::Note(note),
        };
        self.steps.push(Step { thread: number, within, is_clean_up, act });
        Some(index)
    }

    fn contents(&mut self, mut data: Data) -> Contents {
        if let Some(description) = self.description.take() {
            (data.element, data.what) = description;
        }
        self.objects.contents(data)
    }

    fn call(&mut self, function: &'static Function, words: Vec<u64>, behind: &Behind) -> Call {
        let mut args = Vec::new();
        for (index, &(_, kind)) in function.params.iter().enumerate() {
            args.push(match kind {
                Kind::Number | Kind::Named(_) => self.objects.arg(kind, words[index]),
                _ if words[index] == 0 => Arg::Null,
                Kind::Callback => {
                    let user_data = words[index + 1];
                    Arg::Object(self.objects.add(Class::Callback, user_data, 0, Some(self.steps.len())))
                }
                Kind::UserData => Arg::Null,
                _ if kind.is_written() => Arg::Out(None),
                _ => self.pointer(function.name, kind, words[index], bytes_of(behind, index)),
            });
        }
        Call { function, args, words, end: None }
    }

    fn list(&mut self, c_type: &'static str, kind: Kind, words: impl IntoIterator<Item = u64>) -> Arg {
        Arg::List(c_type, words.into_iter().map(|word| self.objects.arg(kind, word)).collect())
    }

    /// An argument that is not NULL, with the bytes that it points to.
    fn pointer(&mut self, function: &str, kind: Kind, word: u64, bytes: &[u8]) -> Arg {
        let words = numbers(bytes, WORD);
        let mut fields = |c_type, fields: &[(&'static str, usize, usize, Kind)]| {
            let value = |offset, size| bytes.get(offset..offset + size).map_or(0, |it| numbers(it, size)[0]);
            let given = fields.iter().filter(|field| field.1 == 0 || value(field.1, field.2) != 0);
            let given =
                given.map(|&(name, offset, size, kind)| (name, self.objects.arg(kind, value(offset, size))));
            Arg::Fields(c_type, given.collect())
        };
        macro_rules! fields {
            ($ty:ident: $($name:ident $size:expr, $kind:expr);+) => {
                fields(stringify!($ty), &[$((stringify!($name), offset_of!($ty, $name), $size, $kind)),+])
            };
        }
        let (named, number) = (Kind::Named(Set::Enum), Kind::Number);
        match kind {
            Kind::Text => Arg::Text(c_text(bytes)),
            Kind::Texts(_) => Arg::List(
                "const char *",
                bytes.split_inclusive(|&b| b == 0).map(c_text).map(Arg::Text).collect(),
            ),
            Kind::Triple | Kind::Sizes(_) => self.list("size_t", number, words),
            Kind::Handles(class, _) => self.list(class.c_type(), Kind::Handle(class), words),
            Kind::Addresses(_) if function == "clEnqueueSVMFree" => self.list("void *", Kind::Address, words),
            Kind::Addresses(_) => self.list("const void *", Kind::Address, words),
            Kind::Colour => self.list("cl_uint", number, numbers(bytes, 4)),
            Kind::Properties => self.properties(function, &words),
            Kind::Format => {
                fields!(cl_image_format: image_channel_order 4, named; image_channel_data_type 4, named)
            }
            Kind::Region => fields!(cl_buffer_region: origin WORD, number; size WORD, number),
            Kind::Description => fields!(cl_image_desc: image_type 4, named; image_width WORD, number;
                image_height WORD, number; image_depth WORD, number; image_array_size WORD, number;
                image_row_pitch WORD, number; image_slice_pitch WORD, number; buffer WORD, Kind::Handle(Class::Buffer)),
            Kind::Bytes(_) => self.value(function, bytes),
            Kind::Listed(_) | Kind::Module(_) => {
                Arg::Value(Contents { data: Data::new(bytes, "uchar"), pointees: Vec::new() })
            }
            _ => self.objects.arg(kind, word),
        }
    }

    /// Bytes that may be a handle, or addresses.
    fn value(&mut self, function: &str, bytes: &[u8]) -> Arg {
        let (words, is_whole) = (numbers(bytes, WORD), bytes.len().is_multiple_of(WORD));
        let element = ["uchar", "uint"][usize::from(bytes.len() == 4)];
        match (function, self.objects.known(words.first().copied().unwrap_or(0))) {
            ("clSetKernelArg", Some(id)) if bytes.len() == WORD => {
                self.description = None;
                Arg::List(self.objects.all[id].class.c_type(), vec![Arg::Object(id)])
            }
            ("clSetKernelExecInfo", _) if !words.is_empty() => {
                self.list("void *", Kind::Address, words.into_iter().chain((!is_whole).then_some(0)))
            }
            ("clGetKernelSubGroupInfo" | "clEnqueueNativeKernel", _) => {
                self.list("size_t", Kind::Number, words)
            }
            _ => Arg::Value(self.contents(Data::new(bytes, element))),
        }
    }

    fn properties(&mut self, function: &str, words: &[u64]) -> Arg {
        let (c_type, ends) = match function {
            "clCreateSubDevices" => ("cl_device_partition_property", 2),
            "clCreateContext" | "clCreateContextFromType" => ("cl_context_properties", 1),
            _ => ("cl_ulong", 1),
        };
        let mut items = Vec::new();
        for pair in words.chunks_exact(2) {
            let value = self.objects.arg(Kind::of_answer(pair[0] as u32), pair[1]);
            items.extend([Arg::Named(Set::Enum.name(pair[0])), value]);
        }
        // A list of counts has an end of its own.
        items.extend(vec![Arg::Number(0); ends]);
        Arg::List(c_type, items)
    }

    fn end(&mut self, index: usize, value: u64, behind: Behind) -> Option<()> {
        let steps = self.steps.len();
        let (objects, Act::Call(call)) = (&mut self.objects, &mut self.steps[index].act) else { return None };
        let code = match call.function.makes {
            Some(_) if value == 0 => NULL_HANDLE,
            None if !call.name().starts_with("clGetExtensionFunctionAddress") => value as i32,
            _ => 0,
        };
        let mut end = End { code, made: None, answer: Vec::new(), steps };
        for (position, (arg, &(_, kind))) in call.args.iter_mut().zip(call.function.params).enumerate() {
            let bytes = bytes_of(&behind, position);
            let mut new = |class, word| match word {
                0 => Arg::Null,
                _ => Arg::Object(objects.add(class, word, 0, Some(index))),
            };
            let written = match (kind, bytes.len()) {
                (Kind::Code, 4) => {
                    end.code = numbers(bytes, 4)[0] as i32;
                    continue;
                }
                (Kind::Answer(_), _) => {
                    end.answer = bytes.into();
                    continue;
                }
                (Kind::NewEvent, WORD) => new(Class::Event, numbers(bytes, WORD)[0]),
                (Kind::NewDevices(_), 1..) => {
                    Arg::List("", numbers(bytes, WORD).into_iter().map(|id| new(Class::Device, id)).collect())
                }
                (Kind::Out(_, size), len) if len == size && size <= 8 => Arg::Number(numbers(bytes, size)[0]),
                _ => continue,
            };
            *arg = Arg::Out(Some(Box::new(written)));
        }
        end.answer.truncate(call.written("size_ret").map_or(usize::MAX, |size| size as usize));
        if let Some(class) = call.function.makes.filter(|_| value != 0) {
            end.made = Some(objects.add(class, value, extent(call), Some(index)));
        }
        if let Some(mapping) = call.object("mapped_ptr").filter(|_| end.code == 0) {
            objects.unmap(mapping);
        }
        call.end = Some(end);
        read_answer(call, objects);
        Some(())
    }
}

fn bytes_of(behind: &Behind, index: usize) -> &[u8] {
    behind.iter().find(|bytes| bytes.0 == index).map_or(&[], |bytes| &bytes.1)
}

/// The bytes of what a call has made; for a mapped image, a little more.
fn extent(call: &Call) -> u64 {
    let Some(Arg::List(_, region)) = call.arg("region") else { return call.word("size").unwrap_or(0) };
    let [_, Arg::Number(rows), Arg::Number(slices)] = region[..] else { return 0 };
    let [row, slice] = ["row_pitch", "slice_pitch"].map(|name| call.written(name).unwrap_or(0));
    row.saturating_mul(rows).max(slice.saturating_mul(if slices > 1 { slices } else { rows }))
}

fn read_answer(call: &mut Call, objects: &mut Objects) -> Option<()> {
    let index = call.function.params.iter().position(|param| matches!(param.1, Kind::Answer(_)))?;
    let answer = &call.end.as_ref().filter(|end| !end.answer.is_empty())?.answer;
    let answer = match Kind::of_answer(call.word("param_name")? as u32) {
        Kind::Text => Arg::Text(c_text(answer)),
        kind => {
            let items = numbers(answer, call.answer_width()).into_iter();
            Arg::List("", items.map(|word| objects.arg(kind, word)).collect())
        }
    };
    call.args[index] = Arg::Out(Some(Box::new(answer)));
    Some(())
}
