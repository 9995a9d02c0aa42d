//! What `clGetKernelArgInfo` says about each way to declare an argument.

use super::declarations::{Argument, Kind, arguments, unit};
use crate::{image::picture, is_online};
use harness::{cl::object::argument_info, device::Query, prelude::*};

axis! { enum Mistake { Index = "index", NoOption = "no_option" } }
params! { struct P { kind: Kind, clone: bool } }
params! { struct Wrong { mistake: Mistake } }

const SPEC: &str = "OpenCL_API#clGetKernelArgInfo";
const OPTION: &str = "-cl-kernel-arg-info";

pub fn register(suite: &mut Suite) {
    suite
        .test::<P>(
            "kernel_argument_info",
            "A kernel reports each argument's name, type and qualifiers as declared.",
        )
        .of_queries()
        .spec(SPEC)
        .needs(|p| {
            let of_kind = match p.kind {
                Kind::Long => Need::int64(),
                Kind::Double => Need::fp64(),
                Kind::Images => picture::Kind::Volume.needs() & room(CL_DEVICE_MAX_WRITE_IMAGE_ARGS, 5),
                Kind::Qualifiers => room(CL_DEVICE_MAX_CONSTANT_ARGS, 6),
                Kind::Vectors => room(CL_DEVICE_MAX_PARAMETER_SIZE, 512),
                Kind::ReadWriteImages => Need::read_write_images(),
                Kind::Half => Need::scalar(ScalarTy::Half),
                Kind::WrittenVolumes => Need::images() & Need::extension("cl_khr_3d_image_writes"),
                Kind::ReadWriteVolumes => {
                    Need::read_write_images() & Need::extension("cl_khr_3d_image_writes")
                }
                Kind::Queue => Need::device_enqueue(),
                _ => Need::nothing(),
            };
            of_kind & Need::opencl(2, 1).when(p.clone)
        })
        .kernel(|p| unit(p.kind).option(OPTION))
        .cost(|_| 5)
        .also_wimpy(|p| !p.clone)
        .run(|t, p| {
            if !is_online(t.settings()) {
                return Err(t.skip("needs a program from source"));
            }
            let kernel = if p.clone { t.kernel()?.try_clone()? } else { t.kernel()? };
            let all = arguments(p.kind);
            t.expect_answer("CL_KERNEL_NUM_ARGS", kernel.info(CL_KERNEL_NUM_ARGS), all.len() as u32)?;
            (0..).zip(&all).try_for_each(|(index, argument)| check(t, &kernel, index, argument, p.kind))
        });
    suite
        .test::<Wrong>("kernel_argument_info_errors", "Information that a kernel does not have is refused.")
        .of_misuse()
        .spec(SPEC)
        .kernel(|p| {
            if p.mistake == Mistake::Index { unit(Kind::Scalars).option(OPTION) } else { unit(Kind::Scalars) }
        })
        .run(|t, p| {
            let (kernel, mut codes) = (t.kernel()?, vec![CL_KERNEL_ARG_INFO_NOT_AVAILABLE]);
            let name = |index| argument_info(&kernel, index).info_string(CL_KERNEL_ARG_NAME);
            if p.mistake == Mistake::Index {
                codes.truncate(usize::from(!is_online(t.settings())));
                codes.push(CL_INVALID_ARG_INDEX);
                return t.expect_error("index", name(arguments(Kind::Scalars).len() as u32), &codes);
            }
            // Most drivers keep the information without being asked to.
            match name(0) {
                Ok(name) if is_online(t.settings()) => {
                    t.expect_answer("CL_KERNEL_ARG_NAME", Ok(name), "arg_0".into())
                }
                Ok(_) => Err(t.skip("needs a program from source")),
                refused => t.expect_error("no_option", refused, &codes),
            }
        });
}

/// An embedded device may have a lower limit than a kernel's arguments need, and may then refuse to build it.
fn room(limit: u32, least: u64) -> Need {
    Need::asking("room for the kernel's arguments", move |device| {
        Some(device.number(Query::Device(limit))? >= least)
    })
    .condition()
}

fn check(t: &Ctx, kernel: &Kernel, index: u32, argument: &Argument, kind: Kind) -> Result<()> {
    let info = argument_info(kernel, index);
    let report = |what: &str, verdict: Result<()>| {
        t.go_on(verdict.with_context(|| format!("`{}`", argument.declaration.trim())).named(what))
    };
    let number = |what, name, right: &[u32]| {
        let got = info.info::<u32>(name)?;
        report(what, t.expect_eq(what, got, if right.contains(&got) { got } else { right[0] }))
    };
    let either = [CL_KERNEL_ARG_ADDRESS_GLOBAL, CL_KERNEL_ARG_ADDRESS_PRIVATE];
    let address = argument.address.as_ref().map_or(&either[..], std::slice::from_ref);
    number("CL_KERNEL_ARG_ADDRESS_QUALIFIER", CL_KERNEL_ARG_ADDRESS_QUALIFIER, address)?;
    number("CL_KERNEL_ARG_ACCESS_QUALIFIER", CL_KERNEL_ARG_ACCESS_QUALIFIER, &[argument.access])?;
    let what = "CL_KERNEL_ARG_TYPE_QUALIFIER";
    report(
        what,
        t.expect_eq(what, info.info::<u64>(CL_KERNEL_ARG_TYPE_QUALIFIER)?, argument.qualifiers.into()),
    )?;
    let what = "CL_KERNEL_ARG_NAME";
    report(what, t.expect_eq(what, info.info_string(CL_KERNEL_ARG_NAME)?, format!("arg_{index}")))?;
    // The text removes "any whitespace", but the CTS expects the space after `struct` to stay.
    let (what, got) = ("CL_KERNEL_ARG_TYPE_NAME", info.info_string(CL_KERNEL_ARG_TYPE_NAME)?);
    let is_joined = got == argument.ty.replace(' ', "");
    let verdict = t.expect_eq(what, &got, if is_joined { &got } else { &argument.ty });
    report(
        what,
        if kind == Kind::Signs { t.advise("the name may also be as declared", verdict) } else { verdict },
    )
}
