//! Saving what a study of error found.

use std::io::Write;
use std::path::Path;

use super::atomic::save;
use super::format::Output;
use super::grids::save_rows;
use crate::accuracy::{Convergence, Measurement};
use crate::error::Result;

impl Measurement {
    /// Saves the signed errors as npy, TIFF, CSV, or a 16-bit PNG that runs from `-max` to `max`.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save_rows(
            path.as_ref(),
            self.errors.size().into(),
            None,
            || (-self.max, self.max),
            |y, row| row.copy_from_slice(self.errors.row(y)),
        )
    }
}

impl Convergence {
    /// Saves the figures as CSV, with a row for each method and grid.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        Output::Figures.format(path.as_ref())?;
        save(path.as_ref(), |sink| {
            writeln!(sink, "method,width,max,mean,rms,order,seconds")?;
            self.series().iter().try_for_each(|series| {
                let (method, order) = (
                    series.method,
                    series.order().map_or(String::new(), |order| order.to_string()),
                );
                series.errors.iter().zip(&series.seconds).try_for_each(
                    |((width, [max, mean, rms]), seconds)| {
                        writeln!(sink, "{method},{width},{max},{mean},{rms},{order},{seconds}")
                    },
                )
            })
        })
    }
}
