//! A worker's hold on the device: its claims, one context, one queue, and the compiler.

use crate::{
    base::{Settings, lock, trace::cleaning_up},
    cl::{Buffer, ClResult, Context, Device, Program, Queue, Source, consts::*},
    device::Caps,
    source::{
        Unit,
        compiler::{self, Compiled},
        unit,
    },
};
use anyhow::Result;
use std::sync::{Arc, Mutex, OnceLock};

pub(crate) struct Session {
    pub caps: Caps,
    pub queue: Queue,
    spare: OnceLock<Queue>,
    foreign: OnceLock<Context>,
    out_of_order_queues: Mutex<Vec<Arc<Queue>>>,
}

/// The program of a batch.
pub(crate) struct Built {
    pub program: Program,
    pub units: Vec<Unit>,
}

/// Every program of the suite is built here.
pub(super) fn build(context: &Context, source: &Source, caps: &Caps, settings: &Settings) -> Result<Program> {
    if settings.print_source {
        println!("// {}\n{}", source.options, source.text);
    }
    let program = match compiler::compile(source, caps, &settings.compilation)? {
        Compiled::Online => Program::from_text(context, &source.text)?,
        Compiled::SpirV(il) => Program::from_il(context, &il)?,
        Compiled::Binary(binary) => Program::from_binary(context, &binary)?.0,
    };
    Ok(program.built(source)?)
}

/// What `place` holds, which is made at the first call.
fn kept<T>(place: &OnceLock<T>, make: impl FnOnce() -> ClResult<T>) -> ClResult<&T> {
    place.get().map_or_else(|| make().map(|made| place.get_or_init(|| made)), Ok)
}

impl Session {
    pub fn open(device: Device) -> Result<Self> {
        let (caps, queue) = (device.caps()?, Queue::new(&Context::new(&[device])?, 0)?);
        let (spare, foreign, out_of_order_queues) = Default::default();
        Ok(Self { caps, queue, spare, foreign, out_of_order_queues })
    }

    pub fn spare_queue(&self) -> ClResult<&Queue> {
        kept(&self.spare, || Queue::new(self.queue.context(), 0))
    }

    pub fn foreign_context(&self) -> ClResult<&Context> {
        kept(&self.foreign, || Context::new(self.queue.context().devices()))
    }

    #[track_caller]
    pub fn idle_queue(&self, out_of_order: bool) -> ClResult<Arc<Queue>> {
        if !out_of_order {
            return Queue::new(self.queue.context(), 0).map(Arc::new);
        }
        let mut kept = lock(&self.out_of_order_queues);
        if let Some(free) = kept.iter().find(|queue| Arc::strong_count(queue) == 1) {
            return Ok(free.clone());
        }
        let queue = Arc::new(Queue::new(self.queue.context(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?);
        kept.push(queue.clone());
        Ok(queue)
    }

    pub fn build(&self, units: Vec<Unit>, settings: &Settings) -> Result<Built> {
        let source = unit::compose(&Vec::from_iter(&units), &self.caps);
        Ok(Built { program: build(self.queue.context(), &source, &self.caps, settings)?, units })
    }

    /// Whether the context still works. Some drivers refuse every call after a kernel's fault.
    pub fn is_healthy(&self) -> bool {
        let round_trip = || -> ClResult<_> {
            Buffer::from_slice(self.queue.context(), CL_MEM_READ_WRITE, &[7_u32])?.read(&self.queue)
        };
        cleaning_up(round_trip).is_ok_and(|values| values == [7])
    }
}
