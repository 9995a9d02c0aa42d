//! Kernels: their arguments, and what a launch computes.

use super::{Byte, Illegal, Kind, Legal, Model, Object, View, demand, memory::Uses, the};
use crate::generated::{
    kernels::{Function, PACKETS, PIPE_CAPACITY, Param, ROW, SCRATCH_PER_ITEM},
    program::*,
};

/// The least size of a constant buffer, in the embedded profile.
const MOST_CONSTANT_BYTES: usize = 1024;
const MOST_LOCAL_BYTES: usize = 256;
const MOST_ITEMS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Kernel {
    pub program: Id,
    pub function: Function,
    pub arguments: Vec<Option<Value>>,
    pub declared: Vec<Id>,
    pub(super) salt: u8,
    /// The allocation that stands for its program's variable.
    pub(super) variable: Option<usize>,
}

impl Value {
    pub fn object(self) -> Option<Id> {
        if let Self::Object(id) | Self::Pointer(id, _) = self { Some(id) } else { None }
    }
}

/// The work-items of a launch: the element of each, its place in its group, and the element of the item opposite.
fn items(grid: Grid) -> Legal<Vec<[usize; 3]>> {
    let (offset, global, local) = (grid.offset.unwrap_or([0; 2]), grid.global, grid.local.unwrap_or([1; 2]));
    let is_whole =
        |dim: usize| (1..MOST_ITEMS).contains(&global[dim]) && global[dim].is_multiple_of(local[dim]);
    demand(is_whole(0) && is_whole(1) && offset.iter().all(|&it| it < MOST_ITEMS), "no such range")?;
    let is_apart = match grid.dims {
        1 => (offset[1], global[1]) == (0, 1),
        2 => offset[0] + global[0] <= ROW,
        _ => false,
    };
    demand(is_apart, "two work-items would share an element")?;
    let element = |x, y| offset[0] + x + ROW * (offset[1] + y);
    let opposite = |at: usize, dim: usize| at / local[dim] * local[dim] + local[dim] - 1 - at % local[dim];
    let item = |x, y| {
        [element(x, y), x % local[0] + local[0] * (y % local[1]), element(opposite(x, 0), opposite(y, 1))]
    };
    Ok((0..global[1]).flat_map(|y| (0..global[0]).map(move |x| item(x, y))).collect())
}

/// The pixel of an image of `len` that the kernel `sample` reads for its `step`, or none for the border.
fn sampled(step: usize, len: usize, normalized: bool, edge: Edge) -> Option<usize> {
    let at =
        (((step % 8 * 3) as f64 - 3.7) / 8.0 * if normalized { len as f64 } else { 1.0 }).floor() as isize;
    match edge {
        Edge::Border => usize::try_from(at).ok().filter(|&at| at < len),
        Edge::Nearest => Some(at.clamp(0, len as isize - 1) as usize),
        Edge::Repeat => Some(at.rem_euclid(len as isize) as usize),
    }
}

impl Model {
    pub(super) fn set(&self, context: Id, kernel: &mut Kernel, index: usize, value: Value) -> Legal {
        let param = *kernel.function.params().get(index).ok_or(Illegal::Other("no such parameter"))?;
        let fits = match (param, value) {
            (Param::Plain(_), Value::Plain(_)) | (Param::InOrNull, Value::Null) => true,
            (Param::Local, Value::Local(bytes)) => (1..=MOST_LOCAL_BYTES).contains(&bytes),
            (Param::Sampler, Value::Object(id)) => {
                matches!(self.object_in(context, id)?, Object::Sampler { .. })
            }
            (_, Value::Object(id)) => {
                let view = self.view_in(context, id)?;
                view.sharing().is_none() && takes(param, view)
            }
            (_, Value::Pointer(id, offset)) => {
                let view = self.view_in(context, id)?;
                view.sharing().is_some() && offset < view.len && takes(param, view)
            }
            _ => false,
        };
        kernel.arguments[index] = Some(value);
        demand(fits, "the value does not fit the parameter")
    }

    /// SVM and USM have a list each, so a kernel keeps to one kind.
    pub(super) fn declare(&mut self, id: Id, pointers: &[Id]) -> Legal {
        let context = self.context_of(id)?;
        let is_usm =
            |&id: &Id| Ok(self.view_in(context, id)?.sharing().ok_or(Illegal::Other("no pointer"))?.is_usm());
        let earlier = the!(self.object(id), Object::Kernel(kernel) => &kernel.declared);
        let kinds = pointers.iter().chain(earlier).map(is_usm).collect::<Legal<Vec<_>>>()?;
        demand(!pointers.is_empty() && kinds.iter().all(|&kind| kind == kinds[0]), "no list of one kind")?;
        the!(self.object_mut(id), Object::Kernel(kernel) => kernel.declared = pointers.into());
        Ok(())
    }

    pub(super) fn names_only_the_living(&self, kernel: &Kernel) -> Legal {
        let named = kernel.arguments.iter().flatten().filter_map(|value| value.object());
        named.chain(kernel.declared.iter().copied()).try_for_each(|id| self.object(id).map(drop))
    }

    /// The memory of an argument, from where the kernel's pointer points.
    fn operand(&self, value: Value) -> Option<View> {
        let skipped = if let Value::Pointer(_, offset) = value { offset } else { 0 };
        let view = self.view(value.object()?).ok()?;
        Some(View { offset: view.offset + skipped, len: view.len - skipped, ..view })
    }

    fn byte(&self, view: View, index: usize) -> Legal<Byte> {
        demand(index < view.len, "a kernel reads out of bounds")?;
        Ok(self.stores[view.store].bytes[view.offset + index])
    }

    /// What the kernels' `weigh` makes of a pixel. Only the low byte of each channel counts.
    fn weight(&self, view: View, [x, y]: [usize; 2]) -> Legal<Option<usize>> {
        let Kind::Image { pixel, pitches, .. } = view.kind else { unreachable!("the argument is an image") };
        let mut sum = Some(0);
        for channel in 0..4 {
            let low = self.byte(view, y * pitches[0] + x * pixel + channel * pixel / 4)?;
            sum = sum.zip(low).map(|(sum, low)| sum + (2 * channel + 1) * usize::from(low));
        }
        Ok(sum)
    }

    pub(super) fn launch(&mut self, kernel: &Kernel, grid: Grid, uses: &mut Uses) -> Legal {
        self.names_only_the_living(kernel)?;
        let values: Option<Vec<Value>> = kernel.arguments.iter().copied().collect();
        let (values, items) = (values.ok_or(Illegal::Other("an argument is not set"))?, items(grid)?);
        let (out, input) =
            (self.operand(values[0]).expect("the first argument is memory"), self.operand(values[1]));
        let is_in_place = kernel.function == Function::Add && values[0] == values[1];
        demand(
            is_in_place || input.is_none_or(|input| input.store != out.store),
            "the arguments may overlap",
        )?;
        uses.push((out.store, true));
        uses.extend(input.map(|input| (input.store, input.kind == Kind::Pipe)));
        uses.extend(
            kernel.declared.iter().filter_map(|&id| self.view(id).ok()).map(|view| (view.store, true)),
        );
        uses.extend(kernel.variable.map(|variable| (variable, true)));
        self.mark(kernel.program, |code| code.was_launched = true);
        let mut stored = Vec::new();
        match (kernel.function, input) {
            (Function::Put, Some(input)) => {
                let packets = (0..PACKETS).map(|index| self.byte(input, index)).collect::<Legal<Vec<_>>>()?;
                self.bytes_mut(out.store).extend(packets);
                demand(
                    grid == Grid::ONE && self.stores[out.store].bytes.len() <= PIPE_CAPACITY,
                    "the pipe is full",
                )?;
            }
            (Function::Take, Some(pipe)) => {
                demand(
                    grid == Grid::ONE && self.stores[pipe.store].bytes.len() >= PACKETS,
                    "the pipe is empty",
                )?;
                stored.extend(self.bytes_mut(pipe.store).drain(..PACKETS).enumerate());
            }
            (Function::Paint, Some(input)) => {
                let Kind::Image { size, pixel, pitches, .. } = out.kind else {
                    unreachable!("it is an image")
                };
                for [element, ..] in items {
                    let (value, at) = (
                        self.byte(input, element)?,
                        element / size[0] * pitches[0] + element % size[0] * pixel,
                    );
                    let byte = |index: usize| {
                        value.map(|value| {
                            if index.is_multiple_of(pixel / 4) {
                                value ^ (index * 4 / pixel) as u8
                            } else {
                                0
                            }
                        })
                    };
                    stored.extend((0..pixel).map(|index| (at + index, byte(index))));
                }
            }
            _ => {
                for item in items {
                    stored.push((item[0], self.compute(kernel, &values, grid, item)?.map(|sum| sum as u8)));
                }
                if let (Function::Count, Some(variable)) = (kernel.function, kernel.variable) {
                    demand(grid == Grid::ONE, "work-items would race for the variable")?;
                    let launches = &mut self.bytes_mut(variable)[0];
                    *launches = launches.map(|old| old.wrapping_mul(3).wrapping_add(1));
                }
            }
        }
        demand(stored.iter().all(|&(index, _)| index < out.len), "a kernel writes out of bounds")?;
        let bytes = self.bytes_mut(out.store);
        stored.into_iter().for_each(|(index, byte)| bytes[out.offset + index] = byte);
        Ok(())
    }

    /// The number whose low byte a work-item stores.
    fn compute(
        &self,
        kernel: &Kernel,
        values: &[Value],
        grid: Grid,
        item: [usize; 3],
    ) -> Legal<Option<usize>> {
        let ([element, place, opposite], salt) = (item, usize::from(kernel.salt));
        let memory = |index: usize| self.operand(values[index]).expect("the argument is memory");
        let load = |index, element| Ok(self.byte(memory(index), element)?.map(usize::from));
        let given = |index: usize, byte: usize| match (kernel.function.params()[index], values[index]) {
            (Param::Plain(len), Value::Plain(seed)) => usize::from(plain(seed, len)[byte]),
            _ => unreachable!("the argument is plain"),
        };
        Ok(match kernel.function {
            Function::Bump => load(0, element)?.map(|old| old * 5 + given(1, 0) + salt),
            Function::Add if values[1] == Value::Null => Some(1 + given(2, 0) + salt),
            Function::Add => load(1, element)?.map(|old| old * 3 + given(2, 0) + salt),
            Function::Place => {
                let ([width, height], [x, y]) = (grid.global, grid.offset.unwrap_or([0; 2]));
                Some(
                    element
                        + width / 4
                        + 3 * height
                        + x / 4
                        + 5 * y
                        + 64 * grid.dims
                        + given(1, 0)
                        + given(1, 15),
                )
            }
            Function::Gather => {
                let ends = [[1, 0], [1, 1], [2, 0], [2, 3], [3, 0], [3, 7], [4, 0], [4, 63]];
                let weighed =
                    (1..).step_by(2).zip(ends).map(|(weight, [index, byte])| weight * given(index, byte));
                Some(element + weighed.sum::<usize>())
            }
            Function::Count => {
                let launches = kernel.variable.and_then(|variable| self.stores[variable].bytes[0]);
                launches.map(|launches| usize::from(launches) + given(1, 0))
            }
            Function::LookUp => load(1, element)?.map(|entry| entry + given(2, element % 40) + given(2, 39)),
            Function::Reverse => {
                let needed = grid.local.map_or(usize::MAX, |[x, y]| x * y * SCRATCH_PER_ITEM);
                let has_room = |value: &Value| matches!(*value, Value::Local(bytes) if bytes >= needed);
                demand(values[2..].iter().all(has_room), "too little local memory")?;
                load(1, opposite)?.map(|theirs| theirs + 7 * place)
            }
            Function::Follow => {
                demand(
                    kernel.declared.iter().any(|&id| values[1].object() == Some(id)),
                    "it is not declared",
                )?;
                load(1, element)?.map(|byte| byte + 9)
            }
            Function::Sample => {
                let sampler = self.object(values[2].object().expect("the argument is a sampler"));
                let (normalized, edge) =
                    the!(sampler, &Object::Sampler { normalized, edge, linear: false } => (normalized, edge));
                let size = memory(1).whole(0).size;
                demand(
                    size[..2].iter().all(|len| [4, 8, 16].contains(len)),
                    "a coordinate may lie on an edge",
                )?;
                match sampled(element, size[0], normalized, edge).zip(sampled(
                    element / 8,
                    size[1],
                    normalized,
                    edge,
                )) {
                    Some((x, y)) => self.weight(memory(1), [x, y])?,
                    None => Some(0),
                }
            }
            Function::Scan => self.weight(memory(1), [element, 0])?,
            Function::Paint | Function::Put | Function::Take => unreachable!("they store more than a byte"),
        })
    }
}

/// Whether memory can be the argument for a parameter.
fn takes(param: Param, view: View) -> bool {
    let (reads, writes) = (view.access != Access::WriteOnly, view.access != Access::ReadOnly);
    let is_linear = view.is_buffer() || view.sharing().is_some();
    let is_image = |wanted| matches!(view.kind, Kind::Image { kind, signed: false, .. } if kind == wanted);
    match param {
        Param::Out => is_linear && writes,
        Param::InOut => is_linear && reads && writes,
        Param::In | Param::InOrNull => is_linear && reads,
        Param::Constant => is_linear && reads && view.len <= MOST_CONSTANT_BYTES,
        Param::Address => view.sharing().is_some(),
        Param::Plane => is_image(ImageKind::Plane) && reads,
        Param::PlaneOut => is_image(ImageKind::Plane) && writes,
        Param::BufferImage => is_image(ImageKind::OfBuffer) && reads,
        Param::Pipe => view.kind == Kind::Pipe,
        Param::Local | Param::Plain(_) | Param::Sampler => false,
    }
}
