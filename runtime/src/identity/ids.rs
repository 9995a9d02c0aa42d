//! The identifiers by which other APIs find the same device.

use super::TABLE;
use harness::prelude::*;

pub fn register(suite: &mut Suite) {
    suite
        .test::<()>("device_uuid", "The UUIDs and a valid LUID have their sizes, and do not change.")
        .of_queries()
        .spec(TABLE)
        .needs(|()| {
            Need::that("device UUIDs", |caps| {
                caps.has_extension("cl_khr_device_uuid") || caps.version >= harness::device::Version(3, 1)
            })
        })
        .cost(|()| 1)
        .run(|t, ()| {
            identifier(t, "CL_DEVICE_UUID", CL_DEVICE_UUID_KHR, 16, true)?;
            identifier(t, "CL_DRIVER_UUID", CL_DRIVER_UUID_KHR, 16, true)?;
            let has_luid = t.device().info::<u32>(CL_DEVICE_LUID_VALID_KHR);
            t.expect_answer("CL_DEVICE_LUID_VALID", has_luid.map(|valid| valid <= CL_TRUE), true)?;
            let is_valid = matches!(has_luid, Ok(CL_TRUE));
            identifier(t, "CL_DEVICE_LUID", CL_DEVICE_LUID_KHR, 8, is_valid)?;
            let nodes = t.device().info::<u32>(CL_DEVICE_NODE_MASK_KHR);
            let nodes = nodes.map(|mask| if is_valid { mask.count_ones() } else { 1 });
            t.expect_answer("CL_DEVICE_NODE_MASK: the number of bits", nodes, 1)
        });
    suite
        .test::<()>("pci_bus_info", "The PCI address has four numbers, and does not change.")
        .of_queries()
        .spec(TABLE)
        .needs(|()| Need::extension("cl_khr_pci_bus_info"))
        .cost(|()| 1)
        .run(|t, ()| identifier(t, "CL_DEVICE_PCI_BUS_INFO_KHR", CL_DEVICE_PCI_BUS_INFO_KHR, 16, true));
}

/// The answer has `size` bytes. If it is defined, it is the same whatever its room held before.
fn identifier(t: &Ctx, name: &str, query: u32, size: usize, is_defined: bool) -> Result<()> {
    let first = t.device().info_vec::<u8>(query);
    t.expect_answer(&format!("the size of {name}"), first.as_ref().map(Vec::len).map_err(|&it| it), size)?;
    let (Ok(first), true) = (first, is_defined) else { return Ok(()) };
    let mut again = t.poison::<u8>(first.len());
    t.expect_answer(
        &format!("{name} asked again"),
        t.device().info_into(query, &mut again).map(|_| again),
        first,
    )
}
