//! What `clGetKernelArgInfo` says about each way to declare an argument.

use crate::is_online;
use harness::{cl::object::argument_info, prelude::*};

axis! {
    enum Kind {
        Scalars = "scalars", Vectors = "vectors", Spellings = "spellings", Qualifiers = "qualifiers",
        Aggregates = "aggregates",
        Long = "long", Double = "double", Images = "images", ReadWriteImages = "read_write_images",
        Queue = "queue",
        IntegerVectors = "integer_vectors",
        Half = "half",
        WrittenVolumes = "written_volumes", ReadWriteVolumes = "read_write_volumes",
        /// Spellings for which the specification gives no name.
        Signs = "signs",
    }
}
axis! { enum Mistake { Index = "index", NoOption = "no_option" } }
params! { struct P { kind: Kind, clone: bool } }
params! { struct Wrong { mistake: Mistake } }

const SPEC: &str = "OpenCL_API#clGetKernelArgInfo";
const OPTION: &str = "-cl-kernel-arg-info";
const TYPES: &str = "struct pair { int a, b; }; union either { int a; float b; }; enum choice { YES, NO };
typedef struct pair pair_t; typedef float real; typedef uint4 quad;";
const SPACES: [(&str, u32); 3] = [
    ("global", CL_KERNEL_ARG_ADDRESS_GLOBAL),
    ("constant", CL_KERNEL_ARG_ADDRESS_CONSTANT),
    ("local", CL_KERNEL_ARG_ADDRESS_LOCAL),
];

/// A declaration without its name, and the answers about it.
struct Argument {
    declaration: String,
    ty: String,
    /// `None` for an object, which has no address qualifier but lives in global memory.
    address: Option<u32>,
    access: u32,
    qualifiers: u32,
}

impl Argument {
    fn value(declared: &str, ty: &str) -> Self {
        let (address, access) = (Some(CL_KERNEL_ARG_ADDRESS_PRIVATE), CL_KERNEL_ARG_ACCESS_NONE);
        Self { declaration: declared.into(), ty: ty.into(), address, access, qualifiers: 0 }
    }

    /// `declared` follows the address space.
    fn pointer((space, address): (&str, u32), declared: &str, ty: &str, qualifiers: u32) -> Self {
        let qualifiers = qualifiers | if space == "constant" { CL_KERNEL_ARG_TYPE_CONST } else { 0 };
        Self {
            address: Some(address),
            qualifiers,
            ..Self::value(&format!("{space} {declared}"), &format!("{ty}*"))
        }
    }

    fn image(declared: &str, ty: &str, access: u32) -> Self {
        Self { address: None, access, ..Self::value(&format!("{declared} {ty}"), ty) }
    }
}

/// Each type by value, and behind a pointer. The address spaces take turns, since few arguments may be constant.
fn both_ways(types: &[(&str, &str)]) -> Vec<Argument> {
    let both = |(&(declared, ty), &space)| {
        [Argument::value(declared, ty), Argument::pointer(space, &format!("{declared} *"), ty, 0)]
    };
    types.iter().zip(SPACES.iter().cycle()).flat_map(both).collect()
}

/// Pointers to vectors of these scalars, of every width.
fn vectors(scalars: &str) -> Vec<Argument> {
    let types =
        scalars.split(',').flat_map(|scalar| [2, 3, 4, 8, 16].map(|width| format!("{scalar}{width}")));
    let pointer = |(ty, &space): (String, _)| Argument::pointer(space, &format!("{ty} *"), &ty, 0);
    types.zip([SPACES[0], SPACES[2]].iter().cycle()).map(pointer).collect()
}

fn arguments(kind: Kind) -> Vec<Argument> {
    let plain = |types: &str| both_ways(&Vec::from_iter(types.split(',').map(|ty| (ty, ty))));
    let images = |declared, access| {
        let types = ["image1d_t", "image1d_buffer_t", "image1d_array_t", "image2d_t", "image2d_array_t"];
        types.map(|ty| Argument::image(declared, ty, access))
    };
    let (constant, restrict, volatile) =
        (CL_KERNEL_ARG_TYPE_CONST, CL_KERNEL_ARG_TYPE_RESTRICT, CL_KERNEL_ARG_TYPE_VOLATILE);
    match kind {
        Kind::Scalars => {
            let untyped = ["void", "half"].map(|ty| Argument::pointer(SPACES[0], &format!("{ty} *"), ty, 0));
            plain("char,uchar,short,ushort,int,uint,float")
                .into_iter()
                .chain(untyped)
                .chain(vectors("float"))
                .collect()
        }
        Kind::Vectors => plain("char2,uchar3,short4,ushort8,int16,uint2,float3,float4"),
        Kind::Spellings => {
            both_ways(&[("unsigned char", "uchar"), ("unsigned short", "ushort"), ("unsigned int", "uint")])
        }
        Kind::Aggregates => plain("struct pair,union either,enum choice,pair_t,real,quad"),
        Kind::Long => both_ways(&[("long", "long"), ("unsigned long", "ulong"), ("ulong3", "ulong3")])
            .into_iter()
            .chain(vectors("long,ulong"))
            .collect(),
        Kind::IntegerVectors => vectors("char,uchar,short,ushort,int,uint"),
        Kind::Half => plain("half2,half16").into_iter().chain(vectors("half")).collect(),
        Kind::WrittenVolumes => {
            vec![Argument::image("write_only", "image3d_t", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)]
        }
        Kind::ReadWriteVolumes => {
            vec![Argument::image("read_write", "image3d_t", CL_KERNEL_ARG_ACCESS_READ_WRITE)]
        }
        Kind::Signs => both_ways(&[
            ("char unsigned", "uchar"),
            ("short unsigned", "ushort"),
            ("int unsigned", "uint"),
            ("unsigned", "uint"),
            ("signed short", "short"),
            ("short signed", "short"),
            ("signed int", "int"),
            ("int signed", "int"),
            ("signed", "int"),
        ]),
        Kind::Double => plain("double,double2,double8").into_iter().chain(vectors("double")).collect(),
        Kind::Qualifiers => {
            let pointers = [
                ("const int *", constant),
                ("int *restrict", restrict),
                ("volatile int *", volatile),
                ("int *const", 0),
                ("int *volatile", 0),
                ("int const volatile *restrict", constant | restrict | volatile),
            ];
            let in_space =
                |space| pointers.map(|(declared, bits)| Argument::pointer(space, declared, "int", bits));
            let values =
                ["const int", "volatile int", "private int"].map(|declared| Argument::value(declared, "int"));
            let pairs = [
                ("const volatile int *", constant | volatile),
                ("const int *restrict", constant | restrict),
                ("volatile int *restrict", volatile | restrict),
            ];
            let pairs = pairs.map(|(declared, bits)| Argument::pointer(SPACES[0], declared, "int", bits));
            SPACES.into_iter().flat_map(in_space).chain(pairs).chain(values).collect()
        }
        Kind::Images => {
            let read = CL_KERNEL_ARG_ACCESS_READ_ONLY;
            let mut all =
                vec![Argument::value("sampler_t", "sampler_t"), Argument::image("", "image2d_t", read)];
            all.push(Argument::image("__read_only", "image3d_t", read));
            all.extend(
                images("read_only", read)
                    .into_iter()
                    .chain(images("write_only", CL_KERNEL_ARG_ACCESS_WRITE_ONLY)),
            );
            all
        }
        Kind::ReadWriteImages => images("read_write", CL_KERNEL_ARG_ACCESS_READ_WRITE).into(),
        Kind::Queue => vec![Argument { address: None, ..Argument::value("queue_t", "queue_t") }],
    }
}

/// The kernel uses none of its arguments, and must still know them all.
fn unit(kind: Kind) -> Unit {
    let declare = |(index, argument): (usize, &Argument)| format!("{} arg_{index}", argument.declaration);
    let list = Vec::from_iter(arguments(kind).iter().enumerate().map(declare)).join(",\n    ");
    let unit = Unit::new(format!("kernel void SYM(test)({list}) {{}}")).header(TYPES).with_all_types();
    if matches!(kind, Kind::WrittenVolumes | Kind::ReadWriteVolumes) {
        unit.extension("cl_khr_3d_image_writes")
    } else {
        unit
    }
}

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
                Kind::Images => Need::images(),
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
