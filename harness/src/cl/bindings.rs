//! The objects and memory that a kernel's arguments name. OpenCL keeps none of them alive.
//!
//! The kernel keeps each until it has been launched with it, and no longer: a test must be able to release
//! what a running kernel uses. Launching again with something that is gone by then panics.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    panic::RefUnwindSafe,
    sync::{Arc, Weak},
};

/// Something that a kernel can name.
pub(super) trait Resource: Send + Sync + RefUnwindSafe {
    /// Panics if the driver no longer has it, though its wrapper lives.
    fn assert_usable(&self) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Slot {
    Argument(u32),
    SvmPointers,
    UsmPointers,
    DeviceAddresses,
}

#[derive(Clone)]
struct Binding {
    resource: Weak<dyn Resource>,
    until_launch: Option<Arc<dyn Resource>>,
}

#[derive(Clone, Default)]
pub(super) struct Bindings(RefCell<BTreeMap<Slot, Vec<Binding>>>);

impl Bindings {
    /// Replaces what `slot` names.
    pub fn set(&self, slot: Slot, resources: impl IntoIterator<Item = Arc<dyn Resource>>) {
        let bind = |resource| Binding { resource: Arc::downgrade(&resource), until_launch: Some(resource) };
        self.0.borrow_mut().insert(slot, resources.into_iter().map(bind).collect());
    }

    /// Everything that is named, to be kept during a call that looks at it.
    #[track_caller]
    pub fn keep(&self) -> Vec<Arc<dyn Resource>> {
        let mut kept = Vec::new();
        for (slot, bindings) in &*self.0.borrow() {
            for binding in bindings {
                let Some(resource) = binding.resource.upgrade() else {
                    panic!("what the kernel's {slot:?} names was dropped after its last launch");
                };
                resource.assert_usable();
                kept.push(resource);
            }
        }
        kept
    }

    /// Lets go after a launch. Its command is now what keeps everything alive.
    pub fn launched(&self) {
        self.0.borrow_mut().values_mut().flatten().for_each(|binding| binding.until_launch = None);
    }
}
