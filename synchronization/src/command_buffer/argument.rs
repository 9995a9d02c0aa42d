//! Every kind of kernel argument, with values that stand for the numbers 1 to 3.

use super::rig::put;
use crate::pipe::needs_pipes_in_kernels;
use harness::{
    cl::{
        Image, ImageDesc, Pipe,
        command_buffer::{MutableCommand, Update, Value},
    },
    prelude::*,
};

axis! {
    pub enum Argument {
        Uchar = "uchar",
        Uint = "uint",
        Vector = "uint16",
        Struct = "struct",
        Global = "global",
        SubBuffer = "sub_buffer",
        Constant = "constant",
        /// A buffer, NULL, and a buffer again.
        Null = "null",
        Local = "local",
        Image1d = "image1d",
        Image2d = "image2d",
        Pipe = "pipe",
        Svm = "svm",
        /// SVM that points to other SVM, which the execution information names.
        Indirect = "indirect",
    }
}

/// The arguments after the output.
#[derive(Default)]
pub struct Given {
    values: Vec<Value>,
    svm_pointers: Option<Vec<Ptr>>,
    /// An image to which the kernel writes the number too.
    written: Option<Image>,
}

impl Argument {
    pub fn needs(self) -> Need {
        Need::images().when(matches!(self, Self::Image1d | Self::Image2d))
            & needs_pipes_in_kernels().when(self == Self::Pipe)
            & Storage::Coarse.needs().when(self >= Self::Svm)
    }

    pub fn unit(self) -> Unit {
        let (parameters, number) = match self {
            Self::Uchar => ("uchar x", "x"),
            Self::Uint => ("uint x", "x"),
            Self::Vector => ("uint16 x", "(x.s0 == x.sf ? x.s7 : 0)"),
            Self::Struct => ("SYM(Record) x", "(x.tag == x.words[4] ? x.tag : 0)"),
            Self::Global | Self::SubBuffer | Self::Svm => ("global const uint *x", "*x"),
            Self::Constant => ("constant uint *x", "*x"),
            Self::Null => ("global const uint *x", "(x ? *x : 2)"),
            Self::Local => ("local uint *near, local uint *far, uint words", "SYM(intact)(near, far, words)"),
            Self::Image1d => (
                "read_only image1d_t x, write_only image1d_t y",
                "read_imageui(x, 0).x; write_imageui(y, 0, (uint4)(*out))",
            ),
            Self::Image2d => (
                "read_only image2d_t x, write_only image2d_t y",
                "read_imageui(x, (int2)(0)).x; write_imageui(y, (int2)(0), (uint4)(*out))",
            ),
            Self::Pipe => ("read_only pipe uint x", "get_pipe_max_packets(x) / 8"),
            Self::Indirect => ("global const SYM(Link) *x", "*x->word"),
        };
        Unit::new(include_str!("argument.cl")).define("PARAMETERS", parameters).define("NUMBER", number)
    }

    pub fn standing_for(self, t: &Ctx, number: u32) -> Result<Given> {
        let (context, flags, mut given) = (t.context(), CL_MEM_READ_WRITE, Given::default());
        let svm = || t.store(Storage::Coarse, &[number]).map(|stored| stored.memory().ptr());
        given.values = match self {
            Self::Uchar => vec![Value::plain(number as u8)],
            Self::Uint => vec![Value::plain(number)],
            Self::Vector => vec![Value::plain([number; 16])],
            // The tag is the same byte in either byte order.
            Self::Struct => vec![Value::plain([number * 0x0101_0101, 0, 0, 0, 0, number])],
            Self::Null if number == 2 => vec![(&Buffer::<u32>::null(context)).into()],
            Self::Global | Self::Constant | Self::Null => {
                vec![(&Buffer::from_slice(context, flags, &[number])?).into()]
            }
            Self::SubBuffer => vec![t.buffer(&[number])?.buffer().into()],
            Self::Local => {
                let room = Value::Local(number as usize * 128);
                vec![room.clone(), room, Value::plain(number * 32)]
            }
            Self::Image1d | Self::Image2d => {
                let kind = if self == Self::Image1d { CL_MEM_OBJECT_IMAGE1D } else { CL_MEM_OBJECT_IMAGE2D };
                let desc = ImageDesc::new(kind, [CL_RGBA, CL_UNSIGNED_INT8], [1; 3]);
                let image = |pixel| Image::from_slice(context, flags, desc, &[pixel; 4]);
                vec![(&image(number as u8)?).into(), (&*given.written.insert(image(0)?)).into()]
            }
            Self::Pipe => vec![Pipe::new(context, 4, number as usize * 8)?.as_memory().into()],
            Self::Svm => vec![Value::Svm(svm()?)],
            Self::Indirect => {
                let word = svm()?;
                let link = t.store(Storage::Coarse, &[word.address()])?.memory().ptr();
                given.svm_pointers = Some(vec![word]);
                vec![Value::Svm(link)]
            }
        };
        t.queue().finish()?;
        Ok(given)
    }
}

impl Given {
    pub fn set(&self, kernel: &Kernel) -> Result<()> {
        (1..).zip(&self.values).try_for_each(|(index, value)| kernel.set_arg(index, value))?;
        Ok(self.svm_pointers.iter().try_for_each(|pointers| kernel.set_svm_pointers(pointers))?)
    }

    pub fn update<'a>(&self, command: &'a MutableCommand) -> Update<'a> {
        let arguments = (1..).zip(self.values.iter().cloned()).collect();
        Update { arguments, svm_pointers: self.svm_pointers.clone(), ..Update::of(command) }
    }

    /// Checks that a kernel has just run with these arguments, which stand for `number`, and clears its output.
    pub fn were_used(&self, t: &Ctx, what: &str, out: &Buffer<u32>, number: u32) -> Result<()> {
        let got = out.read(t.queue())?;
        put(t, out, &[0])?;
        t.expect_slice(what, &got, &[number])?;
        let Some(image) = &self.written else { return Ok(()) };
        t.expect_slice("the written image", &image.read(t.queue())?, &[number as u8; 4])
    }
}

/// A kernel's output.
pub fn output(t: &Ctx) -> Result<Buffer<u32>> {
    Ok(Buffer::from_slice(t.context(), CL_MEM_READ_WRITE, &[0])?)
}
