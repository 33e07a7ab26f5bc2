//! A map's numbers as speeds, costs or heights.

use rayon::prelude::*;

use super::content::Meaning;
use super::map::Map;
use crate::error::{Error, Result, positive};
use crate::grid::{Grid, Mask, Numbers, Unit};

/// Ground that costs nothing is taken to cost this share of the next cheapest.
const NEARLY_FREE: f64 = 1e-6;

impl Map {
    /// The map's numbers, or a picture's greys. A fully transparent pixel has no data.
    fn into_numbers(self) -> Result<(Numbers, Meaning)> {
        if let Some(numbers) = self.numbers {
            return Ok(numbers);
        }
        let picture = self.picture();
        if self.place.is_some() && matches!(picture.pixels, crate::grid::Pixels::Colours(_)) {
            return Err(Error::format(
                "it has several bands or a palette, where one band of numbers is needed",
            ));
        }
        let mut greys = picture.map(|colour| f32::from(colour.luma()));
        let clear = picture
            .transparency
            .as_ref()
            .map(|seen| Mask::from_grid(&seen.alpha, |alpha| alpha == 0));
        for pixel in clear.iter().chain(&self.unknown).flat_map(Mask::pixels) {
            greys[pixel] = f32::NAN;
        }
        Ok((greys.into(), Meaning::EIGHT_BITS))
    }

    /// The map as a speed for each pixel. A picture's greys run from 0 for black to 1 for white. A
    /// cell with no data gets 0, which is a wall. In a ROS map, each percent of occupancy takes one off
    /// full speed, as Nav2's speed filter usually has it, and unknown cells have no limit.
    pub fn into_speeds(self) -> Result<Numbers> {
        if let Some(occupancy) = &self.occupancy {
            return Ok(occupancy
                .map(|percent| f64::from(100u8.checked_sub(percent).unwrap_or(100)) / 100.0)
                .into());
        }
        let is_mask = self.walls.is_some() && self.numbers.is_some();
        let is_placed = self.place.is_some() && self.numbers.is_some();
        let (mut speeds, meaning) = self.into_numbers()?;
        speeds.update(|speed| match meaning {
            _ if speed.is_nan() => 0.0,
            Meaning::Greys { most, is_inverted } if !is_mask && !is_placed => {
                (if is_inverted { most - speed } else { speed }) / most
            }
            _ => speed,
        });
        Ok(speeds)
    }

    /// As [`Map::into_speeds`], where the stored numbers are the time for each unit of length.
    pub fn into_speeds_from_costs(self) -> Result<Numbers> {
        if self.occupancy.is_some() {
            return Err(Error::format("a ROS map holds speeds, not costs"));
        }
        let costs = self.into_numbers()?.0;
        let (costs, size) = (costs.view(), costs.view().size());
        let cheapest = |y: usize| {
            let mut row = vec![0.0; size.width];
            costs.read(y * size.width, &mut row, |cost| if cost == 0.0 { f64::NAN } else { cost });
            row.into_iter().fold(f64::MAX, |least, cost| if cost < least { cost } else { least })
        };
        let least = (0..size.height).into_par_iter().map(cheapest).reduce(|| f64::MAX, f64::min);
        if least < 0.0 {
            let pixel =
                size.pixel((0..size.area()).find(|&index| costs.at(index) == least).unwrap_or(0));
            return Err(Error::invalid(format!(
                "the cost at {pixel} is {least}; if that means no data, the file must declare it"
            )));
        }
        let free = NEARLY_FREE * if least < f64::MAX { least } else { 1.0 };
        let speed = |cost: f64| if cost.is_nan() { 0.0 } else { 1.0 / cost.max(free) };
        Ok(Grid::from_rows(size, |y, speeds| costs.read(y * size.width, speeds, speed)).into())
    }

    /// The map as heights, in the unit of its cells. `scale` multiplies the stored samples instead.
    pub(crate) fn into_heights(self, scale: Option<f64>, has_own_cell: bool) -> Result<Grid<f64>> {
        self.require_one_page()?;
        let (unit, height_unit) = (self.unit(), self.height_unit);
        let is_placed = self.place.is_some() && self.numbers.is_some();
        let (numbers, meaning) = self.into_numbers()?;
        let factor = match (scale, height_unit, unit) {
            (Some(factor), ..) => positive("the height scale", factor)?,
            (None, None, _) if matches!(meaning, Meaning::Greys { .. }) && !is_placed => {
                return Err(Error::NoHeightScale);
            }
            (None, Some(metres), Unit::Unknown) if metres != 1.0 && has_own_cell => {
                return Err(Error::format(
                    "its heights are not in metres and its cells have no stated unit; \
                     give the cell size in metres",
                ));
            }
            // Heights with no stated unit are taken to share the map's, as GDAL takes them.
            (None, Some(metres), _) | (None, None, Unit::Metres(metres)) => metres,
            (None, None, _) => 1.0,
        };
        let mut heights = numbers.into_double();
        if factor != 1.0 {
            heights.values_mut().iter_mut().for_each(|height| *height *= factor);
        }
        Ok(heights)
    }
}
