//! The paths that the first release exported, so that programs written against it still compile. New code does
//! not use them, and `cargo xtask ci` compiles that release's crates against them.

pub use crate::{
    base::{Axis, Label, Rng},
    suite::Params,
};

// These three modules still exist, and take in the names that have left them.
pub(crate) mod in_cl {
    pub use crate::source::OfflineCompiler;
}

pub(crate) mod in_cli {
    pub use crate::runner::Options;
}

pub(crate) mod in_results {
    pub use crate::device::DeviceId;
}

pub mod baseline {
    pub use crate::results::baseline::{
        Baseline, Judgement, Observed, Rewritten, Role, Sources, Verdict, compress, lines, update,
    };

    /// The tests that came last in the first release. Nothing is ever added.
    const REVISION_2: &str = "\
        c11_atomics.atomic_contention_forms runtime.buffer_destructor runtime.buffer_far_offset \
        runtime.device_enqueue_events runtime.device_enqueue_flags runtime.device_enqueue_query \
        runtime.device_enqueue_range runtime.device_memory_sizes runtime.device_queue_default \
        runtime.device_timer runtime.feature_absent runtime.image_kernel_sampled \
        runtime.kernel_argument_null runtime.kernel_group_info runtime.kernel_suggested_size \
        runtime.kernel_suggested_size_errors runtime.queue_create runtime.queue_errors \
        runtime.queue_retain runtime.work_item_arithmetic runtime.work_item_thin_range \
        synchronization.async_copy synchronization.async_copy_events synchronization.barrier_thin_group \
        synchronization.event_wait_after_flush synchronization.mem_fence \
        synchronization.queue_in_order_profiled synchronization.sub_group_ballot \
        synchronization.sub_group_clustered_reduce synchronization.sub_group_non_uniform_arithmetic \
        synchronization.sub_group_non_uniform_vote synchronization.sub_group_rotate \
        synchronization.sub_group_shuffle synchronization.sub_group_shuffle_relative";

    pub fn revision(test: &str) -> Option<&'static str> {
        REVISION_2.split(' ').any(|name| name == test).then_some("2")
    }
}

pub mod caps {
    pub use crate::device::{Caps, Version};
}

pub mod compare {
    pub use crate::types::compare::{Wrong, each, equal, permutation};
}

pub mod cts {
    pub use crate::{
        cli::cts::{apply, respell},
        results::report::cts_json::recorded_args,
        runner::options::CtsOptions,
    };
}

pub mod ctx {
    pub use crate::{
        kits::storage::Storage,
        suite::{Ctx, Guarded},
    };
}

pub mod devices {
    pub use crate::runner::devices::{Listed, all, find};
}

pub mod link {
    pub use crate::runner::{Launcher, Link, link::Fault};
}

pub mod name {
    pub use crate::base::{CaseName, name::is_word, test_of};
}

pub mod need {
    pub use crate::device::Need;
}

pub mod outcome {
    pub use crate::base::{
        Bar, Evidence, Mismatch, Outcome, Status,
        outcome::{LOG_LIMIT, bounded},
        spec_url,
    };
}

pub mod params {
    pub use crate::{
        base::{Axis, Label},
        suite::{Params, Sample},
    };
}

pub mod plan {
    pub use crate::runner::plan::{Batch, Planned, batches, shard};
}

pub mod protocol {
    pub use crate::{
        results::send,
        runner::protocol::{
            CaseRef, DeviceRef, FoundDevice, LINE_LIMIT, ListedCase, ListedTest, Reply, Request, Shape,
            WORKER_FLAG,
        },
    };
}

pub mod range {
    pub use crate::types::{Range, WorkItem, coordinates, linear};
}

pub mod recipe {
    pub use crate::source::{Recipe, Slot};
}

pub mod registry {
    pub use crate::suite::{Company, Declaration, Suite, Test};
}

pub mod report {
    pub use crate::results::report::{
        CtsJson, Files, Plain, Reporter, Stream, Summary, Tally, Terminal, console, folder, groups, text,
        write_reports,
    };
}

pub mod rng {
    pub use crate::base::{Rng, digest};
}

pub mod run {
    pub use crate::runner::{Area, list, run};
}

pub mod sandbox {
    pub use crate::runner::Sandbox;
}

pub mod scalar {
    pub use crate::types::{Scalar, ScalarTy};
}

pub mod select {
    pub use crate::runner::select::{Case, select};
}

pub mod settings {
    pub use crate::base::{
        AtomicSwitches, Settings,
        settings::{CacheMode, Compilation, CompilationMode},
    };
}

pub mod supervisor {
    pub use crate::runner::supervisor::{HeadStart, Supervisor};
}

pub mod sys {
    pub use crate::base::sys::{
        Channel, OPENCL_LOADER, catch_interrupts, cores, end_worker, home, interrupt, interrupted, is_root,
        kill_group, read_at, spawn_worker, take_worker_channel,
    };

    pub fn set_own_vendors(vendors: &std::path::Path) {
        crate::base::sys::set_own_environment(vec![("OCL_ICD_VENDORS".into(), vendors.into())]);
    }
}

pub mod threads {
    pub use crate::base::HostThreads;
}

pub mod tool {
    pub use crate::base::tool::{output, which};
}

pub mod unit {
    pub use crate::{
        cl::Source,
        source::{Unit, std_option},
    };
}

pub mod worker {
    pub use crate::runner::serve_if_asked;
}

impl crate::results::report::groups::Groups {
    #[doc(hidden)]
    pub fn iter(&self) -> impl Iterator<Item = &crate::results::report::groups::Group> {
        self.entries().map(|entry| &entry.group)
    }
}

impl crate::results::report::groups::Group {
    #[doc(hidden)]
    pub fn title(&self) -> String {
        match self.count {
            1 => self.example.clone(),
            count => format!("{count} cases such as {}", self.example),
        }
    }
}
