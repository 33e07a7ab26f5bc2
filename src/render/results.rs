//! The picture of each task's result.

use super::axes::Ruler;
use super::relief::{Caption, Relief};
use super::{Canvas, Figure, Palette, Viewpoint};
use crate::error::Result;
use crate::grid::Mask;
use crate::read::Map;
use crate::solve::Field;
use crate::task::{Effort, FieldResult, Quantity, SolveResult, TerrainResult};

impl SolveResult<'_> {
    /// The field and the paths, with a ring wherever a route failed. With no ends it shows the
    /// possible ones by their letters.
    pub fn canvas(&self) -> Canvas<'_> {
        let Ok(trips) = &self.trips else {
            return Canvas { refusal: self.sighting.as_ref(), ..Canvas::new(self.map.picture()) };
        };
        let mut canvas = over_map(self.map, &trips.field, trips.too_narrow.as_ref(), self.quantity);
        for target in &trips.targets {
            canvas = match (&target.path, target.narrowest.zip(self.radius)) {
                (Some(path), _) => canvas.path(path),
                (None, Some((narrowest, radius))) => {
                    canvas.notice(narrowest.pixel, radius / trips.field.cell().dx)
                }
                (None, None) => canvas.notice(target.pixel, 0.0),
            };
        }
        canvas
    }
}

impl FieldResult<'_> {
    /// The field over its map.
    pub fn canvas(&self) -> Canvas<'_> {
        over_map(self.map, &self.field, self.too_narrow.as_ref(), self.quantity)
    }
}

fn over_map<'a>(
    map: &'a Map,
    field: &'a Field,
    too_narrow: Option<&'a Mask>,
    quantity: Quantity,
) -> Canvas<'a> {
    let ruler = Ruler::of(map, field.cell(), quantity.unit).filter(|_| map.fineness() == 1.0);
    Canvas { unknown: map.unknown(), too_narrow, ruler, ..Canvas::new(map.picture()).field(field) }
}

impl TerrainResult {
    /// As [`Walks::relief`](crate::Walks::relief), with contours if there is an interval for them.
    pub fn relief(&self, palette: &Palette, contours: Option<f64>) -> Result<Figure> {
        contours.map(|interval| self.field.require_apart(interval, 1.0)).transpose()?;
        let caption = match self.effort {
            Effort::Length => Caption::Words(format!("distance ({})", self.unit)),
            Effort::Cost => Caption::Words("cost".into()),
            Effort::Seconds => Caption::Seconds,
        };
        let relief = Relief { terrain: &self.terrain.view(), field: &self.field };
        Ok(relief.map(self.walk.as_ref(), palette, contours, caption))
    }

    /// As [`Walks::view`](crate::Walks::view).
    pub fn view(&self, palette: &Palette, viewpoint: Viewpoint) -> Figure {
        Relief { terrain: &self.terrain.view(), field: &self.field }.view(
            self.walk.as_ref(),
            palette,
            viewpoint,
        )
    }
}
