//! Elements of every type on their way from the host through a kernel and back.

use super::flags::{HostPtr, IMMUTABLE, immutable_objects, plain_bytes};
use crate::table::Row;
use harness::{kits::tracked::copy_out, prelude::*};

axis! {
    /// How the elements reach the kernel and come back.
    enum Route {
        Blocking = "blocking", Event = "event", Barrier = "barrier", Map = "map", Copy = "copy", Fill = "fill",
        /// They are the first contents of an immutable buffer in the constant address space.
        Immutable = "immutable",
    }
}
params! { struct P { ty: Row<Option<ScalarTy>> = types(), width: usize = [1, 2, 4, 8, 16], route: Route } }

fn types() -> impl Iterator<Item = Row<Option<ScalarTy>>> {
    ScalarTy::ALL.iter().map(|&ty| Row(ty.name(), Some(ty))).chain([Row("struct", None)])
}

impl P {
    fn unit(self) -> Unit {
        let element = match self.ty.1 {
            Some(ty) => ty.vector(self.width as _).to_string(),
            None => "struct { int whole; float real; }".into(),
        };
        let unit = Unit::new(include_str!("element.cl")).in_frame(include_str!("typed.cl"));
        unit.with_all_types().define("ELEMENT", element)
    }

    fn size(self) -> usize {
        self.ty.1.map_or(8, |ty| ty.size() * self.width)
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("buffer_typed", "Elements of each type pass from the host through a kernel and back.")
        .spec("OpenCL_API#_buffer_objects")
        .keep(|p| p.ty.1.is_some() || p.width == 1)
        .needs(|p| {
            p.ty.1.map_or_else(Need::nothing, Need::scalar)
                & immutable_objects().when(p.route == Route::Immutable)
        })
        .kernel(|p| p.unit())
        .cost(|_| 5)
        .also_wimpy(|p| p.route == Route::Event)
        .run(|t, p| {
            let mut targets = HostPtr::ALL.to_vec();
            t.rng().shuffle(&mut targets);
            for (&from, to) in HostPtr::ALL.iter().zip(targets) {
                if p.route != Route::Immutable || from.has_pointer() {
                    t.go_on(pass(t, p, from, to).with_context(|| format!("from host_ptr {from} to {to}")))?;
                }
            }
            Ok(())
        });
}

fn pass(t: &Ctx, p: P, source: HostPtr, target: HostPtr) -> Result<()> {
    // The embedded profile may have only 1 KiB of constant memory.
    let (is_constant, size) = (p.route == Route::Immutable, p.size());
    let count = if is_constant { 7 } else { 67 };
    let (mut bytes, len) = (plain_bytes(t, count * size), count * size);
    let create = |host_ptr: HostPtr, flags: u64, bytes: &[u8]| {
        Buffer::<u8>::create(t.context(), flags | host_ptr.flags(), len, host_ptr.pointer(t, bytes))
    };
    let from =
        if is_constant { create(source, IMMUTABLE, &bytes)? } else { create(source, 0, &t.poison(len))? };
    let (to, host) = (target.buffer(t, 0, &t.poison(len))?, Memory::host(t.context(), &bytes));
    let command = || t.queue().enqueue().blocking(matches!(p.route, Route::Blocking | Route::Map));
    match p.route {
        Route::Blocking | Route::Event | Route::Barrier => command().write(&from, 0, &host)?.wait()?,
        Route::Map => {
            let (mapping, _) = command().map(&from, CL_MAP_WRITE, 0, len)?;
            mapping.store(0, &bytes);
            command().unmap(mapping)?;
        }
        Route::Copy => command().copy((&target.buffer(t, 0, &bytes)?, 0), (&from, 0), len)?.wait()?,
        Route::Fill => {
            let pattern = plain_bytes(t, size);
            command().write(&from, 0, &host)?;
            command().fill(&from, &pattern, 3 * size, 41 * size)?.wait()?;
            bytes[3 * size..44 * size].copy_from_slice(&pattern.repeat(41));
        }
        Route::Immutable => {}
    }
    let unused = Buffer::from_slice(t.context(), CL_MEM_READ_ONLY, &[0_u8; 128])?;
    let (global, table) = if is_constant { (&unused, &from) } else { (&from, &unused) };
    t.launch(&t.kernel()?, &Range::groups(count, 1), &[&to, global, table, &u32::from(is_constant)])?;
    let got = match p.route {
        Route::Event | Route::Barrier => {
            let back = Memory::host(t.context(), &t.poison::<u8>(len));
            let read = command().read(&to, 0, &back)?;
            if p.route == Route::Barrier {
                command().with_event(false).barrier()?;
            }
            read.wait()?;
            back.load()
        }
        Route::Map => {
            let (mapping, _) = command().map(&to, CL_MAP_READ, 0, len)?;
            let seen = mapping.load();
            command().unmap(mapping)?.wait()?;
            seen
        }
        Route::Copy => copy_out(t, &to)?,
        _ => to.read(t.queue())?,
    };
    t.expect_slice("the bytes of the elements", &got, &Vec::from_iter(bytes.rchunks(size).flatten().copied()))
}
