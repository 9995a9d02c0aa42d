//! Where an entry point is found, and how the application's calls of it are sent to the layer.

use super::{Call, Table, calls::ExtensionAddress, entry::below};
use crate::{fatal, memo::Memo};
use std::sync::{Arc, Once};

#[derive(Clone, Copy)]
pub enum Route {
    /// A place in the loader's dispatch table.
    Slot(usize),
    /// The name by which the application asks its platform for the function.
    Extension(&'static str),
}

/// The layer's functions of extensions, and the driver's, by name.
static OURS: Memo<&str, (&str, usize)> = Memo::new();
static REAL: Memo<&str, usize> = Memo::new();

impl Route {
    /// The address of the real entry point.
    pub fn below(self) -> usize {
        match self {
            Self::Slot(slot) => below(slot),
            Self::Extension(name) => {
                REAL.get(name).unwrap_or_else(|| fatal(&format!("{name} was never looked up")))
            }
        }
    }

    pub fn divert(self, table: &mut Table, address: usize) {
        static LOOK_UP: Once = Once::new();
        match self {
            Self::Slot(slot) => table.get_mut(slot).into_iter().for_each(|slot| *slot = address),
            Self::Extension(name) => {
                OURS.swap(name, (name, address));
                LOOK_UP.call_once(|| ExtensionAddress::install(table, 0, Arc::new(look_up)));
            }
        }
    }
}

fn look_up(call: ExtensionAddress) -> usize {
    let (real, wanted) = (call.forward(), call.name.string());
    match OURS.values().into_iter().find(|&(name, _)| name == wanted && real != 0) {
        Some((name, ours)) => {
            REAL.swap(name, real);
            ours
        }
        None => real,
    }
}
