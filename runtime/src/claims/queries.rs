//! The size and form of the answer to each device query.

use super::TABLE;
use crate::table::Row;
use anyhow::ensure;
use harness::{
    base::trace::{Check, failed},
    prelude::*,
};

#[derive(Clone, Copy, Debug)]
enum Answer {
    Bool,
    Uint,
    Ulong,
    Size,
    Sizes,
    Text,
    Names,
}

#[derive(Clone, Copy, Debug)]
struct Query {
    id: u32,
    answer: Answer,
    since: (u32, u32),
}

macro_rules! queries {
    ($($since:tt $answer:ident: $($name:ident)+;)+) => {
        const QUERIES: &[Row<Query>] =
            &[$($(Row(stringify!($name), Query { id: $name, answer: Answer::$answer, since: $since })),+),+];
    };
}

queries! {
    (1, 2) Uint: CL_DEVICE_MAX_COMPUTE_UNITS CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS CL_DEVICE_ADDRESS_BITS
        CL_DEVICE_MEM_BASE_ADDR_ALIGN CL_DEVICE_MAX_READ_IMAGE_ARGS CL_DEVICE_MAX_WRITE_IMAGE_ARGS
        CL_DEVICE_MAX_SAMPLERS CL_DEVICE_MAX_CONSTANT_ARGS CL_DEVICE_LOCAL_MEM_TYPE
        CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE CL_DEVICE_PARTITION_MAX_SUB_DEVICES;
    (1, 2) Bool: CL_DEVICE_IMAGE_SUPPORT CL_DEVICE_AVAILABLE CL_DEVICE_COMPILER_AVAILABLE
        CL_DEVICE_LINKER_AVAILABLE CL_DEVICE_ENDIAN_LITTLE;
    (1, 2) Ulong: CL_DEVICE_TYPE CL_DEVICE_MAX_MEM_ALLOC_SIZE CL_DEVICE_GLOBAL_MEM_SIZE
        CL_DEVICE_LOCAL_MEM_SIZE CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE CL_DEVICE_EXECUTION_CAPABILITIES
        CL_DEVICE_QUEUE_ON_HOST_PROPERTIES CL_DEVICE_DOUBLE_FP_CONFIG CL_DEVICE_PARTITION_AFFINITY_DOMAIN;
    (1, 2) Size: CL_DEVICE_MAX_WORK_GROUP_SIZE CL_DEVICE_MAX_PARAMETER_SIZE
        CL_DEVICE_PROFILING_TIMER_RESOLUTION CL_DEVICE_IMAGE2D_MAX_WIDTH CL_DEVICE_IMAGE2D_MAX_HEIGHT
        CL_DEVICE_IMAGE3D_MAX_WIDTH CL_DEVICE_IMAGE3D_MAX_HEIGHT CL_DEVICE_IMAGE3D_MAX_DEPTH
        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE CL_DEVICE_IMAGE_MAX_ARRAY_SIZE CL_DEVICE_PLATFORM
        CL_DEVICE_PARENT_DEVICE;
    (1, 2) Sizes: CL_DEVICE_MAX_WORK_ITEM_SIZES CL_DEVICE_PARTITION_PROPERTIES;
    (1, 2) Text: CL_DEVICE_NAME CL_DEVICE_PROFILE CL_DEVICE_VERSION CL_DEVICE_OPENCL_C_VERSION
        CL_DEVICE_EXTENSIONS;
    (1, 2) Uint: CL_DEVICE_VENDOR_ID CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE CL_DEVICE_GLOBAL_MEM_CACHE_TYPE
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG
        CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE;
    (1, 2) Bool: CL_DEVICE_ERROR_CORRECTION_SUPPORT;
    (1, 2) Ulong: CL_DEVICE_GLOBAL_MEM_CACHE_SIZE CL_DEVICE_SINGLE_FP_CONFIG;
    (2, 0) Uint: CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS CL_DEVICE_IMAGE_PITCH_ALIGNMENT
        CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE
        CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE CL_DEVICE_MAX_ON_DEVICE_QUEUES CL_DEVICE_MAX_ON_DEVICE_EVENTS
        CL_DEVICE_MAX_PIPE_ARGS CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT
        CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT;
    (2, 0) Ulong: CL_DEVICE_SVM_CAPABILITIES CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES;
    (2, 0) Size: CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE;
    (2, 1) Uint: CL_DEVICE_MAX_NUM_SUB_GROUPS;
    (2, 1) Bool: CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS;
    (2, 1) Text: CL_DEVICE_IL_VERSION;
    (3, 0) Uint: CL_DEVICE_NUMERIC_VERSION;
    (3, 0) Bool: CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT
        CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT CL_DEVICE_PIPE_SUPPORT;
    (3, 0) Ulong: CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES CL_DEVICE_ATOMIC_FENCE_CAPABILITIES
        CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES;
    (3, 0) Size: CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE;
    (3, 0) Names: CL_DEVICE_EXTENSIONS_WITH_VERSION CL_DEVICE_ILS_WITH_VERSION
        CL_DEVICE_OPENCL_C_ALL_VERSIONS CL_DEVICE_OPENCL_C_FEATURES;
}

params! { struct P { query: Row<Query> = QUERIES.iter().copied() } }

const SPARE: [u8; 16] = [0xa5; 16];

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "device_query",
            "A query's answer has the size of its type, writes no more, and needs that much room.",
        )
        .of_queries()
        .spec(TABLE)
        .needs(|p| Need::opencl(p.query.1.since.0, p.query.1.since.1))
        .cost(|_| 1)
        .run(|t, P { query: Row(name, query) }| {
            let answer = t.device().info_vec::<u8>(query.id)?;
            t.go_on(t.check(well_formed(query.answer, &answer).context(name)))?;
            let mut room = t.poison(answer.len() + SPARE.len());

            if !answer.is_empty() {
                t.device().info_into(query.id, &mut room[..answer.len()])?;
            }
            t.go_on(t.expect_slice("the bytes after the room given", &room[answer.len()..], &SPARE))?;
            t.expect_answer(
                "the size with room to spare",
                t.device().info_into(query.id, &mut room),
                answer.len(),
            )?;
            if answer.len() > 1 {
                let short = t.device().info_into(query.id, &mut room[..answer.len() - 1]);
                t.expect_error("one byte too little room", short, &[CL_INVALID_VALUE])?;
            }
            Ok(())
        });
}

fn well_formed(answer: Answer, bytes: &[u8]) -> Result<()> {
    let (len, size) = (bytes.len(), size_of::<usize>());
    let expected = match answer {
        Answer::Bool | Answer::Uint => 4,
        Answer::Ulong => 8,
        Answer::Size => size,
        Answer::Sizes => len.next_multiple_of(size),
        Answer::Names => len.next_multiple_of(68),
        Answer::Text => bytes.iter().position(|&byte| byte == 0).context("the text has no NUL")? + 1,
    };
    // Spare NULs do no harm to a string.
    let padded = matches!(answer, Answer::Text) && bytes[expected..].iter().all(|&byte| byte == 0);
    if len != expected && !padded {
        let check = Check::Size { got: len, right: expected };
        return Err(failed(check, format!("the size of the answer: {len} bytes instead of {expected}")));
    }
    if let Answer::Bool = answer {
        ensure!(
            bytemuck::pod_read_unaligned::<u32>(bytes) <= 1,
            "the truth value: {bytes:?} is neither CL_TRUE nor CL_FALSE"
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_of_the_wrong_size_or_form_is_found() {
        assert!(well_formed(Answer::Ulong, &[0; 8]).is_ok() && well_formed(Answer::Text, b"a\0").is_ok());
        let wrong: [(_, &[u8]); 5] = [
            (Answer::Ulong, &[0; 4]),
            (Answer::Bool, &[2; 4]),
            (Answer::Text, b"a"),
            (Answer::Text, b"a\0b"),
            (Answer::Names, &[0; 64]),
        ];
        assert!(wrong.iter().all(|(answer, bytes)| well_formed(*answer, bytes).is_err()));
    }
}
