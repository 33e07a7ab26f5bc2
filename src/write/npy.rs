//! NumPy's `.npy`, in row-major order and this machine's byte order.

use std::io::{self, Write};

use bytemuck::Pod;
use ndarray_npy::WritableElement;
use ndarray_npy::npy::header::{Header, Layout};

use crate::grid::Shape;

/// Pages, if there are several, then rows and columns.
pub(super) fn dimensions(shape: Shape) -> Vec<usize> {
    shape.sides().into_iter().rev().skip(usize::from(shape.depth() == 1)).collect()
}

/// Writes the header of an array of `T`. The values must follow as plain bytes.
pub(super) fn header<T: WritableElement>(sink: &mut impl Write, shape: &[usize]) -> io::Result<()> {
    let header = Header {
        type_descriptor: T::type_descriptor(),
        layout: Layout::Standard,
        shape: shape.to_vec(),
    };
    sink.write_all(&header.to_bytes().map_err(io::Error::other)?)
}

pub(super) fn array<T: WritableElement + Pod>(
    sink: &mut impl Write,
    shape: &[usize],
    values: &[T],
) -> io::Result<()> {
    header::<T>(sink, shape)?;
    sink.write_all(bytemuck::cast_slice(values))
}
