//! The order of reservations, and several that are active at once.

use super::{
    CLAUSE,
    order::Bytes,
    packet::Packet,
    rig::{Access, Rig, with_ends},
};
use harness::prelude::*;

/// The most reservations that a case keeps active.
const MOST: usize = 256;

axis! {
    enum Form { InOrder = "active_in_order", Reversed = "active_reversed", Again = "index_again", Turns = "barrier_turns" }
}

params! { struct P { form: Form, access: Access = [Access::Reserved, Access::WorkGroup, Access::SubGroup] } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "pipe_reservations",
            "Packets take the places of their reservations, in the order of the program.",
        )
        .spec(CLAUSE)
        .keep(|p| p.form != Form::Turns || p.access.is_of_items())
        .needs(|p| p.access.needs())
        .kernel(|p| {
            let unit = p.access.define(with_ends(Packet::usual(), include_str!("reservations.cl")));
            let nth = if p.form == Form::Reversed { "(count - 1 - i)" } else { "i" };
            let unit = unit.define("MOST", MOST).define("NTH", nth);
            unit.flag("TURNS", p.form == Form::Turns).flag("AGAIN", p.form == Form::Again)
        })
        .also_wimpy(|p| p.access == Access::Reserved)
        .timeout(20)
        .cost(|_| 60)
        .run(|t, p| run(t, p.form));
}

fn run(t: &Ctx, form: Form) -> Result<()> {
    let count = match form {
        Form::Again | Form::Turns => 40,
        _ => (t.device().info::<u32>(CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS)? as usize).clamp(1, MOST),
    };
    let (new_rig, packets) =
        (|| Rig::new(t, Packet::usual(), count), Packet::usual().draw(&mut t.rng(), count));
    let launch = |rig: &Rig, name, bytes: Bytes| {
        let (kernel, moved, done) = (t.kernel_named(name)?, t.buffer(&bytes)?, t.buffer(&[0_u32])?);
        let size = if form == Form::Turns { t.max_group_size(&kernel)?.min(16) } else { 1 };
        t.launch(&kernel, &Range::groups(1, size), &[&rig.pipe, &moved, &(count as u32), &done])?;
        t.go_on(t.expect_contents(&format!("the calls of {name} that worked"), &done, &[count as u32]))?;
        t.read(&moved)
    };
    let (written, read, sent) = (new_rig()?, new_rig()?, packets.concat());
    launch(&written, "put", sent.clone())?;
    t.go_on(written.holds(&packets))?;
    read.fill(&packets)?;
    t.go_on(t.expect_slice(
        "the packets that were read",
        &launch(&read, "take", t.poison(sent.len()))?,
        &sent,
    ))?;
    t.expect_eq("the packets left after all were read", read.drain(1)?.len(), 0)
}
