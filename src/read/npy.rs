//! NumPy's `.npy`: an array of two or three dimensions, of any plain number type, in either order.

use std::io::Read;

use super::content::{Content, page_index};
use super::input::Input;
use crate::error::{Error, Result};
use crate::grid::{Grid, Numbers, Shape, require_memory};

struct Header {
    dtype: String,
    is_by_column: bool,
    shape: Vec<usize>,
}

impl Header {
    /// After the magic and the version come its length, and then a Python dictionary of three keys.
    fn read(input: &mut Input) -> Result<Self> {
        let damaged = || Error::format("its npy header is damaged");
        let (mut start, mut length) = ([0; 8], [0; 4]);
        input.reader.read_exact(&mut start).map_err(|_| damaged())?;
        input
            .reader
            .read_exact(&mut length[..if start[6] == 1 { 2 } else { 4 }])
            .map_err(|_| damaged())?;
        let length = u32::from_le_bytes(length) as usize;
        input.require_room(length, 1, "bytes of header")?;
        let mut text = vec![0; length];
        input.reader.read_exact(&mut text).map_err(|_| damaged())?;
        Self::parse(&String::from_utf8_lossy(&text).replace('"', "'")).ok_or_else(damaged)
    }

    fn parse(text: &str) -> Option<Self> {
        let value = |key: &str| Some(text.split_once(key)?.1.split_once(':')?.1.trim_start());
        // Python 2 wrote long integers with an L.
        let side = |side: &str| side.trim().trim_end_matches('L').parse().ok();
        let sides = value("'shape'")?.strip_prefix('(')?.split_once(')')?.0.split(',');
        let dtype = value("'descr'")?
            .strip_prefix('\'')
            .map_or(Some("of records"), |rest| rest.split('\'').next());
        Some(Self {
            dtype: dtype?.into(),
            is_by_column: value("'fortran_order'")?.starts_with("True"),
            shape: sides.filter(|side| !side.trim().is_empty()).map(side).collect::<Option<_>>()?,
        })
    }
}

/// One page, counted from 1, or else all of them.
pub(super) fn read(mut input: Input, page: Option<usize>) -> Result<Content> {
    let header = Header::read(&mut input)?;
    let shape = match header.shape[..] {
        [rows, columns] | [rows, columns, 1] => Shape::new(columns, rows, 1)?,
        [pages, rows, columns] => Shape::new(columns, rows, pages)?,
        ref other => {
            return Err(Error::format(format!(
                "its shape is {other:?}, where rows and columns are needed, or pages of them"
            )));
        }
    };
    let dtype = header.dtype.as_str();
    let stored = Stored {
        shape,
        page: page.map(|page| page_index(page, shape.depth())).transpose()?,
        is_by_column: header.is_by_column,
        is_big_endian: dtype.starts_with('>'),
    };
    macro_rules! read {
        ($number:ty as $float:ty) => {
            stored.read(&mut input, |bytes| <$number>::from_le_bytes(bytes) as $float)?.into()
        };
    }
    let numbers: Numbers = match dtype.trim_start_matches(['<', '>', '|', '=']) {
        "f8" => stored.read(&mut input, f64::from_le_bytes)?.into(),
        "f4" => stored.read(&mut input, f32::from_le_bytes)?.into(),
        "f2" => stored.read(&mut input, |bytes| half::f16::from_le_bytes(bytes).to_f32())?.into(),
        "b1" | "u1" => read!(u8 as f32),
        "u2" => read!(u16 as f32),
        "u4" => read!(u32 as f64),
        "u8" => read!(u64 as f64),
        "i1" => read!(i8 as f32),
        "i2" => read!(i16 as f32),
        "i4" => read!(i32 as f64),
        "i8" => read!(i64 as f64),
        _ => {
            return Err(Error::format(format!(
                "its dtype {dtype} is not supported; save it as float32"
            )));
        }
    };
    Ok(Content { depth: if page.is_some() { 1 } else { shape.depth() }, ..Content::data(numbers) })
}

struct Stored {
    shape: Shape,
    /// The index of the only page that is wanted.
    page: Option<usize>,
    is_by_column: bool,
    is_big_endian: bool,
}

impl Stored {
    fn read<T: bytemuck::Pod + Send + Sync, const BYTES: usize>(
        &self,
        input: &mut Input,
        from_little_endian: impl Fn([u8; BYTES]) -> T,
    ) -> Result<Grid<T>> {
        let (size, [_, height, depth]) = (self.shape.stacked(), self.shape.sides());
        input.require_room(size.area() * BYTES, 1, "bytes of numbers")?;
        require_memory(size.area() * size_of::<T>() * if self.is_by_column { 2 } else { 1 })?;
        let (mut grid, mut buffer) = (Grid::<T>::zeroed(size), vec![[0; BYTES]; 1 << 15]);
        for part in grid.values_mut().chunks_mut(buffer.len()) {
            let raw = &mut buffer[..part.len()];
            input
                .reader
                .read_exact(raw.as_flattened_mut())
                .map_err(|_| Error::format("it is cut short"))?;
            if self.is_big_endian {
                raw.iter_mut().for_each(|bytes| bytes.reverse());
            }
            part.iter_mut().zip(raw).for_each(|(slot, bytes)| *slot = from_little_endian(*bytes));
        }
        if self.is_by_column {
            grid = Grid::from_fn(size, |at| {
                let [x, y, z] = self.shape.voxel(at);
                grid.values()[(x * height + y) * depth + z]
            });
        }
        Ok(match self.page {
            Some(z) => grid.cropped(self.shape.stack([0, 0, z]), self.shape.page()),
            None => grid,
        })
    }
}
