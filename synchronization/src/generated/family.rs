//! The tests of generated programs, and what a program needs of a device.

use harness::kits::atomic::{Order, Scope};
use harness::prelude::{Need, Unit};

use super::collective::Collective;
use super::expr::TYPES;
use super::generate::{generate, generate_wider};
use super::program::{Program, Qualifier, Stmt, free_variables, statements};

pub struct Family {
    pub test: &'static str,
    pub description: &'static str,
    pub generate: fn(u64) -> Program,
    /// The programs below this number are cases of the test; the explorer starts here.
    pub fixed: u32,
    pub is_wimpy: fn(u32) -> bool,
    pub through_spirv: bool,
}

pub const BARRIERS: Family = Family {
    test: "barrier_generated",
    description: "A random race-free kernel with barriers computes what an interpreter on the host does.",
    generate,
    fixed: 1000,
    is_wimpy: |number| number < 40,
    through_spirv: false,
};

/// Later programs of the second family that are cases too. This one has a plain tree sum, and nothing else that a
/// driver is known to get wrong.
pub const KEPT: [u32; 1] = [881];

pub const KERNELS: Family = Family {
    test: "kernel_generated",
    description: "A random kernel with more of the language computes what an interpreter on the host does.",
    generate: generate_wider,
    fixed: 300,
    is_wimpy: |number| number < 19 || KEPT.contains(&number),
    through_spirv: false,
};

pub const SPIRV: Family = Family {
    test: "kernel_generated_spirv",
    description: "The kernels of `kernel_generated` are right when the driver gets them as SPIR-V.",
    is_wimpy: |number| number < 10,
    through_spirv: true,
    ..KERNELS
};

impl Family {
    /// What every program needs.
    pub fn common_needs(&self) -> Need {
        // The translator makes every barrier sequentially consistent, which a device must claim for SPIR-V to be valid.
        let spirv = Need::that("SPIR-V 1.0", |caps| caps.il_version.contains("SPIR-V_1.0"))
            & Need::int64()
            & Need::compiler()
            & Need::fence(Order::SeqCst, Scope::WorkGroup);
        Need::opencl_c(1, 2) & spirv.when(self.through_spirv)
    }

    /// All but the barrier rules of OpenCL 3.0, which take a run of the interpreter to tell.
    pub fn needs(&self, program: &Program) -> Need {
        let types = TYPES.into_iter().filter(|&ty| program.uses(ty)).map(Need::scalar);
        types.chain(beyond_1_2(program)).fold(self.common_needs(), |all, need| all & need)
    }
}

/// What the program's collective functions and C11 atomics need.
fn beyond_1_2(program: &Program) -> Vec<Need> {
    let function = |stmt: &Stmt| match stmt {
        Stmt::Collective { function: Collective::SubGroup(_), .. } | Stmt::PooledAtomic { .. } => {
            Some(Need::sub_groups())
        }
        Stmt::Collective { .. } => Some(Need::work_group_collectives()),
        _ => None,
    };
    let atomic = |var: usize| match program.variables[var].qualifier {
        Qualifier::Atomic(order, scope) => Some(Need::atomic(order, scope)),
        _ => None,
    };
    let functions =
        statements(&program.body).into_iter().filter_map(function).map(|need| Need::opencl_c(2, 0) & need);
    functions.chain(free_variables(&program.body).into_iter().filter_map(atomic)).collect()
}

/// The program's `source`, as OpenCL C 1.2 if that is enough.
pub fn unit(program: &Program, source: String) -> Unit {
    match source.contains("sub_group_") {
        true => Unit::new(source).extension("cl_khr_subgroups"),
        false if beyond_1_2(program).is_empty() => Unit::new(source).opencl_c_1_2(),
        false => Unit::new(source),
    }
}
