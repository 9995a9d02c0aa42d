//! The conversion of colours to the format of an image, and what a kernel is told about an image.

use crate::faults::prelude::*;

const fn topic(clause: &'static str) -> Topic {
    Runtime.topic(clause, &["image_*"])
}

const FILL: Topic = topic("OpenCL_API#clEnqueueFillImage");
const QUERY: Topic = topic("OpenCL_C#built-in-image-query-functions");

pub fn faults() -> Vec<Fault> {
    vec![
        recolour(
            FILL.fault("fill_unorm16_truncates", "A fill of 16-bit normalized channels rounds towards zero."),
            |image| channel_type(image) == CL_UNORM_INT16 && channel_order(image) != CL_DEPTH,
            |_, value| (value * 65535.0).floor() / 65535.0,
        ),
        recolour(
            FILL.fault("fill_srgb_encodes_alpha", "A fill of an sRGB image encodes the alpha like a colour."),
            |image| [CL_sRGBA, CL_sBGRA].contains(&channel_order(image)),
            |channel, value| {
                if channel == 3 && value > 0.01 && value < 1.0 {
                    1.055 * value.powf(1.0 / 2.4) - 0.055
                } else {
                    value
                }
            },
        ),
        recolour(
            FILL.fault(
                "fill_half_alpha_stores_zero",
                "A fill of an image that has only an alpha of halves stores zero.",
            ),
            |image| channel_order(image) == CL_A && channel_type(image) == CL_HALF_FLOAT,
            |_, _| 0.0,
        ),
        topic("OpenCL_C#conversion-rules-for-signed-and-unsigned-integer-channel-data-types")
            .fault(
                "write_signed_8_wraps",
                "`write_imagei` to 8-bit channels wraps a value that it must saturate.",
            )
            .wrap(
                OPAQUE,
                "write_imagei",
                "get_image_channel_data_type($x) == CLK_SIGNED_INT8",
                "$self($leading, convert_int4(convert_char4((int4)$last)))",
            ),
        QUERY
            .fault(
                "image_width_16_bits",
                "`get_image_width` of a read-only 1D image over a buffer keeps only 16 bits.",
            )
            .amend(OPAQUE, "get_image_width", "CLV_HAS($x, image1d_buffer_t)", "$out &= 0xffff"),
        QUERY
            .fault("image_order_bgra_as_rgba", "`get_image_channel_order` gives CLK_RGBA for a BGRA image.")
            .amend(OPAQUE, "get_image_channel_order", "1", "if ($out == CLK_BGRA) $out = CLK_RGBA"),
    ]
}

/// Fills of the images that satisfy `when` use what `wrong` makes of each channel's position and value.
fn recolour(fault: Fault, when: fn(Handle) -> bool, wrong: fn(usize, f32) -> f32) -> Fault {
    fault.alter(
        move |c: &FillImage| when(c.image),
        move |c| {
            c.colour.edit(4, |rgba| {
                for (channel, bits) in rgba.iter_mut().enumerate() {
                    *bits = wrong(channel, f32::from_bits(*bits)).to_bits();
                }
            })
        },
    )
}
