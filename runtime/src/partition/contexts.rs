//! Many contexts of one device at once, made again after their release.

use crate::limit::LACKS;
use harness::{
    cl::{ClError, Program},
    prelude::*,
};
use std::time::{Duration, Instant};

const SOURCE: &str = "kernel void test(global uint *all) { all[get_global_id(0)] /= 3; }";
/// So many contexts at once may not be refused for lack of resources.
const FEW: usize = 4;
/// No more are made after this time, since each may cost a GPU a large share of its memory.
const PATIENCE: Duration = Duration::from_secs(10);

params! { struct P { contexts: Sample = [Sample(2), Sample(200)] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "context_many",
            "Contexts with their own objects work side by side, and again after release.",
        )
        .spec("OpenCL_API#clCreateContext")
        .company(|p| if p.contexts.0 as usize > FEW { Company::Exclusive } else { Company::Isolated })
        .cost(|p| 800 + p.contexts.0 * 50)
        .run(|t, p| {
            let first = round(t, p.contexts.0 as usize, PATIENCE)?;
            t.note("contexts", first);
            let again =
                t.expect_eq("the contexts that could be made again", round(t, first, Duration::MAX)?, first);
            t.advise("other processes may have taken the resources, though a leak is likelier", again)
        });
}

/// A context that is kept alive by a queue, a kernel and a buffer.
struct Tenant(Queue, Kernel, Buffer<u32>);

impl Tenant {
    /// Only the first few compile their program, and leave its `binary` to the others.
    fn new(t: &Ctx, compiles: bool, binary: &mut Vec<u8>) -> Result<Self> {
        let context = t.new_context()?;
        let kernel = if compiles {
            let program = t.build_in(&context, &Unit::new(SOURCE))?;
            let kernel = program.kernel("test")?;
            *binary = program.binary()?;
            kernel
        } else {
            let program = Program::from_binary(&context, binary)?.0;
            program.build("")?;
            program.kernel("test")?
        };
        let tenant = Self(Queue::new(&context, 0)?, kernel, Buffer::new(&context, CL_MEM_READ_WRITE, 256)?);
        tenant.work(t).map(|()| tenant)
    }

    fn work(&self, t: &Ctx) -> Result<()> {
        let Self(queue, kernel, buffer) = self;
        let (values, map) = (t.rng().vec::<u32>(buffer.len()), |flags| {
            queue.enqueue().blocking(true).map(buffer, flags, 0, buffer.len()).map(|mapped| mapped.0)
        });
        let mapping = map(CL_MAP_WRITE)?;
        mapping.store(0, &values);
        queue.enqueue().unmap(mapping)?;
        kernel.set_args(&[buffer])?;
        queue.enqueue().kernel(kernel, &Range::groups(values.len(), 1))?;
        let mapping = map(CL_MAP_READ)?;
        let got = mapping.load();
        queue.enqueue().unmap(mapping)?;
        queue.finish()?;
        t.still_alive();
        t.expect_slice("the results", &got, &Vec::from_iter(values.iter().map(|value| value / 3)))
    }
}

/// Makes up to `most` contexts, uses each again once all exist, and gives their number.
fn round(t: &Ctx, most: usize, patience: Duration) -> Result<usize> {
    let (mut tenants, mut binary, start) = (Vec::new(), Vec::new(), Instant::now());
    while tenants.len() < most && (tenants.len() < FEW || start.elapsed() < patience) {
        match Tenant::new(t, tenants.len() < FEW, &mut binary) {
            Err(error)
                if tenants.len() >= FEW
                    && error.downcast_ref().is_some_and(|it: &ClError| LACKS.contains(&it.code)) =>
            {
                break;
            }
            tenant => tenants.push(tenant?),
        }
    }
    tenants.iter().try_for_each(|tenant| tenant.work(t)).map(|()| tenants.len())
}
