//! Platforms and devices, and the reading of a device's claims.

use super::{
    ClResult, Handle, Info,
    consts::*,
    error::named,
    info::{c_text, impl_info},
};
use crate::device::{Caps, DeviceId, Version};
use anyhow::{Context, Result};
use std::collections::BTreeSet;

/// The queries of `cl_ext_float_atomics`, which the header crate lacks.
const SINGLE_FP_ATOMIC_CAPABILITIES: u32 = 0x4231;
const DOUBLE_FP_ATOMIC_CAPABILITIES: u32 = 0x4232;
const HALF_FP_ATOMIC_CAPABILITIES: u32 = 0x4233;

/// All orders, and work-group, device and all-devices scope: what OpenCL 2.x requires.
const OPENCL_2_ATOMICS: u64 = 0b111_0111;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Platform(pub(super) Handle);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device(pub(super) Handle);

impl_info!(Platform, clGetPlatformInfo, |platform| platform.0.raw());
impl_info!(Device, clGetDeviceInfo, |device| device.raw());

impl Platform {
    /// Loads OpenCL and lists its platforms.
    pub fn all() -> Result<Vec<Self>> {
        super::load()?;
        match opencl3::platform::get_platforms().map_err(|error| error.0) {
            Err(CL_PLATFORM_NOT_FOUND_KHR) => Ok(Vec::new()),
            result => Ok(named("clGetPlatformIDs", result)?.iter().map(|p| Self(Handle(p.id()))).collect()),
        }
    }

    pub fn devices(self) -> ClResult<Vec<Device>> {
        let ids = opencl3::platform::Platform::new(self.0.raw()).get_devices(CL_DEVICE_TYPE_ALL);
        Ok(named("clGetDeviceIDs", ids.map_err(|e| e.0))?.into_iter().map(|id| Device(Handle(id))).collect())
    }
}

impl Device {
    pub fn raw(self) -> cl_device_id {
        // Panics for a sub-device that was released.
        super::sub_device::share(self.0);
        self.0.raw()
    }

    pub fn platform(self) -> ClResult<Platform> {
        Ok(Platform(Handle(self.info::<usize>(CL_DEVICE_PLATFORM)? as cl_platform_id)))
    }

    pub fn id(self) -> ClResult<DeviceId> {
        let platform = self.platform()?;
        Ok(DeviceId {
            name: self.info_string(CL_DEVICE_NAME)?.trim().into(),
            version: self.info_string(CL_DEVICE_VERSION)?.trim().into(),
            driver_version: self.info_string(CL_DRIVER_VERSION)?.trim().into(),
            platform: platform.info_string(CL_PLATFORM_NAME)?.trim().into(),
            platform_version: platform.info_string(CL_PLATFORM_VERSION)?.trim().into(),
        })
    }

    /// The answer to a query of `cl_name_version`s.
    pub fn named_versions(self, query: u32) -> ClResult<Vec<(String, Version)>> {
        let entry = |entry: &[u8; 68]| {
            (c_text(&entry[4..]), Version::unpack(bytemuck::pod_read_unaligned(&entry[..4])))
        };
        Ok(self.info_vec(query)?.iter().map(entry).collect())
    }

    /// A bit-field or a count. An answer of the wrong width is for a test to report, not a reason to run none.
    #[track_caller]
    pub fn number(self, query: u32) -> ClResult<u64> {
        self.info::<u64>(query).or_else(|error| self.info::<u32>(query).map(u64::from).or(Err(error)))
    }

    fn flag(self, query: u32) -> ClResult<bool> {
        Ok(self.number(query)? != 0)
    }

    /// Reads the device's claims, asking only what its version has. A broken query is an error, never a skip.
    pub fn caps(self) -> Result<Caps> {
        let mut caps = self.caps_of_1_2()?;
        if caps.version >= Version(2, 0) {
            caps.svm = self.number(CL_DEVICE_SVM_CAPABILITIES)?;
            caps.program_scope_variables = self.info::<usize>(CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE)? > 0;
            caps.read_write_images = caps.images && self.flag(CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS)?;
        }
        if caps.version >= Version(2, 1) || caps.has_extension("cl_khr_il_program") {
            caps.il_version = self.info_string(CL_DEVICE_IL_VERSION)?;
        }
        if caps.version >= Version(3, 0) {
            self.add_caps_of_3_0(&mut caps)?;
        } else if caps.opencl_c >= Version(2, 0) {
            caps.atomic_memory = OPENCL_2_ATOMICS;
            caps.atomic_fence = OPENCL_2_ATOMICS | CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM;
            caps.generic_address_space = true;
            caps.non_uniform_groups = true;
            caps.work_group_collectives = true;
            caps.device_enqueue = true;
            caps.sub_groups = caps.has_extension("cl_khr_subgroups");
        }
        if caps.has_extension("cl_ext_float_atomics") {
            caps.float_atomics = self.number(SINGLE_FP_ATOMIC_CAPABILITIES)?;
            if caps.fp64 {
                caps.double_atomics = self.number(DOUBLE_FP_ATOMIC_CAPABILITIES)?;
            }
            if caps.has_extension("cl_khr_fp16") {
                caps.half_atomics = self.number(HALF_FP_ATOMIC_CAPABILITIES)?;
            }
        }
        Ok(caps)
    }

    fn caps_of_1_2(self) -> Result<Caps> {
        let version = |text: &str| Version::find(text).with_context(|| format!("no version in {text:?}"));
        let id = self.id()?;
        let language = self.info_string(CL_DEVICE_OPENCL_C_VERSION)?;
        // A device without a compiler need name none. Its binaries are made from what its version implies.
        let opencl_c = if language.is_empty() && !self.flag(CL_DEVICE_COMPILER_AVAILABLE)? {
            if version(&id.version)?.0 == 2 { Version(2, 0) } else { Version(1, 2) }
        } else {
            version(&language)?
        };
        let older = [Version(1, 0), Version(1, 1), Version(1, 2), Version(2, 0)];
        let extensions: BTreeSet<String> =
            self.info_string(CL_DEVICE_EXTENSIONS)?.split_whitespace().map(String::from).collect();
        let sizes = self.info_vec::<usize>(CL_DEVICE_MAX_WORK_ITEM_SIZES)?;
        Ok(Caps {
            version: version(&id.version)?,
            platform_version: version(&id.platform_version)?,
            opencl_c,
            opencl_c_versions: older.into_iter().filter(|&version| version <= opencl_c).collect(),
            kind: self.info(CL_DEVICE_TYPE)?,
            address_bits: self.info(CL_DEVICE_ADDRESS_BITS)?,
            compute_units: self.info::<u32>(CL_DEVICE_MAX_COMPUTE_UNITS)? as usize,
            max_group_size: self.info(CL_DEVICE_MAX_WORK_GROUP_SIZE)?,
            max_item_sizes: std::array::from_fn(|dim| sizes.get(dim).map_or(1, |&size| size.max(1))),
            local_mem_size: self.info::<u64>(CL_DEVICE_LOCAL_MEM_SIZE)? as usize,
            max_alloc_size: self.info(CL_DEVICE_MAX_MEM_ALLOC_SIZE)?,
            base_align: (self.info::<u32>(CL_DEVICE_MEM_BASE_ADDR_ALIGN)? as usize / 8).max(1),
            int64: self.info_string(CL_DEVICE_PROFILE)? == "FULL_PROFILE"
                || extensions.contains("cles_khr_int64"),
            fp64: extensions.contains("cl_khr_fp64"),
            images: self.flag(CL_DEVICE_IMAGE_SUPPORT)?,
            queue_properties: self.info(CL_DEVICE_QUEUE_ON_HOST_PROPERTIES)?,
            max_sub_devices: self.info::<u32>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES)? as usize,
            id,
            extensions,
            ..Caps::default()
        })
    }

    fn add_caps_of_3_0(self, caps: &mut Caps) -> ClResult<()> {
        // The version string of a 3.x device usually says 1.2; only this list tells.
        caps.opencl_c_versions =
            self.named_versions(CL_DEVICE_OPENCL_C_ALL_VERSIONS)?.into_iter().map(|entry| entry.1).collect();
        caps.opencl_c = caps.opencl_c_versions.last().copied().unwrap_or(caps.opencl_c);
        caps.opencl_c_features =
            self.named_versions(CL_DEVICE_OPENCL_C_FEATURES)?.into_iter().map(|entry| entry.0).collect();
        caps.atomic_memory = self.number(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES)?;
        caps.atomic_fence = self.number(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES)?;
        caps.generic_address_space = self.flag(CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT)?;
        caps.non_uniform_groups = self.flag(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT)?;
        caps.work_group_collectives = self.flag(CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT)?;
        caps.sub_groups = self.flag(CL_DEVICE_MAX_NUM_SUB_GROUPS)?;
        caps.device_enqueue = self.flag(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES)?;
        Ok(())
    }
}
