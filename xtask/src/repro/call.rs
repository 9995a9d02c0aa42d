//! One call as a statement of C.

use super::{program::Writer, text};
use anyhow::{Result, ensure};
use harness::cl::trace::{Arg, Call, Class, Kind, element_type};

/// The most bytes of a value that stands within its call.
const MOST_INLINE: usize = 32;

/// Whether a correct driver may refuse a call of a valid program. Of most that never returned, the trace cannot tell.
fn may_be_refused(call: &Call) -> bool {
    let is_basic =
        call.is_launch() || matches!(call.name(), "clBuildProgram" | "clEnqueueReadBuffer" | "clFinish");
    call.name() == "clSVMAlloc" || call.end.is_none() && !is_basic
}

/// Refuses a call on a program that needs more than the trace holds, which is the first string or binary of a list.
fn ensure_whole(call: &Call) -> Result<()> {
    let name = call.name();
    if let Some(Arg::Value(first)) = call.arg("strings").or(call.arg("binaries")) {
        let len = first.data.len as u64;
        // Binaries of one length are taken for copies, as the harness and sub-devices give them.
        let is_whole = matches!(call.arg("lengths"), Some(Arg::List(_, lengths))
            if lengths.iter().all(|it| matches!(it, Arg::Number(other) if *other == len)));
        ensure!(
            is_whole && call.word("count").unwrap_or(1) == 1,
            "{name} is given strings or binaries that are not traced"
        );
    }
    if let Some(Arg::Text(options)) = call.arg("options") {
        let has_folder = options.contains("-I") && options.contains('/');
        ensure!(!has_folder, "{name} is given a folder of headers, whose files are not traced");
    }
    let has_callback = name.contains("Program") && call.object("pfn_notify").is_some();
    ensure!(!has_callback, "{name} is given a callback, whose work cannot be written");
    Ok(())
}

impl Writer<'_> {
    /// An argument that needs nothing of its call.
    pub fn arg(&mut self, arg: &Arg) -> String {
        match arg {
            Arg::Null | Arg::Value(_) | Arg::Out(_) => "NULL".into(),
            Arg::Number(number) => text::number(*number),
            Arg::Named(name) => name.clone(),
            Arg::Object(id) | Arg::Address(id, 0) => self.name(*id),
            Arg::Address(id, offset) => format!("{} + {offset}", self.name(*id)),
            Arg::Text(words) => text::literal(words),
            Arg::List(ty, items) if items.is_empty() => format!("({ty}[]){{0}}"),
            Arg::List(ty, items) if matches!(items[..], [Arg::Object(_)]) => {
                format!("&{}", self.arg(&items[0]))
            }
            Arg::List(ty, items) => {
                let items = items.iter().map(|item| match item {
                    Arg::Object(_) if ty.contains("propert") => format!("({ty}){}", self.arg(item)),
                    _ => self.arg(item),
                });
                format!("({ty}[]){{{}}}", Vec::from_iter(items).join(", "))
            }
            Arg::Fields(ty, fields) => {
                let fields = fields.iter().map(|(name, arg)| format!(".{name} = {}", self.arg(arg)));
                format!("&({ty}){{{}}}", Vec::from_iter(fields).join(", "))
            }
        }
    }

    fn argument(&mut self, call: &Call, (name, kind, arg): (&str, Kind, &Arg)) -> Result<String> {
        let word = |name| call.word(name).unwrap_or(0);
        let callback = call.object("pfn_notify").or(call.object("pfn_free_func"));
        Ok(match (kind, arg) {
            (Kind::UserData, _) if callback.is_some() => {
                format!("&{}", self.name(callback.unwrap_or_default()))
            }
            (_, Arg::Null) => "NULL".into(),
            (Kind::Number, Arg::Number(1..)) if call.is_command() && name != "num_events" => {
                format!("/* {name} */ {}", self.arg(arg))
            }
            (_, Arg::Number(size)) if name == "param_value_size" && *size > 0 => {
                self.room.max(*size).to_string()
            }
            (_, Arg::Text(options)) if options.contains("-cl-std=CL3.1") => {
                format!("or_3_0(device1, {})", self.arg(arg))
            }
            (Kind::Callback, _) => match call.name() {
                "clSetMemObjectDestructorCallback" => "on_memory_destroyed".into(),
                "clSetContextDestructorCallback" => "on_context_destroyed".into(),
                "clEnqueueSVMFree" => "on_free".into(),
                _ => "on_event".into(),
            },
            // Without its length, the source can be edited.
            _ if name == "lengths" && call.arg("strings").is_some() => "NULL".into(),
            (Kind::Listed(_) | Kind::Module(_), Arg::Value(contents)) => {
                let (extension, list) = match name {
                    "strings" => ("cl", "const char *"),
                    "binaries" => ("bin", "const unsigned char *"),
                    _ => ("spv", ""),
                };
                let file = self.file("kernel", extension, &contents.data.bytes().unwrap_or_default());
                let texts =
                    vec![format!("read_file(\"{file}\")"); word("num_devices").max(1) as usize].join(", ");
                if list.is_empty() { texts } else { format!("({list}[]){{{texts}}}") }
            }
            (_, Arg::Value(contents)) => {
                let (ty, bytes) = (element_type(&contents.data), contents.data.bytes().unwrap_or_default());
                if bytes.is_empty() || bytes.len() > MOST_INLINE || !contents.pointees.is_empty() {
                    let [data, size] = self.data("value", &contents.data)?;
                    return Ok(format!("host_memory({}, {data}, {size})", bytes.len()));
                }
                format!("(cl_{ty}[]){{{}}}", text::elements(ty, &bytes).join(", "))
            }
            (_, Arg::List(_, words)) if name == "args" => {
                let buffer = |index| match &words[index] {
                    Arg::Number(handle) => {
                        self.named.iter().rfind(|&&id| self.trace.objects[id].address == *handle)
                    }
                    _ => None,
                };
                let [from, to] =
                    [0, 1].map(|index| buffer(index).map_or("NULL", |&id| &self.trace.objects[id].name));
                format!("native_copy_of({from}, {to}, {})", self.arg(&words[2]))
            }
            (Kind::Opaque, _) => match name {
                "user_func" => "native_copy".into(),
                "args_mem_loc" => "(const void *[]){&native_arguments.from, &native_arguments.to}".into(),
                _ => format!("room({})", 8 * (word("num_entries") + word("num_kernels"))),
            },
            (Kind::Code, _) => "&error".into(),
            (Kind::NewEvent, _) => format!("&{}", call.event().map_or("event".into(), |id| self.name(id))),
            (Kind::NewDevices(_), _) => format!("room({} * sizeof(cl_device_id))", word("num_devices")),
            (Kind::Answer(_), _) => format!("room({})", self.room.max(word("param_value_size"))),
            (Kind::Out(..), _) => match name {
                "size_ret" => "&answer_size".into(),
                "row_pitch" | "slice_pitch" => format!("&{name}"),
                "binary_status" | "suggested_size" => "room(256)".into(),
                _ => "room(8)".into(),
            },
            (Kind::Address | Kind::Source, Arg::Named(address)) => {
                ensure!(
                    call.code() != Some(0),
                    "{} is given {address}, whose memory is not traced",
                    call.name()
                );
                address.clone()
            }
            _ => self.arg(arg),
        })
    }

    /// Writes the call so that it sets `error`, if it can. A checked call must succeed for the program to go on.
    pub fn call(&mut self, call: &Call, is_checked: bool) -> Result<()> {
        ensure_whole(call)?;
        let args = call.params().map(|param| self.argument(call, param)).collect::<Result<Vec<_>>>()?;
        let scratch = [("&event", "cl_event"), ("&row_pitch", "size_t"), ("&slice_pitch", "size_t")];
        for (arg, ty) in scratch.into_iter().filter(|(arg, _)| args.iter().any(|it| it == arg)) {
            self.variables.insert((ty, arg[1..].into()));
        }
        let function = match call.name() {
            name if ["KHR", "EXT", "INTEL"].iter().any(|vendor| name.contains(vendor)) => {
                let is_declared = include_str!("support.h").contains(&format!("*{name}_type)"));
                ensure!(is_declared, "{name} belongs to an extension that reproducers cannot call");
                format!("EXTENSION(device1, {name})")
            }
            name => name.into(),
        };
        let target = match (call.function.makes, call.made()) {
            (_, Some(id)) => self.name(id),
            (Some(_), None) => {
                self.variables.insert((Class::Host.c_type(), "made".into()));
                "made".into()
            }
            (None, None) => "error".into(),
        };
        let cast = if target == "made" { "(char *)" } else { "" };
        let (open, close) = match (call.name(), call.object("program")) {
            ("clSVMFree", _) => {
                self.line(text::wrapped("clSVMFree(", &args, ");"));
                return Ok(());
            }
            ("clSVMAlloc", _) => (format!("{target} = allocated({function}("), "))"),
            ("clBuildProgram" | "clCompileProgram", Some(_)) => {
                (format!("error = logged({}, {function}(", args[0]), "))")
            }
            _ => (format!("{target} = {cast}{function}("), ")"),
        };
        let check = if self.is_spoilt || may_be_refused(call) { "TRY" } else { "CHECK" };
        self.line(match is_checked {
            true => text::wrapped(&format!("{check}({open}"), &args, &format!("{close});")),
            false => text::wrapped(&open, &args, &format!("{close};")),
        });
        if is_checked {
            self.results(call);
        }
        Ok(())
    }

    /// What later steps need of a call's results.
    fn results(&mut self, call: &Call) {
        let devices = call.arg("out_devices").and_then(Arg::written).map(Arg::objects).unwrap_or_default();
        for (index, id) in
            devices.into_iter().enumerate().filter(|(_, id)| self.used.contains(id)).collect::<Vec<_>>()
        {
            let name = self.name(id);
            self.line(format!("{name} = ANSWER(cl_device_id)[{index}];"));
        }
        for name in ["row_pitch", "slice_pitch"] {
            if let Some(pitch) =
                call.written(name).filter(|_| call.made().is_some_and(|id| self.touched.contains(&id)))
            {
                self.line(format!("ASSUME({name} == {pitch});"));
            }
        }
    }
}
