//! Standing between the driver and an event callback of the application.

use super::calls::SetEventCallback;
use super::{Call, Handle};

pub type EventCallback = Option<extern "system" fn(Handle, i32, usize)>;

/// Receives the driver's status and a function that calls the application with a status.
pub type Relay = fn(i32, &dyn Fn(i32));

struct Registration {
    callback: extern "system" fn(Handle, i32, usize),
    data: usize,
    relay: Relay,
}

extern "system" fn deliver(event: Handle, status: i32, registration: usize) {
    // SAFETY: `through` made this address from a leaked `Registration`, which nothing changes.
    let Registration { callback, data, relay } = unsafe { &*(registration as *const Registration) };
    relay(status, &|status| callback(event, status, *data));
}

impl SetEventCallback {
    /// Registers the callback so that `relay` decides how it is called.
    pub fn through(self, relay: Relay) -> i32 {
        let Some(callback) = self.callback else { return self.forward() };
        let registration = Box::into_raw(Box::new(Registration { callback, data: self.data, relay }));
        Self { callback: Some(deliver), data: registration as usize, ..self }.forward()
    }
}
