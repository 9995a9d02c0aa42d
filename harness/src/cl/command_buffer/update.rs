//! Updates of recorded kernels, and the structures in which they are passed.

use super::{CommandBuffer, MutableCommand, Raw, Value, claims::MUTABLE};
use crate::{
    base::lock,
    cl::{
        ClResult, Ptr, consts::*, error::status, extension::extension_functions, pointer::Access,
        trace::Moved,
    },
};
use std::{ffi::c_void, ptr};

type Config = cl_mutable_dispatch_config_khr;

extension_functions! {
    fn clUpdateMutableCommandsKHR(buffer: Raw, count: u32, types: *const u32, configs: *const *const Config) -> i32;
}

/// What changes in one command. `None` and empty lists are NULL, and leave that part as it is.
pub struct Update<'a> {
    pub command: &'a MutableCommand,
    /// Each with its index.
    pub arguments: Vec<(u32, Value)>,
    /// `CL_KERNEL_EXEC_INFO_SVM_PTRS`.
    pub svm_pointers: Option<Vec<Ptr>>,
    /// 0, or the command's own number of dimensions.
    pub dims: u32,
    pub offset: Option<[usize; 3]>,
    pub global: Option<[usize; 3]>,
    pub local: Option<[usize; 3]>,
}

impl<'a> Update<'a> {
    /// An update of nothing.
    pub fn of(command: &'a MutableCommand) -> Self {
        Self {
            command,
            arguments: Vec::new(),
            svm_pointers: None,
            dims: 0,
            offset: None,
            global: None,
            local: None,
        }
    }

    pub fn argument(mut self, index: u32, value: impl Into<Value>) -> Self {
        self.arguments.push((index, value.into()));
        self
    }
}

crate::axis! {
    /// For negative tests: a mistake in the lists of an update. It is made in the first structure.
    pub enum Malformed {
        NoTypes = "no_types",
        NoConfigs = "no_configs",
        NoCount = "no_count",
        UnknownType = "unknown_type",
        NullConfig = "null_config",
        NoArguments = "no_argument_list",
        NoSvmArguments = "no_svm_list",
        NoExecInfos = "no_exec_info_list",
    }
}

/// Owns what the call and its structures point to. Each part ends at a guard page, and is spoilt after the call.
#[derive(Default)]
struct Copies(Vec<Moved>);

impl Copies {
    /// NULL of nothing.
    fn of<T: Copy>(&mut self, values: &[T]) -> *const T {
        let moved = Moved::list(values);
        let start = moved.pointer();
        self.0.push(moved);
        start
    }

    fn config(&mut self, update: &Update, mut address: impl FnMut(&Ptr) -> Raw) -> Config {
        let (mut plain, mut svm) = (Vec::new(), Vec::new());
        for (index, value) in &update.arguments {
            let (list, arg_size, arg_value): (_, _, *const c_void) = match value {
                Value::Bytes(bytes) => (&mut plain, bytes.len(), self.of(bytes).cast()),
                Value::Local(bytes) => (&mut plain, *bytes, ptr::null()),
                Value::Object(object) => (&mut plain, size_of::<Raw>(), self.of(&[object.raw()]).cast()),
                Value::Sampler(it) => (&mut plain, size_of::<Raw>(), self.of(&[it.0.handle.raw()]).cast()),
                Value::Svm(pointer) => (&mut svm, 0, address(pointer)),
            };
            list.push(cl_mutable_dispatch_arg_khr { arg_index: *index, arg_size, arg_value });
        }
        let infos = Vec::from_iter(update.svm_pointers.iter().map(|pointers| {
            let addresses = Vec::from_iter(pointers.iter().map(&mut address));
            cl_mutable_dispatch_exec_info_khr {
                param_name: CL_KERNEL_EXEC_INFO_SVM_PTRS,
                param_value_size: size_of_val(&*addresses),
                param_value: self.of(&addresses).cast(),
            }
        }));
        let dims = if update.dims == 0 { 3 } else { update.dims as usize };
        let [offset, global, local] = [update.offset, update.global, update.local]
            .map(|sizes| sizes.map_or(ptr::null(), |sizes| self.of(&sizes[..dims])));
        Config {
            command: update.command.raw(),
            num_args: plain.len() as u32,
            num_svm_args: svm.len() as u32,
            num_exec_infos: infos.len() as u32,
            work_dim: update.dims,
            arg_list: self.of(&plain),
            arg_svm_list: self.of(&svm),
            exec_info_list: self.of(&infos),
            global_work_offset: offset,
            global_work_size: global,
            local_work_size: local,
        }
    }
}

impl CommandBuffer {
    /// Makes all updates in one call. What they name, and what it replaces, is kept as long as the command buffer.
    #[track_caller]
    pub fn update(&self, updates: &[Update]) -> ClResult<()> {
        self.update_malformed(updates, None)
    }

    /// For negative tests: adds a mistake to updates that change no arguments.
    #[track_caller]
    pub fn update_malformed(&self, updates: &[Update], mistake: Option<Malformed>) -> ClResult<()> {
        let (context, mut copies) = (self.context_with(MUTABLE), Copies::default());
        let mut configs = Vec::from_iter(updates.iter().map(|update| {
            assert!(update.dims <= 3, "{} dimensions", update.dims);
            // Kept even if the call fails, since a faulty driver may have made a part of it.
            let named = &mut lock(&update.command.buffer.0.kept).named;
            for (_, value) in &update.arguments {
                match value {
                    Value::Object(buffer) => named.push(buffer.object.clone()),
                    Value::Sampler(sampler) => named.push(sampler.0.clone()),
                    _ => {}
                }
            }
            copies.config(update, |pointer| {
                named.extend(pointer.resource());
                pointer.give(context, Access::Write)
            })
        }));
        let mut types = vec![CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR; updates.len()];
        assert!(mistake.is_none() || updates[0].arguments.is_empty() && updates[0].svm_pointers.is_none());
        match mistake {
            Some(Malformed::NoTypes) => types.clear(),
            Some(Malformed::NoConfigs) => configs.clear(),
            Some(Malformed::UnknownType) => types[0] = 0x7fff,
            Some(Malformed::NoArguments) => configs[0].num_args = 1,
            Some(Malformed::NoSvmArguments) => configs[0].num_svm_args = 1,
            Some(Malformed::NoExecInfos) => configs[0].num_exec_infos = 1,
            Some(Malformed::NoCount | Malformed::NullConfig) | None => {}
        }
        let mut pointers = Vec::from_iter(configs.iter().map(|&config| copies.of(&[config])));
        if mistake == Some(Malformed::NullConfig) {
            pointers[0] = ptr::null();
        }
        let count = if mistake == Some(Malformed::NoCount) { 0 } else { updates.len() as u32 };
        // SAFETY: the version is known, each list is as long as its count or NULL, and what they name is kept.
        status("clUpdateMutableCommandsKHR", unsafe {
            clUpdateMutableCommandsKHR(context, self.raw(), count, copies.of(&types), copies.of(&pointers))?
        })
    }
}
