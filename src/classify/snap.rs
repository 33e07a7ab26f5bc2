//! Moving a point that was aimed at free ground and hit a wall.

use crate::error::{Error, Result};
use crate::grid::{Bounds, Components, Connectivity, Mask, Pixel};

impl Mask {
    /// Taking this mask as walls: the pixel itself if it is free, or else a free one close by.
    ///
    /// Fails if there is none, or if another side of the wall is about as near.
    pub fn nearest_free(&self, pixel: impl Into<Pixel>) -> Result<Pixel> {
        let pixel = self.size().require(pixel.into())?;
        if !self.get(pixel) {
            return Ok(pixel);
        }
        let reach = (self.size().longer_side() / 40).clamp(3, 48);
        let near = Bounds::around(pixel, 2 * reach, self.size());
        let (free, local) = (
            self.window(near.min, near.size()).inverted(),
            Pixel::new(pixel.x - near.min.x, pixel.y - near.min.y),
        );
        let nearest = free.nearest(local, reach as f64).ok_or(Error::OnWall(pixel))?;
        let sides = Components::of(&free, Connectivity::Sides);
        let own = sides.at(nearest).map(|side| side.id);
        match sides
            .select(|side| Some(side.id) != own)
            .nearest(local, 1.4 * nearest.distance(local))
        {
            Some(_) => Err(Error::OnWall(pixel)),
            None => Ok(Pixel::new(near.min.x + nearest.x, near.min.y + nearest.y)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_moves_to_the_nearer_side_and_never_to_a_guess() {
        let walls = Mask::drawn(&["..###..."; 5]);
        assert_eq!(walls.nearest_free((2, 2)).unwrap(), Pixel::new(1, 2));
        assert!(matches!(walls.nearest_free((3, 2)), Err(Error::OnWall(_))));
        assert!(matches!(Mask::drawn(&["########."]).nearest_free((0, 0)), Err(Error::OnWall(_))));
    }
}
