//! Two-dimensional images that show another image's pixels in another channel order.

use super::{
    form::Form,
    formats::{P, judge_read, pixels_to_read},
    shape::Shape,
    texel::{Data, Layout},
};
use crate::table::Row;
use harness::{cl::Image, prelude::*};

/// The order of the view, the order of its parent, and the data type.
const PAIRS: [Row<(Layout, Layout, Data)>; 6] = [
    Row("srgba_of_rgba", (Layout::Srgba, Layout::Rgba, Data::Unorm8)),
    Row("rgba_of_srgba", (Layout::Rgba, Layout::Srgba, Data::Unorm8)),
    Row("sbgra_of_bgra", (Layout::Sbgra, Layout::Bgra, Data::Unorm8)),
    Row("bgra_of_sbgra", (Layout::Bgra, Layout::Sbgra, Data::Unorm8)),
    Row("depth_of_r_unorm16", (Layout::Depth, Layout::R, Data::Unorm16)),
    Row("depth_of_r_float", (Layout::Depth, Layout::R, Data::Float)),
];
params! { struct Viewed { view: Row<(Layout, Layout, Data)> = PAIRS } }

impl Viewed {
    /// The view and its parent.
    fn images(self) -> [P; 2] {
        let (view, parent, data) = self.view.1;
        [view, parent].map(|order| P { kind: Shape::Plane, order, data })
    }
}

pub fn register(suite: &mut Suite) {
    suite
        .test::<Viewed>(
            "image_over_image",
            "An image made from an image shares its pixels, in its own order.",
        )
        .spec("OpenCL_API#image-descriptor")
        .needs(|p| {
            let [view, parent] = p.images().map(|image| image.needs_in_kernels(CL_MEM_READ_ONLY));
            Need::opencl(2, 0) & view & parent
        })
        .kernel(|p| Form::SampledInt.unit(Shape::Plane, p.view.1.0, false))
        .family("image_outside")
        .run(view);
}

fn view(t: &Ctx, viewed: Viewed) -> Result<()> {
    let [p, under] = viewed.images();
    let mut bytes = pixels_to_read(t, p)?;
    let parent = under.kind.create(t, under.texel(), CL_MEM_READ_ONLY, &bytes)?;
    let view = Image::over(parent.object(), CL_MEM_READ_ONLY, p.desc()).map_err(|refusal| {
        t.inconclusive(format_args!("{refusal}; no query tells of such images, and most drivers lack them"))
    })?;
    t.expect_answer("CL_IMAGE_FORMAT", view.info(CL_IMAGE_FORMAT), p.texel().raw())?;
    let associated = view.object().info(CL_MEM_ASSOCIATED_MEMOBJECT);
    t.expect_answer("CL_MEM_ASSOCIATED_MEMOBJECT", associated, parent.raw() as usize)?;
    t.go_on(judge_read(t, p, &bytes, &Form::SampledInt.read(t, &view, p.data)?))?;
    for (what, written, other) in [
        ("the parent after a write to the view", &view, &parent),
        ("the view after a write to the parent", &parent, &view),
    ] {
        bytes = crate::buffer::flags::plain_bytes(t, bytes.len());
        let host = Memory::host(t.context(), &bytes).ptr();
        t.queue().enqueue().write_image((written, [0; 3]), (&host, [0; 2]), p.desc().size)?.wait()?;
        t.go_on(t.expect_slice(what, &other.read(t.queue())?, &bytes))?;
    }
    judge_read(t, p, &bytes, &Form::SampledInt.read(t, &view, p.data)?).context("after a write to the parent")
}
