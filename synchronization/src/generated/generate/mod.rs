//! Makes random programs that are legal by construction: nothing is generated and then thrown away.
//!
//! | Rule | Kept by |
//! |---|---|
//! | No races | `hazards`, which `shared` asks before every access |
//! | All items reach a barrier, or none | `Flow`, and the `uniform` mark of each variable |
//! | No overflow and no rounding | a bound on the magnitude of every value, in `values` |

mod collectives;
mod control;
mod features;
mod hazards;
mod indices;
mod records;
mod shared;
mod statements;
mod switch;
mod trees;
mod values;

use harness::base::Rng;

use super::expr::{Expr, Op, Ty, Var};
use super::geometry::Launch;
use super::program::{Block, Fence, Fill, Program, Qualifier, Stmt, Storage, Variable};
use control::Flow;
use features::{Feature, Features};
use hazards::Hazards;

/// The program of the first family with this number. It is the same on every device and for every `--seed`.
pub fn generate(number: u64) -> Program {
    let mut rng = Rng::for_case(number, "barrier_generated");
    build(Features::draw(&mut rng), rng)
}

/// The same for the second family, which has more of the language.
pub fn generate_wider(number: u64) -> Program {
    let mut rng = Rng::for_case(number, "kernel_generated");
    build(Features::draw_wider(&mut rng), rng)
}

fn build(features: Features, mut rng: Rng) -> Program {
    let launch = draw_launch(&mut rng, &features);
    let budget = rng.pick(&[4, 6, 8, 12, 16, 24]);
    let mut builder = Builder {
        rng,
        features,
        launch,
        budget,
        variables: Vec::new(),
        scope: Vec::new(),
        arrays: Vec::new(),
        hazards: Hazards::default(),
        local_id: None,
        global_id: None,
        rows: 0,
    };
    let body = builder.kernel();
    Program { launch, variables: builder.variables, body }
}

fn draw_launch(rng: &mut Rng, features: &Features) -> Launch {
    let dims = if features.has(Feature::Dimensions) { rng.pick(&[2, 2, 3]) } else { 1 };
    let sizes: &[usize] = match dims {
        1 => &[2, 3, 4, 7, 8, 16, 16, 24, 32, 33, 64],
        2 => &[1, 2, 3, 4, 8, 8],
        _ => &[1, 2, 3, 4],
    };
    let mut launch = Launch { dims, local: [1; 3], groups: [1; 3], offset: [0; 3] };
    for dim in 0..dims {
        launch.local[dim] = rng.pick(sizes);
        if features.has(Feature::Groups) {
            launch.groups[dim] = 1 + rng.below(if dims == 1 { 4 } else { 2 });
        }
        if features.has(Feature::Offset) {
            launch.offset[dim] = rng.below(20);
        }
    }
    launch
}

/// The arguments that every kernel may use; `Builder::kernel` declares them first.
const OUTPUT: Var = 0;
const INPUT: Var = 1;
const SCALAR: Var = 2;

/// A private variable or scalar argument that is in scope.
#[derive(Clone, Copy)]
struct Binding {
    var: Var,
    /// No value that it ever holds has a greater magnitude. For a structure, see `bound_of`.
    bound: i128,
    /// All items that see it see the same value.
    uniform: bool,
    mutable: bool,
}

struct Builder {
    rng: Rng,
    features: Features,
    launch: Launch,
    /// How many more statements to choose.
    budget: usize,
    variables: Vec<Variable>,
    scope: Vec<Binding>,
    /// The local and global arrays that items both read and write.
    arrays: Vec<Var>,
    hazards: Hazards,
    /// Variables that hold the item's linear index in its group and in the launch.
    local_id: Option<Var>,
    global_id: Option<Var>,
    /// The rows of `OUTPUT` so far. A row has an element per item, and one statement that writes it.
    rows: usize,
}

impl Builder {
    fn kernel(&mut self) -> Block {
        let qualifier = self.qualifier(&[Qualifier::Restrict]);
        self.declare("out", Ty::Uint, Storage::Global { len: 0, fill: Fill::Poison }, qualifier);
        let qualifier = self.qualifier(&[Qualifier::Const, Qualifier::Restrict]);
        let storage = self.ramp();
        self.declare("in", Ty::Int, storage, qualifier);
        let value = self.number(4);
        self.declare("n", Ty::Int, Storage::Argument(value), Qualifier::None);
        self.scope.push(Binding { var: SCALAR, bound: 3, uniform: true, mutable: false });

        let mut body = Block::new();
        self.declare_ids(&mut body);
        self.declare_arrays(&mut body);
        // Most real trees come straight after the loads, with no earlier call or barrier for a compiler to reuse.
        if self.sometimes(Feature::Trees, 0.6) {
            self.tree(Flow::FUNCTION, &mut body);
        }
        let first = self.scope.len();
        for _ in 0..=self.rng.below(3) {
            self.private_variable(Flow::FUNCTION, &mut body);
        }
        let mut has_barrier = false;
        while self.budget > 0 {
            self.statement(Flow::FUNCTION, &mut body);
            if !has_barrier && (self.budget == 0 || self.rng.chance(0.3)) {
                has_barrier = true;
                if !control::contains(&body, |stmt| matches!(stmt, Stmt::Barrier(_))) {
                    self.barrier(Fence::Local, &mut body);
                }
            }
        }
        self.observe_local_arrays(&mut body);
        self.tail(Flow::FUNCTION, &mut body);
        self.observe_from(first, Flow::FUNCTION, &mut body);
        self.variables[OUTPUT].storage =
            Storage::Global { len: self.rows * self.launch.items(), fill: Fill::Poison };
        body
    }

    fn declare(&mut self, stem: &'static str, ty: Ty, storage: Storage, qualifier: Qualifier) -> Var {
        self.variables.push(Variable { stem, ty, storage, qualifier });
        self.variables.len() - 1
    }

    fn read(&self, var: Var, index: Option<Expr>) -> Expr {
        Expr::new(self.variables[var].element(index.as_ref()), Op::Read(var), index)
    }

    /// A buffer of small numbers, one per item.
    fn ramp(&mut self) -> Storage {
        Storage::Global { len: self.launch.items(), fill: Fill::Ramp(self.rng.below(Fill::MODULUS)) }
    }

    fn qualifier(&mut self, choices: &[Qualifier]) -> Qualifier {
        if self.sometimes(Feature::Qualifiers, 0.6) { self.rng.pick(choices) } else { Qualifier::None }
    }

    fn sometimes(&mut self, feature: Feature, probability: f64) -> bool {
        self.features.has(feature) && self.rng.chance(probability)
    }

    /// A number below `end`.
    fn number(&mut self, end: usize) -> i128 {
        self.rng.below(end) as i128
    }

    /// One of the choices, each as often as its weight says.
    fn weighted<T: Copy>(&mut self, choices: &[(usize, T)]) -> T {
        let urn: Vec<T> =
            choices.iter().flat_map(|&(weight, choice)| std::iter::repeat_n(choice, weight)).collect();
        self.rng.pick(&urn)
    }

    /// `weight` if the program has the feature, else none.
    fn weight(&self, feature: Feature, weight: usize) -> usize {
        if self.features.has(feature) { weight } else { 0 }
    }
}
