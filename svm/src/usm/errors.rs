//! Bad calls of the functions that allocate, free and query.

use crate::place::Place;
use harness::{
    cl::usm::{AllocInfo, Free, Request, Usm},
    kits::misuse::expect_refusal,
    prelude::*,
};

const SIZE: usize = 512;

axis! {
    enum Mistake {
        NullContext = "null_context",
        NullDevice = "null_device",
        ForeignDevice = "foreign_device",
        Align3 = "align_3",
        Align24 = "align_24",
        AlignTooLarge = "align_too_large",
        SizeZero = "size_zero",
        SizeTooLarge = "size_too_large",
        UnknownProperty = "unknown_property",
        UnknownFlag = "unknown_flag",
        RepeatedProperty = "repeated_property",
        FirstOnDevice = "first_on_device",
        FirstOnHost = "first_on_host",
        FirstOnBoth = "first_on_both",
    }
}
params! { struct Alloc { mistake: Mistake, memory: Usm = Usm::ALLOCATED } }

impl Alloc {
    fn is_wrong(self) -> bool {
        let place = Place::from(self.memory);
        match self.mistake {
            Mistake::NullDevice => self.memory == Usm::Device,
            Mistake::ForeignDevice => place.is_of_one_device(),
            Mistake::FirstOnDevice | Mistake::FirstOnHost => !place.is_shared_usm(),
            _ => true,
        }
    }

    /// Whether the extension lists the error, but has an unresolved issue on whether it should.
    fn is_in_doubt(self) -> bool {
        matches!(
            (self.mistake, self.memory),
            (Mistake::AlignTooLarge | Mistake::SizeZero, _) | (Mistake::SizeTooLarge, Usm::Host)
        )
    }
}

axis! { enum BadFree { NullContext = "null_context", Interior = "interior", Heap = "heap" } }
params! { struct Freeing { mistake: BadFree, free: Free } }

axis! { enum BadQuery { NullContext = "null_context", UnknownName = "unknown_name", ShortSize = "short_size" } }
params! { struct Asking { mistake: BadQuery } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<Alloc>("usm_alloc_errors", "A bad allocation gives NULL and the listed error.")
        .spec(super::ALLOCATING)
        .keep(Alloc::is_wrong)
        .needs(|p| p.memory.needs() & Need::halves().when(p.mistake == Mistake::ForeignDevice))
        .company(|p| if p.mistake <= Mistake::ForeignDevice { Company::Isolated } else { Company::Any })
        .cost(|p| if p.mistake <= Mistake::ForeignDevice { 200 } else { 1 })
        .also_wimpy(|p| p.mistake > Mistake::ForeignDevice)
        .of_misuse()
        .run(alloc);
    suite
        .test::<Freeing>("usm_free_errors", "A free of what is no allocation is refused, and frees nothing.")
        .spec(super::FREEING)
        .needs(|_| Usm::Device.needs())
        .isolated()
        .cost(|_| 200)
        .of_misuse()
        .run(free);
    suite
        .test::<Asking>("usm_alloc_info_errors", "A bad query of an allocation is refused.")
        .spec(super::QUERIES)
        .needs(|_| Usm::Device.needs())
        .cost(|_| 1)
        .of_misuse()
        .run(query);
}

fn alloc(t: &Ctx, p: Alloc) -> Result<()> {
    use Mistake::*;
    let [on_device, on_host] =
        [CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL, CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL];
    // Never released, as in `rig`. The context has one half, and the request names the other.
    let halves = (p.mistake == ForeignDevice).then(|| crate::rig::halves(t)).transpose()?;
    let context =
        halves.map_or_else(|| Ok(t.context().clone()), |[own, _]| harness::cl::Context::new(&[own]))?;
    let valid = Request::new(&context, p.memory);
    let flags = |flags| (valid.clone().properties(&[[CL_MEM_ALLOC_FLAGS_INTEL, flags]]), CL_INVALID_PROPERTY);
    let (request, code) = match p.mistake {
        NullContext => (valid.null_context(), CL_INVALID_CONTEXT),
        NullDevice | ForeignDevice => (valid.device(halves.map(|[_, other]| other)), CL_INVALID_DEVICE),
        Align3 => (valid.align(3), CL_INVALID_VALUE),
        Align24 => (valid.align(24), CL_INVALID_VALUE),
        AlignTooLarge => (valid.align(256), CL_INVALID_VALUE),
        SizeZero | SizeTooLarge => (valid, CL_INVALID_BUFFER_SIZE),
        UnknownProperty => (valid.properties(&[[CL_DEVICE_TYPE.into(), 1]]), CL_INVALID_PROPERTY),
        RepeatedProperty => (
            valid.properties(&[[CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_WRITE_COMBINED_INTEL]; 2]),
            CL_INVALID_PROPERTY,
        ),
        UnknownFlag => flags(1 << 40),
        FirstOnDevice => flags(on_device),
        FirstOnHost => flags(on_host),
        FirstOnBoth => flags(on_device | on_host),
    };
    let size = match p.mistake {
        SizeZero => 0,
        SizeTooLarge => usize::try_from(t.caps().max_alloc_size.saturating_add(1))
            .map_err(|_| t.skip("needs a limit that a size can exceed"))?,
        _ => SIZE,
    };
    let verdict = t.expect_error(p.mistake.name(), request.allocate::<u8>(size), &[code]);
    if p.is_in_doubt() {
        t.advise("the extension leaves unresolved whether this stays an error", verdict)
    } else {
        verdict
    }
}

fn free(t: &Ctx, p: Freeing) -> Result<()> {
    let (context, bytes) = (t.context(), t.rng().vec::<u8>(SIZE));
    // Leaked, since a driver that lets the call through may have freed them.
    let both = (Request::new(context, Usm::Device).allocate(SIZE)?, Memory::host(context, &bytes));
    let (memory, heap) = &*Box::leak(Box::new(both));
    memory.write(t.queue(), &bytes)?;
    let (result, code) = match p.mistake {
        BadFree::NullContext => (p.free.in_null_context(context, &memory.ptr()), CL_INVALID_CONTEXT),
        BadFree::Interior => (p.free.in_vain(context, &memory.at(128)), CL_INVALID_VALUE),
        BadFree::Heap => (p.free.in_vain(context, &heap.ptr()), CL_INVALID_VALUE),
    };
    expect_refusal(t, (p.mistake.name(), &[code]), result, || {
        t.expect_slice("the allocation after a refused free", &memory.read(t.queue())?, &bytes)
    })
}

fn query(t: &Ctx, p: Asking) -> Result<()> {
    let memory = Request::new(t.context(), Usm::Device).allocate::<u8>(SIZE)?;
    let (info, mut room) = (AllocInfo::new(t.context(), memory.ptr().address()), [0; 16]);
    let (result, code) = match p.mistake {
        BadQuery::NullContext => {
            (info.null_context().info_into(CL_MEM_ALLOC_TYPE_INTEL, &mut room), CL_INVALID_CONTEXT)
        }
        BadQuery::UnknownName => (info.info_into(CL_DEVICE_TYPE, &mut room), CL_INVALID_VALUE),
        BadQuery::ShortSize => (info.info_into(CL_MEM_ALLOC_SIZE_INTEL, &mut room[..3]), CL_INVALID_VALUE),
    };
    t.expect_error(p.mistake.name(), result, &[code])
}
