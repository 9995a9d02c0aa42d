//! Generic pointers to each kind of variable, and to each kind of memory that the host provides.

use super::{CLAUSE, GROUP, QUALIFIER_FUNCTIONS, range, unit};
use harness::prelude::*;

axis! {
    enum Origin {
        Program = "program", Static = "static", StaticConst = "static_const", LocalVariable = "local_variable",
        LocalArgument = "local_argument", PrivateConst = "private_const",
    }
}
axis! { enum Via { Pointer = "pointer", Buffer = "buffer" } }
params! { struct Variable { origin: Origin } }
params! { struct Host { svm: Option<Storage>, via: Via } }

fn looking(origin: &str) -> Unit {
    unit(include_str!("origins.cl")).define("ORIGIN", origin.to_uppercase())
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Variable>("generic_pointer_origin", "A generic pointer reaches every kind of variable.")
        .spec(CLAUSE)
        .also_checks(&[QUALIFIER_FUNCTIONS])
        .needs(|p| {
            Need::generic_address_space()
                & Need::program_scope_variables().when(p.origin <= Origin::StaticConst)
        })
        .kernel(|p| looking(p.origin.name()))
        .family("generic")
        .cost(|_| 30)
        .run(|t, _| look(t, &t.buffer(&[0_u32])?));
    suite
        .test::<Host>(
            "generic_pointer_host_memory",
            "A generic pointer reaches the host's memory and each kind of SVM.",
        )
        .spec(CLAUSE)
        .also_checks(&[QUALIFIER_FUNCTIONS])
        // System SVM is plain host memory, which any device takes as a buffer.
        .keep(|p| match p.svm {
            None => p.via == Via::Buffer,
            Some(storage) => storage != Storage::Buffer && (storage, p.via) != (Storage::System, Via::Buffer),
        })
        .needs(|p| Need::generic_address_space() & p.svm.map_or(Need::nothing(), Storage::needs))
        .kernel(|_| looking("argument"))
        .family("generic")
        .run(|t, p| {
            let words = Vec::from_iter(100..106_u32);
            let memory = p.svm.unwrap_or(Storage::System).allocate(t.context(), words.len())?;
            memory.write(t.queue(), &words)?;
            match p.via {
                Via::Pointer => look(t, &memory),
                Via::Buffer => {
                    look(t, &Buffer::over(t.context(), CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, &memory)?)
                }
            }
        });
}

fn look(t: &Ctx, given: &dyn Arg) -> Result<()> {
    let kernel = t.kernel()?;
    let range = range(t, &kernel)?;
    let expected = Vec::from_iter((100..).take(range.len()).flat_map(|word: u32| [word, 1, word + 5]));
    let results = t.poisoned_buffer::<u32>(expected.len())?;
    t.launch(&kernel, &range, &[given, &Local(GROUP * size_of::<u32>()), &results])?;
    t.expect_contents(
        "the results: each item's word, whether its space is known, and the sum",
        &results,
        &expected,
    )
}
