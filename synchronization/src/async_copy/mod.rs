//! Copies between global and local memory that a work-group makes together, and their events.

use crate::barrier::{
    HANG_SECONDS,
    forms::Forms,
    geometry::{DIMS, ITEMS, Limits, Size},
};
use harness::{prelude::*, suite::Unsettled};

const CLAUSE: &str = "OpenCL_C#async-copies";
const FORMS: Forms = Forms(include_str!("events.cl"));
/// The most local memory that a case uses, but for the largest group, which takes half the device's up to `MOST_ROOM`.
const ROOM: usize = 2048;
const MOST_ROOM: usize = 32 << 10;
const GLOBAL: &str = "the global bytes";
const LOCAL: &str = "the local bytes";
const FOURTH: &str = "only a footnote says that the fourth component of a vector of three is copied, and it may be \
    about layout alone (https://github.com/llvm/llvm-project/pull/137932)";

axis! { enum To { Local = "local", Global = "global" } }

params! {
    struct P {
        to: To,
        strided: bool,
        ty: ScalarTy,
        width: usize = VectorTy::WIDTHS,
        dims: usize = DIMS,
        size: Size = [Size::One, Size::Odd, Size::PowerOfTwo, Size::NonUniform, Size::Maximal],
    }
}
params! { struct Shaped { form: &'static str = FORMS.names() } }

impl P {
    fn has_plain_type(self) -> bool {
        (self.ty, self.width) == (ScalarTy::Uint, 1)
    }

    fn has_plain_launch(self) -> bool {
        (self.dims, self.size) == (1, Size::Odd)
    }

    fn unit(self) -> Unit {
        let sides = if self.to == To::Local { "near, far" } else { "far, near" };
        let (kind, stride) = if self.strided { ("strided_copy", ", stride") } else { ("copy", "") };
        Unit::new(include_str!("copy.cl"))
            .header(ITEMS)
            .with_all_types()
            .define("T", self.ty.vector(self.width))
            .define("COPY", format!("async_work_group_{kind}({sides}, count{stride}, 0)"))
    }
}

/// One group's copy. Its sizes count elements, and both sides have one to spare at either end.
#[derive(Clone, Copy)]
struct Transfer {
    to_local: bool,
    element_bytes: usize,
    count: usize,
    stride: usize,
}

impl Transfer {
    fn local_bytes(self) -> usize {
        (self.count + 2) * self.element_bytes
    }

    fn global_len(self) -> usize {
        self.count * self.stride + 2
    }

    /// Whether this byte of the buffer `what`, which has all groups' bytes, is in the last quarter of an element
    /// that the copy writes.
    fn writes_fourth(self, what: &str, byte: usize) -> bool {
        let (target, len, stride) =
            if self.to_local { (LOCAL, self.count + 2, 1) } else { (GLOBAL, self.global_len(), self.stride) };
        let element = byte / self.element_bytes % len;
        let is_written = (1..len - 1).contains(&element) && (element - 1).is_multiple_of(stride);
        what == target && is_written && byte % self.element_bytes >= self.element_bytes / 4 * 3
    }

    fn apply(self, global: &mut [u8], local: &mut [u8]) {
        let far = global.chunks_mut(self.element_bytes).skip(1).step_by(self.stride);
        for (far, near) in far.zip(local.chunks_mut(self.element_bytes).skip(1)).take(self.count) {
            if self.to_local { near.copy_from_slice(far) } else { far.copy_from_slice(near) }
        }
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>("async_copy", "After the wait for a copy, exactly the copied elements have changed.")
        .spec(CLAUSE)
        .keep(|p| p.has_plain_type() || p.has_plain_launch())
        .needs(|p| Need::scalar(p.ty) & p.size.needs() & room())
        .kernel(P::unit)
        .cost(|_| 20)
        .also_wimpy(|p| p.has_plain_type() && p.has_plain_launch())
        .run(copy);
    suite
        .test::<Shaped>(
            "async_copy_events",
            "Copies may share an event, and be waited for together or in any order.",
        )
        .spec(CLAUSE)
        .needs(|_| room())
        .kernel(|p| FORMS.unit(p.form).header(ITEMS))
        .timeout(HANG_SECONDS)
        .cost(|_| 30)
        .run(|t, _| {
            let (kernel, len) = (t.kernel()?, 101);
            let range = Size::Odd.range(2, Limits::of(t, &kernel, 0)?);
            let input = t.rng().vec::<u32>(range.members().len() * 3 * len);
            let reversed =
                Vec::from_iter(input.chunks(3 * len).flat_map(|tiles| tiles.iter().rev().copied()));
            let (out, near) = (Slot::output("the tiles, reversed", &reversed), Slot::local::<u32>(3 * len));
            t.verify(
                &kernel,
                &range,
                &[Slot::input(&input), out, near, Slot::value(len as u32), Slot::value(3_u32)],
            )
        });
}

fn room() -> Need {
    Need::that("4 KiB of local memory", |caps| caps.local_mem_size >= 2 * ROOM)
}

fn copy(t: &Ctx, p: P) -> Result<()> {
    let strides: &[usize] = if p.strided { &[3, 17, 4, 1] } else { &[1] };
    let (kernel, mut rng) = (t.kernel()?, t.rng());
    let range = p.size.range(p.dims, Limits::of(t, &kernel, 0)?);
    // A vector of three is copied as one of four.
    let (groups, element_bytes) = (range.members().len(), p.ty.vector(p.width).size());
    let most = match p.size {
        Size::Maximal => (t.caps().local_mem_size / 2).min(MOST_ROOM) / element_bytes - 2,
        _ => (ROOM / element_bytes - 2).min(301),
    };
    for (count, &stride) in [most, 7, 9, 2, 1, 0].into_iter().zip(strides.iter().cycle()) {
        let transfer = Transfer { to_local: p.to == To::Local, element_bytes, count, stride };
        let (room, pitch) = (transfer.local_bytes(), transfer.global_len());
        // Without this bit no element is a NaN, which a move may change.
        let mut bytes =
            |len| Vec::from_iter(rng.vec::<u8>(groups * len).into_iter().map(|byte| byte & !0x40));
        let (global, local) = (bytes(pitch * element_bytes), bytes(room));
        let (mut global_after, mut local_after) = (global.clone(), local.clone());
        for (far, near) in global_after.chunks_mut(pitch * element_bytes).zip(local_after.chunks_mut(room)) {
            transfer.apply(far, near);
        }
        let mut slots = vec![
            Slot::in_out(GLOBAL, &global, &global_after),
            Slot::input(&local),
            Slot::output(LOCAL, &local_after),
            Slot::local::<u8>(room),
        ];
        slots.extend([room, pitch, count, stride].map(|number| Slot::value(number as u32)));
        let includes = |what: &str, byte| p.width == 3 && transfer.writes_fourth(what, byte);
        t.verify_except(&kernel, &range, &slots, Unsettled { why: FOURTH, includes: &includes })
            .with_context(|| format!("{count} elements at a stride of {stride}"))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_fourth_components_of_the_copied_elements_are_unsettled() {
        let unsettled = |to_local, what| {
            let transfer = Transfer { to_local, element_bytes: 4, count: 2, stride: 2 };
            Vec::from_iter((0..32).filter(|&byte| transfer.writes_fourth(what, byte)))
        };
        assert_eq!(unsettled(true, LOCAL), [7, 11, 23, 27]);
        assert_eq!(unsettled(false, GLOBAL), [7, 15, 31]);
        assert!(unsettled(true, GLOBAL).is_empty() && unsettled(false, LOCAL).is_empty());
    }

    #[test]
    fn the_stride_is_on_the_global_side_and_the_ends_stay() {
        let after = |to_local| {
            let (mut global, mut local) = ([10, 11, 12, 13, 14, 15], [0, 1, 2, 3]);
            Transfer { to_local, element_bytes: 1, count: 2, stride: 2 }.apply(&mut global, &mut local);
            (global, local)
        };
        assert_eq!(after(true), ([10, 11, 12, 13, 14, 15], [0, 11, 13, 3]));
        assert_eq!(after(false), ([10, 1, 12, 2, 14, 15], [0, 1, 2, 3]));
    }
}
