//! NumPy's `.npy`, in row-major order and this machine's byte order.

use std::io::{self, Write};

use bytemuck::Pod;

use crate::grid::Shape;

/// A number that NumPy has a name for.
pub(super) trait Element: Pod {
    const KIND: char;
}

impl Element for f64 {
    const KIND: char = 'f';
}

impl Element for f32 {
    const KIND: char = 'f';
}

impl Element for i32 {
    const KIND: char = 'i';
}

/// Pages, if there are several, then rows and columns.
pub(super) fn dimensions(shape: Shape) -> Vec<usize> {
    shape.sides().into_iter().rev().skip(usize::from(shape.depth() == 1)).collect()
}

/// Writes the header of an array of `T`. The values must follow as plain bytes.
pub(super) fn header<T: Element>(sink: &mut impl Write, shape: &[usize]) -> io::Result<()> {
    const START: &[u8] = b"\x93NUMPY\x01\x00";
    let order = if cfg!(target_endian = "big") { '>' } else { '<' };
    let dtype = format!("{order}{}{}", T::KIND, size_of::<T>());
    let sides: Vec<_> = shape.iter().map(usize::to_string).collect();
    let sides = sides.join(", ") + if shape.len() == 1 { "," } else { "" };
    let text = format!("{{'descr': '{dtype}', 'fortran_order': False, 'shape': ({sides})}}");
    // The values begin at a multiple of 64 bytes, after a newline.
    let length = (START.len() + 3 + text.len()).next_multiple_of(64) - START.len() - 2;
    sink.write_all(&[START, &(length as u16).to_le_bytes()].concat())?;
    writeln!(sink, "{text:0$}", length - 1)
}

pub(super) fn array<T: Element>(
    sink: &mut impl Write,
    shape: &[usize],
    values: &[T],
) -> io::Result<()> {
    header::<T>(sink, shape)?;
    sink.write_all(bytemuck::cast_slice(values))
}
