//! Generations of clones, each of which inherits its target and is then given another.

use harness::{cl::ClResult, prelude::*};

axis! {
    /// How the kernel reaches its target. With `ExecInfo` that is through a pointer in SVM.
    enum Target { Buffer = "buffer", Double = "double", SvmPointer = "svm_pointer", ExecInfo = "exec_info" }
}
params! { struct P { target: Target } }

const SOURCE: &str = "kernel void SYM(test)(global PLACE *place, STEP step) { TARGET += (uint)step; }";
const GENERATIONS: usize = 3;

pub fn register(suite: &mut Suite) {
    let spec = "OpenCL_API#clCloneKernel";
    suite
        .test::<P>(
            "kernel_clone",
            "A clone inherits arguments and execution information, and then has its own.",
        )
        .spec(spec)
        .also_checks(&["OpenCL_API#clSetKernelExecInfo", "OpenCL_API#clSetKernelArgSVMPointer"])
        .needs(|p| {
            let fits = Need::that("pointers of the host's size", |caps| caps.address_bits == usize::BITS);
            Need::opencl(2, 1)
                & p.storage().needs()
                & Need::fp64().when(p.target == Target::Double)
                & fits.condition().when(p.target == Target::ExecInfo)
        })
        .kernel(|p| {
            let is_stored = p.target == Target::ExecInfo;
            Unit::new(SOURCE)
                .define("PLACE", if is_stored { "uintptr_t" } else { "uint" })
                .define("TARGET", if is_stored { "*(global uint *)*place" } else { "*place" })
                .define("STEP", if p.target == Target::Double { "double" } else { "uint" })
                .with_all_types()
        })
        .cost(|_| 40)
        .run(generations);
    suite
        .test::<()>(
            "kernel_clone_without_arguments",
            "A kernel of no arguments runs, before and after its clone.",
        )
        .spec(spec)
        .needs(|()| Need::opencl(2, 1))
        .kernel(|()| Unit::new("kernel void SYM(test)(void) {}"))
        .run(|t, ()| {
            let run =
                |kernel: &Kernel| t.check(t.queue().enqueue().kernel(kernel, &Range::groups(1, 1))?.wait());
            let source = t.kernel()?;
            run(&source)?;
            let clone = source.try_clone()?;
            t.expect_answer("CL_KERNEL_NUM_ARGS", clone.info(CL_KERNEL_NUM_ARGS), 0_u32)?;
            run(&clone).and_then(|()| run(&source))
        });
}

impl P {
    fn storage(self) -> Storage {
        if self.target < Target::SvmPointer { Storage::Buffer } else { Storage::Coarse }
    }
}

/// A sum, and with [`Target::ExecInfo`] the memory that holds its address.
struct Cell(Guarded<u32>, Option<Memory<usize>>);

impl Cell {
    fn new(t: &Ctx, p: P) -> Result<Self> {
        let sum = t.store(p.storage(), &[0_u32])?;
        if p.target != Target::ExecInfo {
            return Ok(Self(sum, None));
        }
        let address = Storage::Coarse.allocate(t.context(), 1)?;
        address.write(t.queue(), &[sum.memory().ptr().address()])?;
        Ok(Self(sum, Some(address)))
    }

    fn give_to(&self, kernel: &Kernel) -> ClResult<()> {
        let Some(address) = &self.1 else { return kernel.set_arg(0, &self.0) };
        kernel.set_arg(0, address)?;
        kernel.set_svm_pointers(&[self.0.memory().ptr()])
    }
}

fn generations(t: &Ctx, p: P) -> Result<()> {
    let cells = (0..=GENERATIONS).map(|_| Cell::new(t, p)).collect::<Result<Vec<_>>>()?;
    let step = |cell: usize| 10_u32.pow(cell as u32);
    let set_step = |kernel: &Kernel, cell| match p.target {
        Target::Double => kernel.set_arg(1, &f64::from(step(cell))),
        _ => kernel.set_arg(1, &step(cell)),
    };
    let aim =
        |kernel: &Kernel, cell: usize| set_step(kernel, cell).and_then(|()| cells[cell].give_to(kernel));
    let launch = |kernel: &Kernel| t.launch(kernel, &Range::groups(1, 1), &[]);
    // The first generation is cloned from a kernel that lacks an argument.
    let unfinished = t.kernel()?;
    set_step(&unfinished, 0)?;
    let mut kernels = vec![unfinished.try_clone()?];
    cells[0].give_to(&kernels[0])?;
    for generation in 1..GENERATIONS {
        let clone = kernels[generation - 1].try_clone()?;
        launch(&clone)?;
        aim(&clone, generation)?;
        kernels.push(clone);
    }
    kernels.iter().try_for_each(launch)?;
    aim(&kernels[0], GENERATIONS)?;
    kernels.iter().try_for_each(launch)?;
    for (index, (cell, launches)) in cells.iter().zip([2, 3, 2, 1]).enumerate() {
        t.go_on(t.expect_contents(
            &format!("the sum of target {index}"),
            &cell.0,
            &[launches * step(index)],
        ))?;
    }
    Ok(())
}
