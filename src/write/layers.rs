//! Saving labels and flow.

use std::path::Path;

use bytemuck::Pod;

use super::atomic::save;
use super::format::{Format, Output};
use super::png::{Layout, png};
use super::{geotiff, npy};
use crate::error::{Error, Result};
use crate::grid::{Georeference, Grid, Shape};
use crate::task::{FieldResult, TerrainResult};

impl Grid<i32> {
    /// Saves labels as npy (`int32`), or as a PNG with a colour for each label and black for -1.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_labels(self, self.size().into(), None, path.as_ref())
    }
}

impl Grid<[f32; 2]> {
    /// Saves flow as npy (`float32`), or as a PNG whose red and green hold dx and dy about 128.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_flow(self, self.size().into(), path.as_ref())
    }
}

impl FieldResult<'_> {
    /// Saves the labels, as an npy array of the map's shape, a PNG or a GeoTIFF. Fails if they were not asked for.
    pub fn save_labels(&self, path: impl AsRef<Path>) -> Result<()> {
        save_labels(
            asked_for(&self.labels)?,
            self.field.shape(),
            self.map.georeference(),
            path.as_ref(),
        )
    }

    /// As [`FieldResult::save_labels`], for the flow. In a volume, a PNG's blue holds dz.
    pub fn save_flow(&self, path: impl AsRef<Path>) -> Result<()> {
        match (&self.flow, &self.flow_3d) {
            (Some(flow), _) => save_flow(flow, self.field.shape(), path.as_ref()),
            (_, Some(flow)) => save_flow(flow, self.field.shape(), path.as_ref()),
            _ => Err(Error::invalid("no flow was asked for")),
        }
    }
}

impl TerrainResult {
    /// As [`FieldResult::save_labels`].
    pub fn save_labels(&self, path: impl AsRef<Path>) -> Result<()> {
        save_labels(
            asked_for(&self.labels)?,
            self.field.shape(),
            self.terrain.georeference(),
            path.as_ref(),
        )
    }
}

fn asked_for(labels: &Option<Grid<i32>>) -> Result<&Grid<i32>> {
    labels.as_ref().ok_or_else(|| Error::invalid("no labels were asked for"))
}

fn save_labels(
    labels: &Grid<i32>,
    shape: Shape,
    place: Option<&Georeference>,
    path: &Path,
) -> Result<()> {
    let format = Output::Labels.format(path)?;
    save(path, |sink| match format {
        Format::Tiff => geotiff::write(sink, shape, place, |y, row| {
            row.iter_mut()
                .zip(labels.row(y))
                .for_each(|(slot, &label)| *slot = if label < 0 { f64::NAN } else { label.into() });
        }),
        Format::Png => png(
            sink,
            labels.size(),
            Layout::Colour,
            labels.map(label_colour).values().as_flattened(),
        ),
        _ => npy::array(sink, &npy::dimensions(shape), labels.values()),
    })
}

/// Multiplying by an odd number scatters the labels over the colours, and gives no two the same.
fn label_colour(label: i32) -> [u8; 3] {
    let [_, red, green, blue] =
        (label.wrapping_add(1) as u32).wrapping_mul(0x4f_9ed5).to_be_bytes();
    [red, green, blue]
}

fn save_flow<const N: usize>(flow: &Grid<[f32; N]>, shape: Shape, path: &Path) -> Result<()>
where
    [f32; N]: Pod,
{
    let format = Output::Layer.format(path)?;
    let colour = |step: [f32; N]| {
        [0, 1, 2].map(|axis| (128.5 + 127.0 * step.get(axis).unwrap_or(&0.0)) as u8)
    };
    save(path, |sink| match format {
        Format::Png => {
            png(sink, flow.size(), Layout::Colour, flow.map(colour).values().as_flattened())
        }
        _ => npy::array(
            sink,
            &[npy::dimensions(shape), vec![N]].concat(),
            flow.values().as_flattened(),
        ),
    })
}
