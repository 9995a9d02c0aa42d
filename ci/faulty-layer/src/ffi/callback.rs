//! Standing between the driver and a callback of the application.

use super::calls::SetEventCallback;
use super::{Call, Handle};

pub type EventCallback = Option<extern "system" fn(Handle, i32, usize)>;

/// Receives the driver's status and a function that calls the application with a status.
pub trait Relay: Fn(i32, &dyn Fn(i32)) + Send + Sync + 'static {}
impl<T: Fn(i32, &dyn Fn(i32)) + Send + Sync + 'static> Relay for T {}

struct Registration {
    callback: extern "system" fn(Handle, i32, usize),
    data: usize,
    relay: Box<dyn Relay>,
}

extern "system" fn deliver(event: Handle, status: i32, registration: usize) {
    // SAFETY: `through` made this address from a leaked `Registration`, which nothing changes.
    let Registration { callback, data, relay } = unsafe { &*(registration as *const Registration) };
    relay(status, &|status| callback(event, status, *data));
}

impl SetEventCallback {
    /// Registers the callback so that `relay` decides how it is called.
    pub fn through(self, relay: impl Relay) -> i32 {
        let Some(callback) = self.callback else { return self.forward() };
        let registration =
            Box::into_raw(Box::new(Registration { callback, data: self.data, relay: Box::new(relay) }));
        Self { callback: Some(deliver), data: registration as usize, ..self }.forward()
    }
}

/// The callback of a build or of a destructor, as the call that registers it gives it.
#[derive(Clone, Copy)]
pub struct ObjectCallback {
    pub callback: usize,
    pub data: usize,
}

type Closure = Box<dyn Fn(Handle) + Send + Sync>;

extern "system" fn run(object: Handle, closure: usize) {
    // SAFETY: `ObjectCallback::of` made this address from a leaked `Closure`, which nothing changes.
    let closure = unsafe { &*(closure as *const Closure) };
    closure(object);
}

impl ObjectCallback {
    /// A callback that runs `closure`, and lives as long as the process.
    pub fn of(closure: impl Fn(Handle) + Send + Sync + 'static) -> Self {
        let closure: Box<Closure> = Box::new(Box::new(closure));
        Self {
            callback: run as extern "system" fn(Handle, usize) as usize,
            data: Box::into_raw(closure) as usize,
        }
    }

    /// Does nothing for NULL.
    pub fn call(self, object: Handle) {
        type Function = Option<extern "system" fn(Handle, usize)>;
        // SAFETY: OpenCL requires each of these callbacks to be NULL or a function of this signature.
        if let Some(function) = unsafe { std::mem::transmute::<usize, Function>(self.callback) } {
            function(object, self.data);
        }
    }
}
