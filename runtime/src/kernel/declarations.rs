//! The ways to declare an argument, and what `clGetKernelArgInfo` must say about each.

use harness::prelude::*;

axis! {
    pub enum Kind {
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

const TYPES: &str = "struct pair { int a, b; }; union either { int a; float b; }; enum choice { YES, NO };
typedef struct pair pair_t; typedef float real; typedef uint4 quad;";
const SPACES: [(&str, u32); 3] = [
    ("global", CL_KERNEL_ARG_ADDRESS_GLOBAL),
    ("constant", CL_KERNEL_ARG_ADDRESS_CONSTANT),
    ("local", CL_KERNEL_ARG_ADDRESS_LOCAL),
];

/// A declaration without its name, and the answers about it.
pub struct Argument {
    pub declaration: String,
    pub ty: String,
    /// `None` for an object, which has no address qualifier but lives in global memory.
    pub address: Option<u32>,
    pub access: u32,
    pub qualifiers: u32,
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

pub fn arguments(kind: Kind) -> Vec<Argument> {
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
pub fn unit(kind: Kind) -> Unit {
    let declare = |(index, argument): (usize, &Argument)| format!("{} arg_{index}", argument.declaration);
    let list = Vec::from_iter(arguments(kind).iter().enumerate().map(declare)).join(",\n    ");
    let unit = Unit::new(format!("kernel void SYM(test)({list}) {{}}")).header(TYPES).with_all_types();
    if matches!(kind, Kind::WrittenVolumes | Kind::ReadWriteVolumes) {
        unit.extension("cl_khr_3d_image_writes")
    } else {
        unit
    }
}
