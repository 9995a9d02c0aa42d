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
            Object::Pointer(memory) => {
                AllocInfo::new(self.host.context_of(id), memory.at(1).address()).info_vec(query)
            }
            Object::Pipe(pipe) => pipe.info_vec(query),
            Object::Program(program) if query == CL_PROGRAM_BUILD_OPTIONS => {
                program.build_info(self.host.context_of(id).devices()[0]).info_vec(query)
            }
            Object::Program(program) => program.info_vec(query),
            Object::Kernel(kernel, _) if query == CL_KERNEL_LOCAL_MEM_SIZE => {
                kernel.group_info().info_vec(query)
            }
            Object::Kernel(kernel, _) => kernel.info_vec(query),
            Object::List(list) => list.buffer.info_vec(query),
            Object::Event(event) if query == CL_PROFILING_COMMAND_END => {
                Ok(event.time(query)?.to_ne_bytes().into())
            }
            Object::Event(_) | Object::Gate(_) => self.objects.event(id).info_vec(query),
            Object::Context(_) | Object::Reference(_) => unreachable!("the model asks nothing of it"),
        }
    }
}

/// The tests of each query check the size of its answer.
fn number(bytes: &[u8]) -> i64 {
    let narrow = || bytemuck::try_pod_read_unaligned::<i32>(bytes).map_or(-1, i64::from);
    bytemuck::try_pod_read_unaligned(bytes).unwrap_or_else(|_| narrow())
}
