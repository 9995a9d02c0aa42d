//! The device queries that only describe the device, and that `device_query` leaves out.

use super::TABLE;
use crate::table::Row;
use harness::{cl::Image, prelude::*};

#[derive(Clone, Copy, Debug)]
enum Answer {
    Uint,
    Ulong,
    Bool,
    Text,
}
use Answer::*;

macro_rules! queries {
    ($($answer:expr => $($name:ident)+;)+) => { [$($(Row(stringify!($name), ($name, $answer))),+),+] };
}

const QUERIES: &[Row<(u32, Answer)>] = &queries! {
    Uint => CL_DEVICE_MAX_CLOCK_FREQUENCY CL_DEVICE_REFERENCE_COUNT CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF
        CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT CL_DEVICE_NATIVE_VECTOR_WIDTH_INT
        CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT
        CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS CL_DEVICE_PIPE_MAX_PACKET_SIZE
        CL_DEVICE_IMAGE_PITCH_ALIGNMENT CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT;
    Ulong => CL_DEVICE_HALF_FP_CONFIG;
    Bool => CL_DEVICE_HOST_UNIFIED_MEMORY CL_DEVICE_PREFERRED_INTEROP_USER_SYNC;
    Text => CL_DEVICE_VENDOR CL_DRIVER_VERSION CL_DEVICE_BUILT_IN_KERNELS;
};

params! { struct P { query: Row<(u32, Answer)> = QUERIES.iter().copied() } }

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_description",
            "A query that describes the hardware answers with a value of its type.",
        )
        .of_queries()
        .spec(TABLE)
        .needs(|p| match p.query.1.0 {
            CL_DEVICE_HALF_FP_CONFIG => Need::extension("cl_khr_fp16"),
            CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS | CL_DEVICE_PIPE_MAX_PACKET_SIZE => Need::opencl(2, 0),
            CL_DEVICE_IMAGE_PITCH_ALIGNMENT | CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT => {
                Need::extension("cl_khr_image2d_from_buffer")
            }
            _ => Need::nothing(),
        })
        .cost(|_| 1)
        .run(|t, P { query: Row(name, (query, answer)) }| {
            let bytes = t.device().info_vec::<u8>(query)?;
            t.expect(answer.fits(&bytes), format_args!("the answer: {bytes:?} is no value of {name}"))
        });
    suite
        .test::<()>(
            "device_format_queries",
            "Each kind of image has a list of formats for each way of access.",
        )
        .of_queries()
        .spec("OpenCL_API#clGetSupportedImageFormats")
        .needs(|()| Need::images())
        .cost(|()| 1)
        .run(|t, ()| {
            let ways = [CL_MEM_READ_ONLY, CL_MEM_WRITE_ONLY, CL_MEM_READ_WRITE, CL_MEM_KERNEL_READ_AND_WRITE];
            for &flags in &ways[..if t.caps().version.0 < 2 { 3 } else { 4 }] {
                for kind in CL_MEM_OBJECT_IMAGE2D..=CL_MEM_OBJECT_IMAGE1D_BUFFER {
                    let listed = Image::formats(t.context(), flags, kind).map(drop);
                    t.expect_answer(&format!("the formats: kind {kind:#x}, flags {flags:#x}"), listed, ())?;
                }
            }
            Ok(())
        });
}

impl Answer {
    fn fits(self, bytes: &[u8]) -> bool {
        match self {
            Uint => bytes.len() == 4,
            Ulong => bytes.len() == 8,
            Bool => bytes.try_into().is_ok_and(|bytes| u32::from_ne_bytes(bytes) <= CL_TRUE),
            Text => bytes.last() == Some(&0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_of_another_type_does_not_fit() {
        assert!(Bool.fits(&1_u32.to_ne_bytes()) && !Bool.fits(&2_u32.to_ne_bytes()));
        assert!(!Uint.fits(&[0; 8]) && !Ulong.fits(&[0; 4]) && !Text.fits(b"a") && !Text.fits(b""));
    }
}
