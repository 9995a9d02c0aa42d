//! Asks the queries whose answers the model knows.

use super::{Object, Run};
use crate::generated::{
    model::{Answer, Right},
    program::Id,
};
use harness::{
    cl::{ClResult, usm::AllocInfo},
    prelude::*,
};

impl Run<'_> {
    pub(super) fn ask(&mut self, id: Id, answers: &[Answer]) -> Result<()> {
        let t = self.t;
        for &Answer { name, query, ref right } in answers {
            let bytes = self.answer(id, query);
            let text = bytes
                .as_ref()
                .map(|bytes| String::from_utf8_lossy(bytes).trim_matches(['\0', ' ']).to_owned());
            let got = bytes.clone().map(|bytes| number(&bytes));
            let expected = match *right {
                Right::Text(ref right) => {
                    t.expect_answer(name, text.map_err(Clone::clone), right.clone())?;
                    continue;
                }
                Right::Names(ref right) => {
                    let sorted = |text: String| {
                        let mut names = Vec::from_iter(text.split(';').map(str::trim));
                        names.sort_unstable();
                        names.join(";")
                    };
                    t.expect_answer(name, text.map(sorted).map_err(Clone::clone), right.join(";"))?;
                    continue;
                }
                Right::List(ref right) => {
                    let first = |bytes: Vec<u8>| {
                        bytes
                            .chunks_exact(size_of::<isize>())
                            .take(right.len())
                            .map(bytemuck::pod_read_unaligned)
                            .collect()
                    };
                    t.expect_answer(name, bytes.map(first), right.clone())?;
                    continue;
                }
                Right::Open => continue,
                Right::Bits(known, set) => got.unwrap_or(0) & !(known as i64) | set as i64,
                Right::NotBelow(other) => {
                    got.unwrap_or(0).max(self.answer(id, other).map_or(0, |it| number(&it)))
                }
                Right::Number(number) => number as i64,
                Right::AtLeast(least) => got.unwrap_or(0).max(least as i64),
                Right::Handle(of) => self.handles[&of] as i64,
                Right::Host => self.hosts[&id] as i64,
                Right::Device(context, index) => self.objects.context(context).devices()[index].raw() as i64,
                Right::Steady(ref state) => *self.steady.entry(state.clone()).or_insert(got.unwrap_or(0)),
            };
            t.expect_answer(name, got, expected)?;
        }
        Ok(())
    }

    fn answer(&self, id: Id, query: u32) -> ClResult<Vec<u8>> {
        match &self.objects.0[&id] {
            Object::Queue(queue) => queue.info_vec(query),
            Object::Image(image) if query >= CL_IMAGE_FORMAT => image.info_vec(query),
            Object::Buffer(_) | Object::Image(_) => self.objects.memory_object(id).info_vec(query),
            Object::Sampler(sampler) => sampler.info_vec(query),
            Object::Pointer(memory) => AllocInfo::new(
                self.host.context_of(id),
                memory.at(usize::from(query == CL_MEM_ALLOC_BASE_PTR_INTEL)).address(),
            )
            .info_vec(query),
            Object::Pipe(pipe) => pipe.info_vec(query),
            Object::Program(built) if query >= CL_PROGRAM_BUILD_STATUS => {
                built.program.build_info(built.context.devices()[0]).info_vec(query)
            }
            Object::Program(built) => built.program.info_vec(query),
            Object::Kernel(kernel, _) if query == CL_KERNEL_LOCAL_MEM_SIZE => {
                kernel.group_info().info_vec(query)
            }
            Object::Kernel(kernel, _) => kernel.info_vec(query),
            Object::List(list) => list.buffer.info_vec(query),
            Object::Event(event) if query >= CL_PROFILING_COMMAND_QUEUED => {
                Ok(event.time(query)?.to_ne_bytes().into())
            }
            Object::Event(_) | Object::Gate(_) => self.objects.event(id).info_vec(query),
            Object::Context(context) => context.info_vec(query),
            Object::Part(part) => part.device().info_vec(query),
            Object::Reference(_) => unreachable!("the model asks nothing of it"),
        }
    }
}

/// The tests of each query check the size of its answer.
fn number(bytes: &[u8]) -> i64 {
    let narrow = || bytemuck::try_pod_read_unaligned::<i32>(bytes).map_or(-1, i64::from);
    bytemuck::try_pod_read_unaligned(bytes).unwrap_or_else(|_| narrow())
}
