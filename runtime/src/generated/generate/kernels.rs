//! The moves with programs, kernels and command buffers.

use super::{Made, Maker, objects::memory};
use crate::generated::{
    features::Feature::*,
    kernels::{Function, Param},
    model::{Kernel, Kind, Object, View},
    program::*,
};

const MOST_KERNELS: usize = 4;
const MOST_BUILDS: usize = 3;

fn is_kernel(object: &Object) -> bool {
    matches!(object, Object::Kernel(_))
}

pub(super) fn is_program(object: &Object) -> bool {
    matches!(object, Object::Program { .. })
}

impl Maker {
    pub(super) fn kernel_state(&self, id: Id) -> Made<Kernel> {
        if let Ok(Object::Kernel(kernel)) = self.model().object(id) { Some(kernel.clone()) } else { None }
    }

    pub(super) fn new_kernel(&mut self, program: Id) -> Made<Id> {
        use Function::*;
        let further = [
            (Groups, Reverse),
            (Images, Sample),
            (Images, Sample),
            (Images, Paint),
            (BufferImages, Scan),
            (Addresses, Follow),
            (Addresses, Follow),
            (Pipes, Put),
            (Pipes, Take),
            (Pipes, Put),
            (Pipes, Take),
            (Stories, Gather),
        ];
        let function = match program {
            PROGRAM => self.choose_among("function", &[Bump, Add, Add, Place, LookUp], &further)?,
            _ => self.rng.pick(&Function::SMALL),
        };
        self.make(Thing::Kernel { program, function })
    }

    pub(super) fn kernel(&mut self) -> Made<Id> {
        let count = self.all(is_kernel).len();
        if count > 0 && (count >= MOST_KERNELS || self.rng.chance(0.8)) {
            return self.any(is_kernel);
        }
        let program = self.any(is_program)?;
        self.new_kernel(program)
    }

    pub(super) fn clone_kernel(&mut self) -> Made {
        let of = self.any(is_kernel).filter(|_| self.all(is_kernel).len() <= MOST_KERNELS)?;
        let clone = self.make(Thing::Clone { of })?;
        let changed = self.rng.pick(&[of, clone]);
        self.or_nothing(|it| it.change_argument(changed));
        let launched = self.rng.pick(&[of, clone]);
        self.launch_this(launched)
    }

    pub(super) fn builds(&self) -> usize {
        let builds = |call: &&Call| {
            matches!(call, Call::Rebuild { .. }) || matches!(call, Call::Make(_, it) if it.builds())
        };
        self.state.calls.iter().filter(builds).count()
    }

    pub(super) fn release_kernels_of(&mut self, program: Id) -> Made {
        let kernels = self.all(|object| matches!(object, Object::Kernel(it) if it.program == program));
        kernels.into_iter().try_for_each(|kernel| self.release_this(kernel))
    }

    pub(super) fn build(&mut self) -> Made {
        (self.builds() < MOST_BUILDS).then_some(())?;
        let (salt, own) = (self.rng.pick(&[1, 2, 12]), self.any(is_program).filter(|&id| id != PROGRAM));
        let program = match (own, self.rng.below(4)) {
            (Some(of), 0) => self.make(Thing::Reloaded { of })?,
            (Some(program), 1 | 2) => {
                self.release_kernels_of(program)?;
                self.add(Call::Rebuild { program, salt }).map(|_| program)?
            }
            _ => {
                let linked = self.rng.chance(0.3);
                self.make(Thing::Program { context: self.state.context, salt, linked, text: Text::Defined })?
            }
        };
        let kernel = self.new_kernel(program)?;
        self.launch_this(kernel)
    }

    /// An object of a kind that is made only for a kernel.
    fn special(
        &mut self,
        fits: impl Fn(&Object) -> bool,
        make: impl FnOnce(&mut Self) -> Made<Id>,
    ) -> Made<Value> {
        let is_new = self.all(&fits).len() <= usize::from(self.rng.chance(0.3));
        if is_new { make(self) } else { self.any(fits) }.map(Value::Object)
    }

    pub(super) fn value(&mut self, param: Param) -> Made<Value> {
        let image =
            |wanted| memory(move |view| matches!(view.kind, Kind::Image { kind, .. } if kind == wanted));
        let context = self.state.context;
        match param {
            Param::Plain(_) => Some(Value::Plain(self.rng.below(5) as u8)),
            Param::Local => Some(Value::Local(self.rng.pick(&[32, 128, 256, 256]))),
            Param::InOrNull if self.has(NullArguments) && self.rng.chance(0.4) => Some(Value::Null),
            Param::Plane | Param::PlaneOut => self.special(image(ImageKind::Plane), Self::new_image),
            Param::BufferImage => self.special(image(ImageKind::OfBuffer), |it| it.view_by(BufferImages)),
            Param::Sampler => {
                let edges = [
                    (false, Edge::Border),
                    (false, Edge::Nearest),
                    (true, Edge::Nearest),
                    (true, Edge::Repeat),
                ];
                let (normalized, edge) = self.rng.pick(&edges);
                let is_sampler = |object: &Object| matches!(object, Object::Sampler { .. });
                self.special(is_sampler, |it| {
                    it.make(Thing::Sampler { context, normalized, edge, linear: false })
                })
            }
            Param::Pipe => {
                let is_pipe =
                    |object: &Object| matches!(object, Object::Memory(View { kind: Kind::Pipe, .. }));
                self.special(is_pipe, |it| it.make(Thing::Pipe { context, doubled: false }))
            }
            _ => {
                let id = self
                    .memory(|view| view.sharing().is_some() || view.is_buffer() && param != Param::Address)?;
                let offset = self.choose("interior", &[0, 0, 16, 33]);
                let is_pointer = self.model().view(id).ok()?.sharing().is_some();
                Some(if is_pointer { Value::Pointer(id, offset) } else { Value::Object(id) })
            }
        }
    }

    fn set(&mut self, kernel: Id, index: usize) -> Made {
        let param = self.kernel_state(kernel)?.function.params()[index];
        let value = (0..3).find_map(|_| self.or_nothing(|it| it.value(param)))?;
        self.set_to(kernel, index, value)
    }

    pub(super) fn set_to(&mut self, kernel: Id, index: usize, value: Value) -> Made {
        let param = *self.kernel_state(kernel)?.function.params().get(index)?;
        self.add(Call::Set { kernel, index, value })?;
        if param == Param::Address && !self.kernel_state(kernel)?.declared.contains(&value.object()?) {
            self.add(Call::Declare { kernel, pointers: vec![value.object()?] })?;
        }
        Some(())
    }

    fn change_argument(&mut self, kernel: Id) -> Made {
        let index = self.rng.below(self.kernel_state(kernel)?.arguments.len());
        self.set(kernel, index)
    }

    pub(super) fn set_one(&mut self) -> Made {
        self.any(is_kernel).and_then(|kernel| self.change_argument(kernel))
    }

    pub(super) fn grid(&mut self) -> Grid {
        let dims = self.choose("dimensions", &[1, 1, 2]);
        let offset = self.choose("offset", &[None, None, Some([0, 0]), Some([8, 0]), Some([4, 1])]);
        let global = self.choose("global", &[[[16, 1], [64, 1]], [[8, 2], [8, 4]]][dims - 1]);
        let groups = [(Groups, Some([4, 1])), (Groups, Some([[8, 1], [4, 2]][dims - 1]))];
        let local = self.choose_among("local", &[None, Some([1, 1])], &groups).flatten();
        Grid { dims, offset: offset.map(|[x, y]| [x, y * (dims - 1)]), global, local }
    }

    /// Sets the arguments that are unset or gone. Gives a launch, and what it writes.
    fn a_launch(&mut self, kernel: Id) -> Made<(Op, Id)> {
        for (index, value) in self.kernel_state(kernel)?.arguments.into_iter().enumerate() {
            if value.is_none_or(|value| value.object().is_some_and(|id| self.model().object(id).is_err())) {
                self.set(kernel, index)?;
            }
        }
        Some((self.launch_op(kernel)?, self.kernel_state(kernel)?.arguments[0]?.object()?))
    }

    pub(super) fn launch_op(&mut self, kernel: Id) -> Made<Op> {
        Some(match self.kernel_state(kernel)?.function {
            Function::Put | Function::Take | Function::Count => Op::Launch { kernel, grid: Grid::ONE },
            _ if self.has(Tasks) && self.rng.chance(0.3) => Op::Task { kernel },
            _ => Op::Launch { kernel, grid: self.grid() },
        })
    }

    fn launch_this(&mut self, kernel: Id) -> Made {
        let launch =
            |it: &mut Self| it.a_launch(kernel).and_then(|(op, written)| it.enqueue_and_look(op, written));
        (0..3).find_map(|_| self.or_nothing(launch))
    }

    pub(super) fn launch(&mut self) -> Made {
        let kernel = self.kernel()?;
        while self.kernel_state(kernel)?.arguments.iter().all(Option::is_some) && self.rng.chance(0.55) {
            self.change_argument(kernel)?;
        }
        self.launch_this(kernel)
    }

    /// Launches a kernel that had `old` as an argument with `new` in its place.
    pub(super) fn launch_with(&mut self, old: Id, new: Id) -> Made {
        let is_old = |value: &Option<Value>| value.and_then(Value::object) == Some(old);
        let kernel =
            self.any(|object| matches!(object, Object::Kernel(it) if it.arguments.iter().any(is_old)))?;
        let arguments = self.kernel_state(kernel)?.arguments;
        let index = arguments.iter().position(is_old)?;
        let value = if let Value::Pointer(_, at) = arguments[index]? {
            Value::Pointer(new, at)
        } else {
            Value::Object(new)
        };
        self.add(Call::Set { kernel, index, value })?;
        self.launch_this(kernel)
    }

    pub(super) fn record(&mut self) -> Made {
        (self.all(|object| matches!(object, Object::List(_))).len() < 2).then_some(())?;
        let queue = self.queue()?;
        let list = self.make(Thing::List { queue, mutable: self.has(Updates) })?;
        let launch = |it: &mut Self| {
            let kernel = it.kernel()?;
            it.or_nothing(|it| it.change_argument(kernel));
            it.a_launch(kernel)
        };
        let mut recorded = 0;
        for _ in 0..self.rng.range(2..=5) {
            let kinds: [fn(&mut Self) -> _; 3] = [Self::a_copy, Self::a_fill, launch];
            let kind = self.choose_among("recorded", &kinds[..2], &[(Kernels, kinds[2]); 3])?;
            recorded += self
                .or_nothing(|it| kind(it).and_then(|(op, _)| it.add(Call::Record { list, op })))
                .iter()
                .count();
        }
        self.add(Call::Finalize(list)).filter(|_| recorded > 0).map(drop)
    }

    fn list(&mut self) -> Made<(Id, crate::generated::model::List)> {
        let is_list = |object: &Object| matches!(object, Object::List(_));
        let id = self.any(is_list).or_else(|| self.record().and_then(|()| self.any(is_list)))?;
        if let Ok(Object::List(list)) = self.model().object(id) { Some((id, list.clone())) } else { None }
    }

    pub(super) fn replay(&mut self) -> Made {
        let (id, _) = self.list()?;
        self.replay_this(id)
    }

    fn replay_this(&mut self, list: Id) -> Made {
        let Ok(Object::List(state)) = self.model().object(list).cloned() else { return None };
        let substitute = self.rng.chance(0.3);
        let queue = if substitute { self.queue()? } else { state.queue };
        self.enqueue_on(queue, Op::Replay { list, substitute })?;
        let written = match self.rng.pick(&state.commands) {
            (Op::Copy { to, .. } | Op::Fill { to, .. }, _) => to.of,
            (_, kernel) => kernel?.arguments[0]?.object()?,
        };
        self.maybe_look(written);
        Some(())
    }

    pub(super) fn update(&mut self) -> Made {
        let (list, state) = self.list()?;
        let command = self.rng.below(state.commands.len());
        let (Op::Launch { grid, .. }, Some(kernel)) = &state.commands[command] else { return None };
        let other = Some(self.grid()).filter(|other| other.dims == grid.dims).unwrap_or(*grid);
        let index = self.rng.below(kernel.arguments.len());
        let change = match self.rng.below(4) {
            0 => Change::Offset(other.offset.unwrap_or([0; 2])),
            1 => Change::Global(other.global),
            _ => Change::Argument(index, self.value(kernel.function.params()[index])?),
        };
        self.add(Call::Update { list, command, change })?;
        if self.rng.chance(0.7) { self.replay_this(list) } else { Some(()) }
    }
}
