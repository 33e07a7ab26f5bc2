//! NumPy's `.npy`: a two-dimensional array of any plain number type, in either order.

use std::io::{BufRead, Read};

use ndarray_npy::npy::header::Header;

use super::input::Input;
use super::samples::Float;
use crate::error::{Error, Result};
use crate::grid::{Grid, Size};

pub(super) fn read<T: Float>(mut input: Input) -> Result<Grid<T>> {
    // From version 2 the header's length is 32 bits, and the parser allocates whatever it says.
    if let [_, _, _, _, _, _, 2..=255, _, a, b, c, d, ..] = *input.reader.fill_buf()? {
        input.require_room(u32::from_le_bytes([a, b, c, d]) as usize, 1, "bytes of header")?;
    }
    let header = Header::from_reader(&mut input.reader)
        .map_err(|cause| Error::format(format!("its npy header is damaged: {cause}")))?;
    let ([rows, columns] | [rows, columns, 1]) = header.shape[..] else {
        return Err(Error::format(format!(
            "its shape is {:?}, where rows and columns are needed",
            header.shape
        )));
    };
    let is_by_column = header.layout.is_fortran();
    let stored = if is_by_column { Size::new(rows, columns)? } else { Size::new(columns, rows)? };
    let dtype = header.type_descriptor.as_string().map_or("", String::as_str);
    let (input, is_big_endian) = (&mut input, dtype.starts_with('>'));
    macro_rules! values {
        ($number:ty) => {
            values(input, stored, is_big_endian, |bytes| <$number>::from_le_bytes(bytes) as f64)
        };
    }
    let grid = match dtype.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => values(input, stored, is_big_endian, f64::from_le_bytes),
        "f4" => values!(f32),
        "b1" | "u1" => values!(u8),
        "u2" => values!(u16),
        "u4" => values!(u32),
        "u8" => values!(u64),
        "i1" => values!(i8),
        "i2" => values!(i16),
        "i4" => values!(i32),
        "i8" => values!(i64),
        _ => Err(Error::format(format!(
            "its dtype {} is not supported; save it as float32",
            header.type_descriptor
        ))),
    }?;
    Ok(if is_by_column {
        Grid::from_fn(Size::new(columns, rows)?, |at| grid[(at.y, at.x)])
    } else {
        grid
    })
}

fn values<T: Float, const BYTES: usize>(
    input: &mut Input,
    size: Size,
    is_big_endian: bool,
    from_little_endian: impl Fn([u8; BYTES]) -> f64,
) -> Result<Grid<T>> {
    input.require_room(size.area() * BYTES, 1, "bytes of numbers")?;
    let (mut grid, mut buffer) = (Grid::zeroed(size), vec![[0; BYTES]; 1 << 15]);
    for part in grid.values_mut().chunks_mut(buffer.len()) {
        let raw = &mut buffer[..part.len()];
        input
            .reader
            .read_exact(raw.as_flattened_mut())
            .map_err(|_| Error::format("it is cut short"))?;
        if is_big_endian {
            raw.iter_mut().for_each(|bytes| bytes.reverse());
        }
        part.iter_mut()
            .zip(raw)
            .for_each(|(slot, bytes)| *slot = T::from_f64(from_little_endian(*bytes)));
    }
    Ok(grid)
}
