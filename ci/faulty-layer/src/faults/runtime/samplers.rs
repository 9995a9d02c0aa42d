//! Sampler objects, and the borders and layers that a sampled read meets.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["sampler_*", "image_*"])
}

const PROPERTIES: Topic = topic("OpenCL_API#sampler-properties-table");

pub fn faults() -> Vec<Fault> {
    vec![
        PROPERTIES
            .fault(
                "sampler_default_unnormalized",
                "Properties that name only a filter give unnormalized coordinates.",
            )
            .alter(
                |c: &CreateSamplerWithProperties| {
                    c.properties.get(0) == Some(CL_SAMPLER_FILTER_MODE.into())
                        && c.properties.get(2) == Some(0)
                },
                |c| {
                    let more = [CL_SAMPLER_NORMALIZED_COORDS.into(), CL_FALSE.into(), 0];
                    c.properties = List::of([&c.properties.read(2)[..], &more].concat());
                },
            ),
        topic("OpenCL_C#determining-the-border-color-or-value")
            .fault(
                "border_of_rg_transparent",
                "Left of an RG image, `read_imageui` gives the border an alpha of 0.",
            )
            .wrap(
                OPAQUE,
                "read_imageui",
                "$arguments == 3 && get_image_channel_order($x) == CLK_RG",
                "({ CLV_LET($at, $last); uint4 $out = $self($leading, $at); \
                 if (CLV_VIEW(int, $at) < 0 && !$out.x && !$out.y) $out.w = 0; $out; })",
            ),
        topic("OpenCL_C#selecting-an-image-from-an-image-array")
            .fault(
                "layer_of_1d_array_truncated",
                "`read_imagef` of a 1D array rounds the layer's coordinate down.",
            )
            .wrap(
                OPAQUE,
                "read_imagef",
                "CLV_HAS($x, image1d_array_t) && CLV_HAS($last, float2)",
                "({ CLV_LET($at, $last); CLV_VIEW(float2, $at).y = floor(CLV_VIEW(float2, $at).y); \
                 $self($leading, $at); })",
            ),
    ]
}
