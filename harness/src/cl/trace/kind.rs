//! The kinds of arguments and answers, and the names of their values.

use super::constants::*;
use crate::cl::consts::*;

/// The kinds of things that a trace names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Class {
    Platform,
    Device,
    Context,
    Queue,
    Buffer,
    Image,
    Sampler,
    Program,
    Kernel,
    Event,
    Host,
    Svm,
    Mapping,
    Callback,
}

impl Class {
    pub fn c_type(self) -> &'static str {
        match self {
            Self::Platform => "cl_platform_id",
            Self::Device => "cl_device_id",
            Self::Context => "cl_context",
            Self::Queue => "cl_command_queue",
            Self::Buffer | Self::Image => "cl_mem",
            Self::Sampler => "cl_sampler",
            Self::Program => "cl_program",
            Self::Kernel => "cl_kernel",
            Self::Event => "cl_event",
            Self::Host | Self::Svm | Self::Mapping => "char *",
            Self::Callback => "struct callback",
        }
    }

    /// Whether it is memory that the host has an address of.
    pub fn is_addressed(self) -> bool {
        matches!(self, Self::Host | Self::Svm | Self::Mapping)
    }

    pub fn holds_data(self) -> bool {
        self.is_addressed() || matches!(self, Self::Buffer | Self::Image)
    }
}

/// A set of named values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Set {
    Enum,
    Bool,
    /// Of a command; a negative one is an error code.
    Status,
    BuildStatus,
    MemFlags,
    MapFlags,
    MigrationFlags,
    QueueFlags,
}

impl Set {
    /// The value as an expression of C.
    pub fn name(self, value: u64) -> String {
        let find =
            |table: Table, value| table.iter().find(|entry| entry.0 == value).map(|entry| entry.1.into());
        let (signed, number) =
            (value as i32, || if value < 256 { value.to_string() } else { format!("{value:#x}") });
        let flags = match self {
            Self::Enum => return find(ENUMS, value).unwrap_or_else(number),
            Self::Bool => return find(BOOLS, value).unwrap_or_else(number),
            Self::Status => return find(STATUSES, value).unwrap_or_else(|| code_name(signed)),
            Self::BuildStatus => return find(BUILD_STATUSES, signed as u64).unwrap_or_else(number),
            Self::MemFlags => MEM_FLAGS,
            Self::MapFlags => MAP_FLAGS,
            Self::MigrationFlags => MIGRATION_FLAGS,
            Self::QueueFlags => QUEUE_FLAGS,
        };
        let rest = flags.iter().fold(value, |rest, flag| rest & !flag.0);
        let named = flags.iter().filter(|flag| value & flag.0 != 0).map(|flag| flag.1.into());
        let names = Vec::from_iter(named.chain((rest != 0).then(|| format!("{rest:#x}"))));
        if names.is_empty() { "0".into() } else { names.join(" | ") }
    }
}

/// An error code as an expression of C.
pub fn code_name(code: i32) -> String {
    match code {
        -19..=0 | -72..=-30 => cl3::error_codes::error_text(code).into(),
        _ => code.to_string(),
    }
}

/// What an argument is. A number in it says how far from this argument its length stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    Named(Set),
    Handle(Class),
    /// An address of memory that the call only reads.
    Source,
    Address,
    Text,
    Callback,
    UserData,
    /// A pointer that is not followed.
    Opaque,

    Triple,
    Sizes(i8),
    Handles(Class, i8),
    Addresses(i8),
    Texts(i8),
    Bytes(i8),
    Colour,
    /// Pairs of a name and a value, up to a 0.
    Properties,
    Format,
    Description,
    Region,
    /// A list of one text or binary, whose length is in another list.
    Listed(i8),
    Module(i8),

    /// The rest are written by the call.
    Code,
    NewEvent,
    NewDevices(i8),
    Answer(i8),
    /// One number of this C type and size.
    Out(&'static str, usize),
}

impl Kind {
    pub fn is_written(self) -> bool {
        matches!(self, Self::Code | Self::NewEvent | Self::NewDevices(_) | Self::Answer(_) | Self::Out(..))
    }

    /// What the elements of a query's answer are, or the value of a property.
    pub fn of_answer(query: u32) -> Self {
        use {Class::*, Kind::*};
        match query {
            CL_DEVICE_PLATFORM => Handle(Platform),
            _ if query == CL_CONTEXT_PLATFORM as u32 => Handle(Platform),
            CL_DEVICE_PARENT_DEVICE | CL_CONTEXT_DEVICES | CL_QUEUE_DEVICE | CL_PROGRAM_DEVICES => {
                Handle(Device)
            }
            CL_QUEUE_CONTEXT | CL_MEM_CONTEXT | CL_PROGRAM_CONTEXT | CL_KERNEL_CONTEXT | CL_EVENT_CONTEXT => {
                Handle(Context)
            }
            CL_QUEUE_DEVICE_DEFAULT | CL_EVENT_COMMAND_QUEUE => Handle(Queue),
            CL_MEM_ASSOCIATED_MEMOBJECT | CL_IMAGE_BUFFER => Handle(Buffer),
            CL_KERNEL_PROGRAM => Handle(Program),
            CL_MEM_HOST_PTR => Address,
            CL_EVENT_COMMAND_TYPE | CL_MEM_TYPE | CL_IMAGE_FORMAT | CL_PROGRAM_BINARY_TYPE => {
                Named(Set::Enum)
            }
            CL_EVENT_COMMAND_EXECUTION_STATUS => Named(Set::Status),
            CL_PROGRAM_BUILD_STATUS => Named(Set::BuildStatus),
            CL_MEM_USES_SVM_POINTER | CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS => Named(Set::Bool),
            CL_MEM_FLAGS => Named(Set::MemFlags),
            CL_QUEUE_PROPERTIES
            | CL_DEVICE_QUEUE_ON_HOST_PROPERTIES
            | CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES => Named(Set::QueueFlags),
            CL_PLATFORM_PROFILE..=CL_PLATFORM_EXTENSIONS
            | CL_DEVICE_NAME..=CL_DEVICE_EXTENSIONS
            | CL_DEVICE_OPENCL_C_VERSION
            | CL_DEVICE_IL_VERSION
            | CL_PROGRAM_SOURCE
            | CL_PROGRAM_KERNEL_NAMES
            | CL_PROGRAM_BUILD_OPTIONS
            | CL_PROGRAM_BUILD_LOG
            | CL_KERNEL_FUNCTION_NAME
            | CL_KERNEL_ATTRIBUTES => Text,
            _ => Number,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_has_its_name_or_else_stays_a_number() {
        let flags = CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 1 << 40;
        assert_eq!(Set::MemFlags.name(flags), "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR | 0x10000000000");
        assert_eq!([4599, 0x4003].map(|value| Set::Enum.name(value)), ["CL_COMMAND_WRITE_IMAGE", "0x4003"]);
        let statuses = [2, -5, -12345, 77].map(|status: i32| Set::Status.name(status as u32 as u64));
        assert_eq!(statuses, ["CL_SUBMITTED", "CL_OUT_OF_RESOURCES", "-12345", "77"]);
        assert_eq!(Set::BuildStatus.name(CL_BUILD_ERROR as u32 as u64), "CL_BUILD_ERROR");
    }

    #[test]
    fn no_two_enumerants_share_a_value() {
        assert_eq!(std::collections::BTreeMap::from_iter(ENUMS.iter().copied()).len(), ENUMS.len());
    }
}
