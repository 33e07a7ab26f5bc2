//! A number for each cell, from any file that can hold one: speeds, heights or walls.

use std::path::Path;

use bytemuck::Pod;
use image::{DynamicImage, ImageFormat};

use super::input::{Input, Kind, with_input};
use super::{esri, matrix, npy, picture, projection, tiff};
use crate::error::Result;
use crate::grid::{Georeference, Grid, Size};

/// A float that samples are read into.
pub(crate) trait Float: Pod + Send + Sync {
    fn from_f64(value: f64) -> Self;
}

impl Float for f32 {
    #[inline]
    fn from_f64(value: f64) -> Self {
        value as f32
    }
}

impl Float for f64 {
    #[inline]
    fn from_f64(value: f64) -> Self {
        value
    }
}

/// What a file says that its numbers mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scale {
    /// They are what they are.
    Numbers,
    /// They are lengths, of this many metres each.
    Metres(f64),
    /// They are a picture's greys, and this one is white.
    Greys(f64),
}

pub(crate) struct Samples<T: Pod> {
    /// NaN where there is no data.
    pub values: Grid<T>,
    pub scale: Scale,
    pub place: Option<Georeference>,
}

impl<T: Float> Samples<T> {
    pub fn open(path: &Path) -> Result<Self> {
        let mut samples = with_input(path, Self::read)?;
        if let Some(place) = samples.place.as_mut().filter(|place| place.keys.is_none()) {
            projection::settle_unit(place, samples.values.size(), path);
        }
        Ok(samples)
    }

    pub(super) fn read(input: Input) -> Result<Self> {
        match input.kind {
            Kind::Npy => npy::read(input).map(Self::bare),
            Kind::Picture(ImageFormat::Tiff) => tiff::read(input),
            Kind::Picture(_) => Self::from_greys(picture::decode(input)?),
            Kind::Text => match input.text()? {
                text if esri::is_esri(&text) => esri::parse(&text),
                text => matrix::parse(&text).map(Self::bare),
            },
        }
    }

    fn bare(values: Grid<T>) -> Self {
        Self { values, scale: Scale::Numbers, place: None }
    }

    /// A fully transparent pixel holds no data.
    pub(super) fn from_greys(image: DynamicImage) -> Result<Self> {
        let size = Size::new(image.width() as usize, image.height() as usize)?;
        let is_deep = image.color().bytes_per_pixel() > image.color().channel_count();
        let (white, widened_by) = if is_deep { (65535.0, 1) } else { (255.0, 257) };
        let pixels = image.into_luma_alpha16();
        let values = Grid::from_fn(size, |at| match pixels.get_pixel(at.x as u32, at.y as u32).0 {
            [_, 0] => T::from_f64(f64::NAN),
            [grey, _] => T::from_f64((grey / widened_by).into()),
        });
        Ok(Self { values, scale: Scale::Greys(white), place: None })
    }
}

impl Grid<f32> {
    /// Reads a speed for each pixel from npy, TIFF, ESRI ASCII or CSV, or from a picture's greys
    /// with black as 0 and white as 1. A cell with no data gets 0, which is a wall.
    pub fn open_speeds(path: impl AsRef<Path>) -> Result<Self> {
        let Samples { mut values, scale, .. } = Samples::<f32>::open(path.as_ref())?;
        let white = if let Scale::Greys(white) = scale { white as f32 } else { 1.0 };
        values
            .values_mut()
            .iter_mut()
            .for_each(|speed| *speed = if speed.is_nan() { 0.0 } else { *speed / white });
        Ok(values)
    }
}
