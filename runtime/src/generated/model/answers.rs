//! The answers to queries that follow from a program's history.

use super::{Code, Kind, Legal, Model, Object, Stage, View};
use crate::generated::program::*;
use harness::cl::consts::*;

#[derive(Debug)]
pub struct Answer {
    pub name: &'static str,
    pub query: u32,
    pub right: Right,
}

#[derive(Debug)]
pub enum Right {
    Number(u64),
    AtLeast(u64),
    /// Of the bits of the first number, those of the second are set.
    Bits(u64, u64),
    /// No less than the object's answer to this query.
    NotBelow(u32),
    /// The handle or address of this object.
    Handle(Id),
    /// The host memory under the object.
    Host,
    /// The device of a context at this index.
    Device(Id, usize),
    Text(String),
    /// A list that begins so.
    List(Vec<isize>),
    /// Nothing is known of the answer, or of whether there is one yet. Asking must do no harm.
    Open,
    /// These names in any order.
    Names(Vec<&'static str>),
    /// Whatever was answered before to the same question in the same state, which this names.
    Steady(String),
}

macro_rules! answers {
    ($($query:ident: $right:expr),* $(,)?) => {
        vec![$(Answer { name: stringify!($query), query: $query as u32, right: $right }),*]
    };
}

fn number(value: impl TryInto<u64>) -> Right {
    Right::Number(value.try_into().ok().expect("no answer is negative"))
}

impl Edge {
    pub fn mode(self) -> u32 {
        [CL_ADDRESS_CLAMP, CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_REPEAT][self as usize]
    }
}

impl QueueKind {
    pub fn properties(self) -> u64 {
        [0, CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE][self as usize]
    }
}

impl Access {
    pub fn flags(self) -> u64 {
        [CL_MEM_READ_WRITE, CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY][self as usize]
    }
}

impl HostAccess {
    pub fn flags(self) -> u64 {
        [0, CL_MEM_HOST_READ_ONLY, CL_MEM_HOST_WRITE_ONLY][self as usize]
    }
}

impl Sharing {
    fn usm_type(self) -> u32 {
        [0, 0, CL_MEM_TYPE_HOST_INTEL, CL_MEM_TYPE_DEVICE_INTEL, CL_MEM_TYPE_SHARED_INTEL][self as usize]
    }
}

pub fn image_format(channel: usize, signed: bool) -> [u32; 2] {
    let types = [
        [CL_UNSIGNED_INT8, CL_UNSIGNED_INT16, CL_UNSIGNED_INT32],
        [CL_SIGNED_INT8, CL_SIGNED_INT16, CL_SIGNED_INT32],
    ];
    [CL_RGBA, types[usize::from(signed)][channel / 2]]
}

pub fn filter(linear: bool) -> u32 {
    if linear { CL_FILTER_LINEAR } else { CL_FILTER_NEAREST }
}

/// What a user event is failed with.
pub const FAILURE: i32 = -77;

fn about_program(Code { salt, text, stage, has_source, .. }: Code, context: Right) -> Vec<Answer> {
    let status = if stage == Stage::Spoilt { CL_BUILD_ERROR } else { CL_BUILD_SUCCESS };
    let mut answers =
        answers!(CL_PROGRAM_CONTEXT: context, CL_PROGRAM_BUILD_STATUS: Right::Number(status as u64));
    let names = text.kernel_names(salt);
    answers.extend(match stage {
        Stage::Spoilt => return answers,
        Stage::Compiled => answers!(CL_PROGRAM_BINARY_TYPE: number(CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT)),
        Stage::Executable => answers! {
            CL_PROGRAM_BINARY_TYPE: number(CL_PROGRAM_BINARY_TYPE_EXECUTABLE),
            CL_PROGRAM_NUM_KERNELS: number(names.len()),
            CL_PROGRAM_KERNEL_NAMES: Right::Names(names),
        },
    });
    if has_source && text == Text::Defined {
        answers.extend(answers!(CL_PROGRAM_BUILD_OPTIONS: Right::Text(text.options(salt))));
    }
    answers
}

impl Backing {
    pub fn flags(self) -> u64 {
        match self {
            Self::Plain => 0,
            Self::Allocated => CL_MEM_ALLOC_HOST_PTR,
            Self::Copied(_) => CL_MEM_COPY_HOST_PTR,
            Self::AllocatedAndCopied(_) => CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR,
            Self::Host(_) | Self::Over(_) => CL_MEM_USE_HOST_PTR,
        }
    }
}

impl Model {
    pub(super) fn answers(&self, id: Id) -> Legal<Vec<Answer>> {
        let of = self.context_of(id)?;
        let context = Right::Handle(of);
        Ok(match *self.object(id)? {
            Object::Reference { .. } => vec![],
            Object::Context { devices: 1, .. } => answers!(CL_CONTEXT_DEVICES: Right::Device(id, 0)),
            Object::Context { devices, .. } => answers!(CL_CONTEXT_NUM_DEVICES: number(devices)),
            Object::Part { units } => answers! {
                CL_DEVICE_MAX_COMPUTE_UNITS: number(units),
                CL_DEVICE_PARTITION_TYPE: Right::List(vec![CL_DEVICE_PARTITION_BY_COUNTS, units as isize]),
            },
            Object::Failed => answers!(CL_EVENT_COMMAND_EXECUTION_STATUS: Right::Number(FAILURE as u64)),
            Object::Program(_) if id == PROGRAM => vec![],
            Object::Queue { device, kind } => answers! {
                CL_QUEUE_CONTEXT: context,
                CL_QUEUE_DEVICE: Right::Device(of, device),
                CL_QUEUE_PROPERTIES: number(kind.properties()),
            },
            Object::Memory(view) => self.about_memory(id, view, context),
            Object::Sampler { normalized, edge, linear } => answers! {
                CL_SAMPLER_FILTER_MODE: number(filter(linear)),
                CL_SAMPLER_CONTEXT: context,
                CL_SAMPLER_NORMALIZED_COORDS: number(normalized),
                CL_SAMPLER_ADDRESSING_MODE: number(edge.mode()),
            },
            Object::Program(code) => about_program(code, context),
            Object::Kernel(ref kernel) => {
                let bytes =
                    |value: &Option<Value>| if let Some(Value::Local(bytes)) = *value { bytes } else { 0 };
                let local = Vec::from_iter(kernel.arguments.iter().map(bytes));
                let mut answers =
                    answers!(CL_KERNEL_CONTEXT: context, CL_KERNEL_NUM_ARGS: number(local.len()));
                if kernel.program == PROGRAM {
                    answers.extend(answers! {
                        CL_KERNEL_LOCAL_MEM_SIZE: Right::AtLeast(local.iter().sum::<usize>() as u64),
                        CL_KERNEL_LOCAL_MEM_SIZE: Right::Steady(format!("{:?} {local:?}", kernel.function)),
                    });
                } else {
                    answers.extend(answers! {
                        CL_KERNEL_PROGRAM: Right::Handle(kernel.program),
                        CL_KERNEL_FUNCTION_NAME: Right::Text(kernel.function.signature().0.into()),
                    });
                }
                answers
            }
            Object::List(ref list) => {
                let mut answers = answers!(CL_COMMAND_BUFFER_CONTEXT_KHR: context);
                if list.last_replay.is_none_or(|replay| self.order.has_ended(replay)) {
                    answers.extend(answers!(CL_COMMAND_BUFFER_STATE_KHR: number(list.is_finalized)));
                }
                answers
            }
            Object::Event { queue, command } => self.about_event(id, queue, command, context),
        })
    }

    fn about_event(&self, id: Id, queue: Option<Id>, command: Option<u32>, context: Right) -> Vec<Answer> {
        let mut answers = answers!(CL_EVENT_CONTEXT: context);
        let status = match () {
            () if self.order.has_ended(id) => number(CL_COMPLETE),
            () if self.order.is_held(id) => Right::AtLeast(CL_SUBMITTED as u64),
            () => Right::AtLeast(CL_COMPLETE as u64),
        };
        answers.extend(answers!(CL_EVENT_COMMAND_EXECUTION_STATUS: status));
        if let Some(command) = command {
            answers.extend(answers!(CL_EVENT_COMMAND_TYPE: number(command)));
        }
        if let Some((queue, Ok(&Object::Queue { kind, .. }))) = queue.map(|queue| (queue, self.object(queue)))
        {
            answers.extend(answers!(CL_EVENT_COMMAND_QUEUE: Right::Handle(queue)));
            if kind == QueueKind::Profiling && !self.order.has_ended(id) {
                answers.extend(answers!(CL_PROFILING_COMMAND_END: Right::Open));
            } else if kind == QueueKind::Profiling {
                answers.extend(answers!(CL_PROFILING_COMMAND_END: Right::Steady(format!("event {id}"))));
                if command == Some(CL_COMMAND_NDRANGE_KERNEL) {
                    answers.extend(answers! {
                        CL_PROFILING_COMMAND_START: Right::NotBelow(CL_PROFILING_COMMAND_QUEUED),
                        CL_PROFILING_COMMAND_END: Right::NotBelow(CL_PROFILING_COMMAND_START),
                    });
                }
            }
        }
        answers
    }

    fn about_memory(&self, id: Id, view: View, context: Right) -> Vec<Answer> {
        let mut answers = match view.kind {
            Kind::Pointer(sharing) if sharing.is_usm() => {
                return answers! {
                    CL_MEM_ALLOC_BASE_PTR_INTEL: Right::Handle(id),
                    CL_MEM_ALLOC_SIZE_INTEL: number(view.len),
                    CL_MEM_ALLOC_TYPE_INTEL: number(sharing.usm_type()),
                };
            }
            Kind::Pointer(_) => return vec![],
            Kind::Pipe => return answers!(CL_PIPE_MAX_PACKETS: number(view.len)),
            Kind::Image { size, pixel, signed, .. } => answers! {
                CL_IMAGE_WIDTH: number(size[0]),
                CL_IMAGE_HEIGHT: number(if size[1] > 1 { size[1] } else { 0 }),
                CL_IMAGE_ELEMENT_SIZE: number(pixel),
                CL_IMAGE_FORMAT: Right::Number(bytemuck::cast(image_format(pixel / 4, signed))),
            },
            Kind::Buffer { .. } => answers!(CL_MEM_SIZE: number(view.len)),
        };
        answers.extend(answers! {
            CL_MEM_CONTEXT: context,
            CL_MEM_ASSOCIATED_MEMOBJECT: view.parent.map_or(number(0), |parent| Right::Handle(parent.0)),
        });
        if view.is_buffer() && !matches!(view.backing, Backing::Over(_)) {
            answers.extend(answers!(CL_MEM_OFFSET: number(view.offset)));
        }
        if view.is_buffer() && matches!(view.backing, Backing::Host(_)) {
            answers.extend(answers!(CL_MEM_HOST_PTR: Right::Host));
        }
        if view.kind == (Kind::Buffer { is_part: false }) {
            answers.extend(answers!(CL_MEM_FLAGS: number(view.access.flags() | view.host.flags() | view.backing.flags())));
        } else if view.is_buffer() {
            // Only the access of kernels is said to show when it is inherited.
            let host =
                if view.inherits_host_limit { 0 } else { CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY };
            let known = CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY | host;
            answers.extend(
                answers!(CL_MEM_FLAGS: Right::Bits(known, (view.access.flags() | view.host.flags()) & known)),
            );
        }
        answers
    }

    /// The type of the event of a command on buffers or pointers. `event_get_info` has those of all commands.
    pub(super) fn command_type(&self, op: &Op) -> Option<u32> {
        let by = |regions: &[Region], [run, rectangle, svm]: [u32; 3]| {
            let views = regions.iter().map(|region| self.view(region.of).ok()).collect::<Option<Vec<_>>>()?;
            match views[0].sharing() {
                Some(sharing) => (!sharing.is_usm() && svm != 0).then_some(svm),
                None if !views.iter().all(View::is_buffer) => None,
                None => Some(if regions[0].pitches.is_some() { rectangle } else { run }),
            }
        };
        match *op {
            Op::Read { from, .. } => by(&[from], [CL_COMMAND_READ_BUFFER, CL_COMMAND_READ_BUFFER_RECT, 0]),
            Op::Write { to, .. } => by(&[to], [CL_COMMAND_WRITE_BUFFER, CL_COMMAND_WRITE_BUFFER_RECT, 0]),
            Op::Copy { from, to } => {
                by(&[from, to], [CL_COMMAND_COPY_BUFFER, CL_COMMAND_COPY_BUFFER_RECT, CL_COMMAND_SVM_MEMCPY])
            }
            Op::Fill { to, .. } => by(&[to], [CL_COMMAND_FILL_BUFFER, 0, CL_COMMAND_SVM_MEMFILL]),
            Op::Map { region, .. } | Op::MapBeside { region, .. } => {
                by(&[region], [CL_COMMAND_MAP_BUFFER, 0, CL_COMMAND_SVM_MAP])
            }
            Op::Migrate { .. } => Some(CL_COMMAND_MIGRATE_MEM_OBJECTS),
            Op::Launch { .. } => Some(CL_COMMAND_NDRANGE_KERNEL),
            Op::Marker => Some(CL_COMMAND_MARKER),
            Op::Barrier => Some(CL_COMMAND_BARRIER),
            Op::Replay { .. } => Some(CL_COMMAND_COMMAND_BUFFER_KHR),
            Op::MigrateSvm { .. }
            | Op::Unmap { .. }
            | Op::Task { .. }
            | Op::NativeCopy { .. }
            | Op::Free(_) => None,
        }
    }
}
