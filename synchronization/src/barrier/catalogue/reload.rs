//! A value loaded before a barrier must not be loaded again after it.

use super::step::{self, GROUPS};
use crate::barrier::{CLAUSE, HANG_SECONDS, flags::Flags, forms::Forms};
use harness::prelude::*;

const FORMS: Forms = Forms(include_str!("reload.cl"));
/// The length of the array that a kernel declares: the largest group of `step::each_size`.
const ARRAY: usize = 64;

axis! {
    /// Where the cells are, and how their addresses are written.
    enum Cells {
        LocalArgument = "local_argument",
        LocalArray = "local_array",
        /// Global memory, indexed from the local id, in a launch of one group.
        GlobalOneGroup = "global_one_group",
        GlobalByGroupId = "global_by_group_id",
        GlobalByGlobalId = "global_by_global_id",
        /// Read through a pointer to const that aliases the written one.
        GlobalAlias = "global_alias",
    }
}

axis! {
    /// The cell that an item copies.
    enum Read { Own = "own", OwnAsInt = "own_as_int", Mirrored = "mirrored", First = "first" }
}

params! { struct P { form: &'static str = FORMS.names(), cells: Cells, read: Read } }

impl P {
    fn is_local(self) -> bool {
        matches!(self.cells, Cells::LocalArgument | Cells::LocalArray)
    }

    fn unit(self) -> Unit {
        let array = format!("local uint array[{ARRAY}];");
        let (declare, written, read) = match self.cells {
            Cells::LocalArgument => ("", "near", "near"),
            Cells::LocalArray => (&*array, "array", "array"),
            Cells::GlobalAlias => ("global const uint *view = far + zero;", "far", "view"),
            _ => ("", "far", "far"),
        };
        let own = match self.cells {
            Cells::GlobalByGroupId => "(get_group_id(0) * get_local_size(0) + get_local_id(0))",
            Cells::GlobalByGlobalId | Cells::GlobalAlias => "get_global_id(0)",
            _ => "get_local_id(0)",
        };
        let index = match self.read {
            Read::Own => "OWN",
            Read::OwnAsInt => "(int)OWN",
            Read::Mirrored => "OWN + get_local_size(0) - 1 - 2 * get_local_id(0)",
            Read::First => "OWN - get_local_id(0)",
        };
        let space = if self.is_local() { Flags::Local } else { Flags::Global };
        FORMS
            .unit(self.form)
            .define("SPACE", space)
            .define("FENCE", space.cl())
            .define("DECLARE", declare)
            .define("OWN", own)
            .define("CELL(index)", format!("{written}[index]"))
            .define("READ", format!("{read}[{index}]"))
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "barrier_reload",
            "A private copy keeps its value when its source changes after a barrier.",
        )
        .spec(CLAUSE)
        .kernel(P::unit)
        .timeout(HANG_SECONDS)
        .cost(|_| 40)
        .also_wimpy(|p| p.form == "own_store" && p.read == Read::Own)
        .run(|t, p| step::each_size(t, |kernel, size| copy(t, p, kernel, size)));
}

fn copy(t: &Ctx, p: P, kernel: &Kernel, size: usize) -> Result<()> {
    let range = Range::groups(if p.cells == Cells::GlobalOneGroup { 1 } else { GROUPS }, size);
    let input = Vec::from_iter((10..).take(range.len()));
    let source = |item: usize| match p.read {
        Read::Own | Read::OwnAsInt => item,
        Read::Mirrored => item + size - 1 - 2 * (item % size),
        Read::First => item - item % size,
    };
    let copies = Vec::<u32>::from_iter((0..range.len()).map(|item| input[source(item)]));
    let left = vec![if p.is_local() { 0 } else { u32::MAX }; range.len()];
    let slots = [
        Slot::input(&input),
        Slot::output("the copies", &copies),
        Slot::in_out("the global cells", &vec![0; range.len()], &left),
        Slot::local::<u32>(size),
        Slot::value(0_u32),
    ];
    t.verify(kernel, &range, &slots)
}
