//! Bytes, the objects through which they are reached, and mappings.
//!
//! Races are judged for a whole allocation. The specification lets a driver move all of it for any command.

use super::{Illegal, Legal, Model, Object, demand, order::Set, the};
use crate::generated::program::*;
use harness::cl::Pitched;
use std::{ops::Range, rc::Rc};

/// `None` is undefined.
pub type Byte = Option<u8>;

/// An allocation.
#[derive(Clone, Debug, Default)]
pub struct Store {
    /// Shared, since the generator copies the model for every call that it tries.
    pub bytes: Rc<Vec<Byte>>,
    pub last_write: Set,
    pub reads: Set,
    /// A buffer or a command buffer has been made over it, so no command may free it.
    pub is_lent: bool,
}

/// A memory object, or an allocation of SVM or USM.
#[derive(Clone, Copy, Debug)]
pub struct View {
    pub store: usize,
    pub offset: usize,
    pub len: usize,
    pub kind: Kind,
    pub access: Access,
    pub host: HostAccess,
    pub inherits_host_limit: bool,
    /// That of the object at the bottom.
    pub backing: Backing,
    /// The buffer that it was made from, and its origin in that.
    pub parent: Option<(Id, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Buffer {
        is_part: bool,
    },
    /// `pitches` are in bytes.
    Image {
        kind: ImageKind,
        size: [usize; 3],
        pixel: usize,
        pitches: [usize; 2],
        signed: bool,
    },
    Pointer(Sharing),
    /// Its length is its capacity, and its bytes are the packets in it.
    Pipe,
}

#[derive(Clone, Copy, Debug)]
pub struct Mapping {
    pub region: Region,
    pub purpose: Purpose,
    pub store: usize,
}

/// The bytes of a region, row by row.
#[derive(Debug)]
pub struct Span {
    pub store: usize,
    pub rows: Vec<Range<usize>>,
}

/// The allocations that a command uses, each with whether it writes it.
pub type Uses = Vec<(usize, bool)>;

impl View {
    pub fn sharing(&self) -> Option<Sharing> {
        if let Kind::Pointer(sharing) = self.kind { Some(sharing) } else { None }
    }

    pub fn is_svm(&self) -> bool {
        self.sharing().is_some_and(|sharing| !sharing.is_usm())
    }

    pub fn is_buffer(&self) -> bool {
        matches!(self.kind, Kind::Buffer { .. })
    }

    pub fn is_image(&self) -> bool {
        matches!(self.kind, Kind::Image { .. })
    }

    /// All of the object `id`.
    pub fn whole(&self, id: Id) -> Region {
        match self.kind {
            Kind::Image { size, .. } => Region { size, ..Region::run(id, 0, 0) },
            _ => Region::run(id, 0, self.len),
        }
    }
}

impl Span {
    pub fn len(&self) -> usize {
        self.rows.iter().map(Range::len).sum()
    }

    /// Whether the two share a byte, or one lies between the rows of the other.
    pub fn meets(&self, other: &Self) -> bool {
        let ends = |span: &Self| (span.rows[0].start, span.rows[span.rows.len() - 1].end);
        let (ours, theirs) = (ends(self), ends(other));
        self.store == other.store && ours.0 < theirs.1 && theirs.0 < ours.1
    }
}

pub fn defined(bytes: Vec<u8>) -> Vec<Byte> {
    bytes.into_iter().map(Some).collect()
}

impl Model {
    pub fn view(&self, id: Id) -> Legal<View> {
        Ok(the!(self.object(id), Object::Memory(view) => *view))
    }

    pub(super) fn view_in(&self, context: Id, id: Id) -> Legal<View> {
        self.object_in(context, id).and_then(|_| self.view(id))
    }

    pub fn mappings(&self) -> Vec<Id> {
        self.mappings.keys().copied().collect()
    }

    pub fn mapped_region(&self, map: Id) -> Option<Region> {
        self.mappings.get(&map).map(|mapping| mapping.region)
    }

    pub(super) fn span(&self, context: Id, region: Region) -> Legal<Span> {
        let (view, Region { origin, size, .. }) = (self.view_in(context, region.of)?, region);
        let numbers = origin.iter().chain(&size).chain(region.pitches.iter().flatten());
        demand(!size.contains(&0) && numbers.max() < Some(&(1 << 20)), "an empty or huge region")?;
        let (place, size) = match (view.kind, region.pitches) {
            (Kind::Image { size: whole, pixel, pitches, .. }, None) => {
                demand((0..3).all(|dim| origin[dim] + size[dim] <= whole[dim]), "pixels out of bounds")?;
                let in_bytes = |[x, y, z]: [usize; 3]| [x * pixel, y, z];
                (Pitched { origin: in_bytes(origin), pitches }, in_bytes(size))
            }
            (Kind::Buffer { .. }, Some([row, slice])) => {
                let pitches = [row, slice];
                let row = if row == 0 { size[0] } else { row };
                let slice = if slice == 0 { row * size[1] } else { slice };
                let fits = origin[0] + size[0] <= row && (origin[1] + size[1]) * row <= slice;
                demand(fits && slice.is_multiple_of(row), "pitches that are too small")?;
                (Pitched { origin, pitches }, size)
            }
            (Kind::Buffer { .. } | Kind::Pointer(_), None) => {
                demand(region == Region::run(region.of, origin[0], size[0]), "a run has one row")?;
                (Pitched { origin, pitches: [0; 2] }, size)
            }
            _ => return Err(Illegal::Other("the object has no such region")),
        };
        demand(place.end(size) <= view.len, "bytes out of bounds")?;
        let rows = place.rows(size).map(|row| row.start + view.offset..row.end + view.offset).collect();
        Ok(Span { store: view.store, rows })
    }

    /// The span of a transfer or a map, which the flags of the object must allow the host.
    pub(super) fn span_for_host(&self, context: Id, region: Region, purpose: Purpose) -> Legal<Span> {
        let is_allowed = match self.view(region.of)?.host {
            HostAccess::ReadWrite => true,
            HostAccess::ReadOnly => purpose == Purpose::Read,
            HostAccess::WriteOnly => matches!(purpose, Purpose::Write | Purpose::Replace),
        };
        demand(is_allowed, "the host may not do that").and_then(|()| self.span(context, region))
    }

    pub(super) fn bytes_mut(&mut self, store: usize) -> &mut Vec<Byte> {
        Rc::make_mut(&mut self.stores[store].bytes)
    }

    pub(super) fn get(&self, span: &Span, uses: &mut Uses) -> Vec<Byte> {
        uses.push((span.store, false));
        span.rows.iter().flat_map(|row| &self.stores[span.store].bytes[row.clone()]).copied().collect()
    }

    /// Repeats `bytes` over the span.
    pub(super) fn put(&mut self, span: &Span, bytes: &[Byte], uses: &mut Uses) {
        uses.push((span.store, true));
        let all = self.bytes_mut(span.store);
        for (index, &byte) in span.rows.iter().cloned().flatten().zip(bytes.iter().cycle()) {
            all[index] = byte;
        }
    }

    /// The commands that must end before these uses.
    pub(super) fn rivals(&self, uses: &Uses) -> Set {
        let of = |&(store, writes): &(usize, bool)| {
            self.stores[store].last_write | if writes { self.stores[store].reads } else { 0 }
        };
        uses.iter().map(of).fold(0, |all, set| all | set)
    }

    /// Only reading goes with a mapping, and only with one for reading.
    pub(super) fn unmapped(&self, uses: &Uses) -> Legal {
        let is_in_the_way = |mapping: &Mapping| {
            let may_not = |writes| writes || mapping.purpose != Purpose::Read;
            uses.iter().any(|&(store, writes)| store == mapping.store && may_not(writes))
        };
        self.mappings.iter().find(|it| is_in_the_way(it.1)).map_or(Ok(()), |it| Err(Illegal::Mapped(*it.0)))
    }

    /// The allocation is not mapped, and no command may be using it, not even to read it.
    pub(super) fn settled(&self, store: usize) -> Legal {
        let uses = vec![(store, true)];
        self.unmapped(&uses)?;
        self.order.all_ended(self.rivals(&uses))
    }

    /// The host loads or stores without a command.
    pub(super) fn touch(&mut self, region: Region, seed: Option<u8>) -> Legal<Vec<Byte>> {
        let sharing = self.view(region.of)?.sharing();
        let is_shared = matches!(sharing, Some(Sharing::Fine | Sharing::UsmHost | Sharing::UsmShared));
        demand(is_shared, "the host cannot reach this memory")?;
        let span = self.span(self.context_of(region.of)?, region)?;
        let mut uses = Uses::new();
        self.settled(span.store)?;
        if let Some(seed) = seed {
            self.put(&span, &defined(contents(seed, span.len())), &mut uses);
        }
        Ok(self.get(&span, &mut uses))
    }
}
