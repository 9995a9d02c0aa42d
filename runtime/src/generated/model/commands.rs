//! What each command does to the bytes, whether it is enqueued or replayed.

use super::{
    Byte, Illegal, Kernel, Kind, Legal, Model, Object, demand,
    memory::{Mapping, Uses, defined},
    the,
};
use crate::generated::{kernels::Function, program::*};

impl Model {
    /// Gives what the command reads for the host.
    pub(super) fn enqueue(&mut self, command: &Command) -> Legal<Vec<Byte>> {
        let Command { id, queue, ref op, .. } = *command;
        self.number(id)?;
        let kind = the!(self.object(queue), &Object::Queue { kind, .. } => kind);
        let (context, mut uses) = (self.context_of(queue)?, Uses::new());
        for &event in &command.after {
            the!(self.object_in(context, event), Object::Event { .. } => ());
        }
        demand(op.can_block() || !command.blocking, "the command cannot block")?;
        let event = Object::Event { queue: Some(queue), command: self.command_type(op) };
        let bytes = match *op {
            Op::Map { region, purpose } => self.map(context, id, (region, purpose), false, &mut uses)?,
            Op::MapBeside { region, purpose } => self.map(context, id, (region, purpose), true, &mut uses)?,
            Op::Unmap { map, seed } => self.unmap(context, map, seed, &mut uses).map(|()| vec![])?,
            _ => {
                let bytes = match *op {
                    Op::Replay { list, substitute } => {
                        self.replay(command, list, substitute, &mut uses).map(|()| vec![])?
                    }
                    _ => self.perform(context, op, None, &mut uses)?,
                };
                self.unmapped(&uses).map(|()| bytes)?
            }
        };
        let own = self.order.add(command, kind != QueueKind::OutOfOrder, self.rivals(&uses))?;
        for &(store, writes) in &uses {
            let store = &mut self.stores[store];
            if writes { store.last_write = own } else { store.reads |= own }
        }
        match op {
            _ if !command.blocking => {}
            // OpenCL 1.x promises only that the host's bytes have been taken.
            Op::Write { .. } => self.order.flush(queue)?,
            _ => self.order.wait(id)?,
        }
        if command.event {
            self.objects.insert(id, (context, event));
        }
        Ok(bytes)
    }

    /// `recorded` is the kernel of a launch as a command buffer holds it.
    fn perform(
        &mut self,
        context: Id,
        op: &Op,
        recorded: Option<&Kernel>,
        uses: &mut Uses,
    ) -> Legal<Vec<Byte>> {
        match *op {
            Op::Read { from, .. } => {
                return Ok(self.get(&self.span_for_host(context, from, Purpose::Read)?, uses));
            }
            Op::Write { to, seed, .. } => {
                let to = self.span_for_host(context, to, Purpose::Write)?;
                self.put(&to, &defined(contents(seed, to.len())), uses);
            }
            Op::Copy { from, to } => self.copy(context, from, to, uses)?,
            Op::Fill { to, pattern, seed } => {
                let span = self.span(context, to)?;
                let fits = match self.view(to.of)?.kind {
                    Kind::Image { pixel, signed, .. } => pattern == pixel && !signed,
                    _ => [to.origin[0], to.size[0], 64].iter().all(|bytes| bytes.is_multiple_of(pattern)),
                };
                demand(fits && to.pitches.is_none(), "the pattern does not fit")?;
                self.put(&span, &defined(plain(seed, pattern)), uses);
            }
            Op::Migrate { ref objects, discards, .. } => {
                demand(!objects.is_empty(), "an empty list")?;
                for &id in objects {
                    let view = self.view_in(context, id)?;
                    demand(view.is_buffer() || view.is_image(), "no buffer or image")?;
                    uses.push((view.store, true));
                    if discards {
                        self.bytes_mut(view.store).fill(None);
                    }
                }
            }
            Op::MigrateSvm { pointer, .. } => {
                let view = self.view_in(context, pointer)?;
                demand(view.is_svm(), "no SVM")?;
                uses.push((view.store, true));
            }
            Op::Launch { kernel, .. } | Op::Task { kernel } => {
                let grid = if let Op::Launch { grid, .. } = *op { grid } else { Grid::ONE };
                let kernel = match recorded {
                    Some(recorded) => recorded.clone(),
                    None => the!(self.object_in(context, kernel), Object::Kernel(kernel) => kernel.clone()),
                };
                self.launch(&kernel, grid, uses)?;
            }
            Op::NativeCopy { from, to } => {
                let (source, target) = (self.view_in(context, from)?, self.view_in(context, to)?);
                let is_plain =
                    |view: &super::View| view.is_buffer() && (view.access, view.host) == Default::default();
                demand(is_plain(&source) && is_plain(&target) && from != to, "no two buffers")?;
                self.copy(context, source.whole(from), target.whole(to), uses)?;
                // The driver cannot know that the source is only read.
                uses.push((source.store, true));
            }
            Op::Free(pointer) => {
                let view = self.view_in(context, pointer)?;
                demand(view.is_svm() && !self.stores[view.store].is_lent, "no SVM that a command may free")?;
                uses.push((view.store, true));
                self.objects.remove(&pointer);
            }
            Op::Marker | Op::Barrier => {}
            Op::Map { .. } | Op::MapBeside { .. } | Op::Unmap { .. } | Op::Replay { .. } => {
                return Err(Illegal::Other("not recordable"));
            }
        }
        Ok(Vec::new())
    }

    fn copy(&mut self, context: Id, from: Region, to: Region, uses: &mut Uses) -> Legal {
        let (source, target) = (self.span(context, from)?, self.span(context, to)?);
        let are_alike = from.size == to.size && from.pitches.is_some() == to.pitches.is_some();
        let has_command = match (self.view(from.of)?.kind, self.view(to.of)?.kind) {
            (Kind::Buffer { .. }, Kind::Buffer { .. }) => are_alike,
            (Kind::Pointer(ours), Kind::Pointer(theirs)) => ours.is_usm() == theirs.is_usm(),
            (Kind::Image { pixel, signed, .. }, Kind::Image { pixel: theirs, signed: is_too, .. }) => {
                are_alike && (pixel, signed) == (theirs, is_too)
            }
            (Kind::Image { .. }, Kind::Buffer { .. }) => to.pitches.is_none(),
            (Kind::Buffer { .. }, Kind::Image { .. }) => from.pitches.is_none(),
            _ => false,
        };
        demand(has_command && source.len() == target.len(), "no command makes such a copy")?;
        let is_within_one = from.of == to.of && from.pitches == to.pitches && !source.meets(&target);
        demand(source.store != target.store || is_within_one, "the copy may overlap")?;
        let bytes = self.get(&source, uses);
        self.put(&target, &bytes, uses);
        Ok(())
    }

    /// Two mappings of one allocation both read, or are apart in one object.
    fn map(
        &mut self,
        context: Id,
        id: Id,
        (region, purpose): (Region, Purpose),
        is_beside: bool,
        uses: &mut Uses,
    ) -> Legal<Vec<Byte>> {
        let (view, span) = (self.view_in(context, region.of)?, self.span_for_host(context, region, purpose)?);
        demand(region.pitches.is_none() && !view.sharing().is_some_and(Sharing::is_usm), "no such map")?;
        for (&map, other) in self.mappings.iter().filter(|it| it.1.store == view.store) {
            let both_read = [purpose, other.purpose] == [Purpose::Read; 2];
            let are_apart = other.region.of == region.of && !span.meets(&self.span(context, other.region)?);
            let are_buffers = view.is_buffer() && self.view(other.region.of)?.is_buffer();
            if !(are_buffers && both_read || (are_buffers || is_beside) && are_apart) {
                return Err(Illegal::Mapped(map));
            }
        }
        self.mappings.insert(id, Mapping { region, purpose, store: view.store });
        let bytes = self.get(&span, uses);
        uses.push((view.store, true));
        Ok(if purpose == Purpose::Replace || view.host == HostAccess::WriteOnly {
            vec![None; bytes.len()]
        } else {
            bytes
        })
    }

    fn unmap(&mut self, context: Id, map: Id, seed: u8, uses: &mut Uses) -> Legal {
        let mapping = self.mappings.remove(&map).ok_or(Illegal::Other("no such mapping"))?;
        let span = self.span(context, mapping.region)?;
        self.order.must_have_ended(map)?;
        uses.push((span.store, true));
        if mapping.purpose != Purpose::Read {
            self.order.all_ended(self.rivals(uses))?;
            // Unless it replaces them all, the host changes only the first byte of each row.
            let firsts = span.rows.iter().map(|row| row.start..row.start + 1).collect();
            let span = if mapping.purpose == Purpose::Write {
                super::memory::Span { rows: firsts, ..span }
            } else {
                span
            };
            self.put(&span, &defined(contents(seed, span.len())), uses);
        }
        Ok(())
    }

    pub(super) fn record(&mut self, id: Id, op: &Op) -> Legal {
        let list = the!(self.object(id), Object::List(list) => list);
        demand(!list.is_finalized, "the command buffer is finalized")?;
        self.object(list.queue)?;
        let kernel = match *op {
            Op::Launch { kernel, .. } => {
                let kernel =
                    the!(self.object_in(self.context_of(id)?, kernel), Object::Kernel(it) => it.clone());
                self.mark(kernel.program, |code| code.is_recorded = true);
                Some(kernel)
            }
            Op::Copy { .. } | Op::Fill { .. } | Op::Barrier => None,
            _ => return Err(Illegal::Other("not recordable")),
        };
        self.admit(id, op, kernel.as_ref())?;
        the!(self.object_mut(id), Object::List(list) => list.commands.push((op.clone(), kernel)));
        Ok(())
    }

    /// Sees that a command could run now, on what every command buffer takes.
    fn admit(&mut self, list: Id, op: &Op, kernel: Option<&Kernel>) -> Legal {
        let mut uses = Uses::new();
        self.clone().perform(self.context_of(list)?, op, kernel, &mut uses)?;
        let is_odd = |(_, _, object): (Id, Id, &Object)| {
            matches!(object, Object::Memory(view) if uses.iter().any(|it| it.0 == view.store)
                && (view.kind == Kind::Pipe || view.sharing().is_some_and(Sharing::is_usm)))
        };
        let follows = kernel.is_some_and(|kernel| kernel.function == Function::Follow);
        demand(!follows && !self.objects().any(is_odd), "not every command buffer takes this memory")?;
        uses.iter().for_each(|&(store, _)| self.stores[store].is_lent = true);
        Ok(())
    }

    /// The command buffer, if it is finalized and not in use.
    fn idle_list(&self, id: Id) -> Legal<super::List> {
        let list = the!(self.object(id), Object::List(list) => list.clone());
        demand(list.is_finalized, "the command buffer is not finalized")?;
        self.object(list.queue)?;
        list.last_replay.map_or(Ok(()), |replay| self.order.must_have_ended(replay)).map(|()| list)
    }

    pub(super) fn update(&mut self, id: Id, index: usize, change: Change) -> Legal {
        let mut list = self.idle_list(id)?;
        demand(list.is_mutable, "the command buffer is not mutable")?;
        let Some((op, Some(kernel))) = list.commands.get_mut(index) else {
            return Err(Illegal::Other("no launch"));
        };
        match (change, &mut *op) {
            (Change::Argument(index, value), _) => self.set(self.context_of(id)?, kernel, index, value)?,
            (Change::Offset(offset), Op::Launch { grid, .. }) => grid.offset = Some(offset),
            (Change::Global(global), Op::Launch { grid: grid @ Grid { local: Some(_), .. }, .. }) => {
                grid.global = global;
            }
            _ => return Err(Illegal::Other("the driver's choice of groups may not fit another size")),
        }
        self.admit(id, op, Some(kernel))?;
        *self.object_mut(id)? = Object::List(list);
        Ok(())
    }

    fn replay(&mut self, command: &Command, id: Id, substitute: bool, uses: &mut Uses) -> Legal {
        let context = self.plain_queue(command.queue)?;
        self.object_in(context, id)?;
        let mut list = self.idle_list(id)?;
        demand(substitute || list.queue == command.queue, "another queue")?;
        for (op, kernel) in &list.commands {
            self.perform(context, op, kernel.as_ref(), uses)?;
        }
        list.last_replay = Some(command.id);
        *self.object_mut(id)? = Object::List(list);
        Ok(())
    }
}
