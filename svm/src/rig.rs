//! The devices that a case runs on: the tested one alone, or several in one context.

use harness::{
    cl::{Context, Device, Program},
    device::{Probe, Query},
    prelude::*,
};
use std::mem::ManuallyDrop;

axis! {
    pub enum Devices {
        One = "one",
        /// The tested device and a second of its platform; failing that, two sub-devices of it.
        Two = "two",
    }
}

impl Devices {
    /// Two devices mean a context and a build of their own.
    pub fn cost(self, alone: u32) -> u32 {
        if self == Self::Two { alone + 300 } else { alone }
    }
}

/// A context with an in-order queue per device.
pub struct Rig<'a> {
    t: &'a Ctx<'a>,
    program: Option<Program>,
    pub queues: Vec<Queue>,
}

impl<'a> Rig<'a> {
    /// `need` and `unit` are the case's own.
    pub fn new(t: &'a Ctx, devices: Devices, need: &Need, unit: &Unit) -> Result<Self> {
        if devices == Devices::One {
            let queues = vec![Queue::new(t.context(), 0)?];
            return Ok(Self { t, program: None, queues });
        }
        let peer = peer(t, need)?;
        t.note("devices", if peer.is_some() { "two root devices" } else { "two sub-devices" });
        let pair = peer.map_or_else(|| halves(t), |peer| Ok([t.device(), peer]))?;
        let context = Context::new(&pair)?;
        let queues = pair.iter().map(|&device| Queue::on(&context, device, 0)).collect::<Result<_, _>>()?;
        Ok(Self { t, program: Some(t.build_in(&context, unit)?), queues })
    }

    pub fn context(&self) -> &Context {
        self.queues[0].context()
    }

    /// The queue of device `index`, counted round the devices.
    pub fn queue(&self, index: usize) -> &Queue {
        &self.queues[index % self.queues.len()]
    }

    pub fn kernel(&self, name: &str) -> Result<Kernel> {
        Ok(self.program.as_ref().map_or_else(|| self.t.kernel_named(name), |program| program.kernel(name))?)
    }
}

/// Another device of the platform that can run the case.
fn peer(t: &Ctx, need: &Need) -> Result<Option<Device>> {
    for device in t.device().platform()?.devices()?.into_iter().filter(|&device| device != t.device()) {
        let caps = device.caps()?;
        let is_alike =
            caps.opencl_c_versions.contains(&t.caps().opencl_c) && caps.address_bits == t.caps().address_bits;
        let answer = |query| if let Query::Device(name) = query { device.info_vec(name).ok() } else { None };
        if is_alike
            && need.unmet_on(&Probe::new(&caps, &answer)).is_none()
            && device.info::<cl_bool>(CL_DEVICE_AVAILABLE)? != 0
        {
            return Ok(Some(device));
        }
    }
    Ok(None)
}

/// Two sub-devices of the tested device.
pub fn halves(t: &Ctx) -> Result<[Device; 2]> {
    let halves = t.halves().context("the platform has no second device like this one")?;
    // Never released: a driver that frees them too early crashes in a later case, which would take the blame.
    Ok(halves.map(|half| ManuallyDrop::new(half).device()))
}
