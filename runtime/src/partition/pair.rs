//! Two devices of one platform, and what their context says of them.

use super::{expect_members, handles, sorted};
use harness::{
    cl::{Context, Device, Program, SubDevice},
    prelude::*,
};

// `roots` are the tested device and another of its platform.
axis! { pub enum Kind { Siblings = "siblings", ParentAndChild = "parent_and_child", Roots = "roots" } }
params! { struct P { devices: Kind } }

impl Kind {
    pub fn need(self) -> Need {
        Need::halves().when(self != Self::Roots)
    }
}

pub struct Pair {
    pub devices: [Device; 2],
    _parts: Option<[SubDevice; 2]>,
}

impl Pair {
    pub fn new(t: &Ctx, kind: Kind) -> Result<Self> {
        let parts = (kind != Kind::Roots).then(|| t.halves()).transpose()?;
        let devices = match &parts {
            Some([first, second]) if kind == Kind::Siblings => [first.device(), second.device()],
            Some([_, second]) => [t.device(), second.device()],
            None => {
                let peer = peers(t)?.into_iter().next();
                [t.device(), peer.ok_or_else(|| t.skip("the platform has no second device with a compiler"))?]
            }
        };
        Ok(Self { devices, _parts: parts })
    }

    /// A queue on each device, in a new context of both.
    pub fn queues(&self) -> Result<[Queue; 2]> {
        let context = Context::new(&self.devices)?;
        Ok([Queue::on(&context, self.devices[0], 0)?, Queue::on(&context, self.devices[1], 0)?])
    }
}

/// The other devices of the platform that can build and run a program.
pub fn peers(t: &Ctx) -> Result<Vec<Device>> {
    let claims = |device: Device, query| device.number(query).is_ok_and(|answer| answer != 0);
    let is_peer = |&other: &Device| {
        other != t.device()
            && claims(other, CL_DEVICE_AVAILABLE)
            && claims(other, CL_DEVICE_COMPILER_AVAILABLE)
    };
    Ok(t.device().platform()?.devices()?.into_iter().filter(is_peer).collect())
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "devices_context",
            "A context of two devices, its queues and its programs name those devices.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetContextInfo")
        .needs(|p| p.devices.need())
        .isolated()
        .run(|t, p| {
            let pair = Pair::new(t, p.devices)?;
            let queues = pair.queues()?;
            expect_members(t, queues[0].context())?;
            for (queue, device) in queues.iter().zip(handles(&pair.devices)) {
                t.expect_answer("CL_QUEUE_DEVICE", queue.info(CL_QUEUE_DEVICE), device)?;
            }
            expect_devices(t, &Program::from_text(queues[0].context(), "\n")?, &pair.devices)
        });
}

/// The program lists these devices, in any order.
pub fn expect_devices(t: &Ctx, program: &Program, devices: &[Device]) -> Result<()> {
    t.expect_answer("CL_PROGRAM_NUM_DEVICES", program.info(CL_PROGRAM_NUM_DEVICES), devices.len() as u32)?;
    t.expect_answer(
        "CL_PROGRAM_DEVICES",
        program.info_vec(CL_PROGRAM_DEVICES).map(sorted),
        sorted(handles(devices)),
    )
}
