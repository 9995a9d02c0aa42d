//! What an OpenCL 3.x device without SVM must answer.

use super::alloc::expect_null;
use crate::{
    commands::scene::{SIZE, operation},
    probe,
};
use harness::{cl::svm::free_in_vain, kits::command::Command, prelude::*};

axis! {
    enum Call {
        Alloc = "alloc",
        Free = "free",
        Query = "query",
        SetArg = "set_arg",
        ExecInfo = "exec_info",
        Memcpy = "memcpy",
        Fill = "fill",
        Map = "map",
        Unmap = "unmap",
        Migrate = "migrate",
        EnqueueFree = "enqueue_free",
    }
}
params! { struct P { call: Call } }

pub fn register(suite: &mut Suite) {
    probe::test::<P>(suite, "svm_unsupported", "A 3.x device without SVM refuses every SVM call.")
        .spec("OpenCL_API#opencl-3.0-backwards-compatibility")
        .also_checks(&["OpenCL_API#_shared_virtual_memory_2"])
        .needs(|_| Need::opencl(3, 0) & Need::that("a device without SVM", |caps| caps.svm == 0).condition())
        .impact(|p| if p.call == Call::Query { Impact::Query } else { Impact::Misuse })
        .run(call);
}

fn call(t: &Ctx, p: P) -> Result<()> {
    let bytes = t.rng().vec::<u8>(SIZE);
    let (target, source) = (Memory::host(t.context(), &bytes), Memory::host(t.context(), &[0_u8; SIZE]));
    let refused = |result| t.expect_error(p.call.name(), result, &[CL_INVALID_OPERATION]);
    let enqueue = |command: Command| {
        refused(operation(command, &target, &source).enqueue(t.queue().enqueue()).map(drop))
    };
    let verdict = match p.call {
        Call::Alloc => expect_null(t, CL_MEM_READ_WRITE, SIZE, 0),
        Call::Free => Ok(free_in_vain(t.context(), &target.ptr())?),
        Call::Query => {
            let buffer = Buffer::over(t.context(), CL_MEM_READ_WRITE, &target)?;
            t.expect_eq("CL_MEM_USES_SVM_POINTER", buffer.info(CL_MEM_USES_SVM_POINTER)?, CL_FALSE)
        }
        Call::SetArg => refused(t.kernel()?.set_arg(0, &target)),
        Call::ExecInfo => refused(t.kernel()?.set_svm_pointers(&[target.ptr()])),
        Call::Memcpy => enqueue(Command::SvmCopy),
        Call::Fill => enqueue(Command::SvmFill),
        Call::Map => enqueue(Command::SvmMap),
        Call::Unmap => enqueue(Command::SvmUnmap),
        Call::Migrate => enqueue(Command::SvmMigrate),
        Call::EnqueueFree => enqueue(Command::SvmFreeCallback),
    };
    t.go_on(verdict)?;
    t.expect_slice("the memory that the call was given", &target.read(t.queue())?, &bytes)
}
