//! The picture of each task's result.

use super::relief::Relief;
use super::{Canvas, Figure, Palette, Viewpoint};
use crate::task::{FieldResult, SolveResult, TerrainResult};

impl SolveResult<'_> {
    /// The field and the paths, with a ring wherever a route failed. With no ends it shows the
    /// possible ones by their letters.
    pub fn canvas(&self) -> Canvas<'_> {
        let canvas = Canvas::new(self.map.picture());
        let Ok(trips) = &self.trips else { return canvas.refusal(self.sighting.as_ref()) };
        let mut canvas = canvas.field(&trips.field);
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
        Canvas::new(self.map.picture()).field(&self.field)
    }
}

impl TerrainResult {
    /// As [`Walks::relief`](crate::Walks::relief).
    pub fn relief(&self, palette: &Palette) -> Figure {
        Relief { terrain: &self.terrain.view(), field: &self.field }.map(
            self.walk.as_ref(),
            palette,
            self.unit,
        )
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
