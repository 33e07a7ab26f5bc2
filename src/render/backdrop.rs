//! The image under a canvas's lines: a coloured field, the user's picture, or the two mixed.

use bytemuck::Pod;

use super::shading::{SOURCE, Shading, UNREACHED, WALL};
use crate::grid::{Colour, Grid, Mask, Picture, Pixel, SIDES};
use crate::solve::Field;

/// Each pixel's index into the shading's colours.
pub(super) fn shades(field: &Field, shading: &Shading) -> Grid<u8> {
    let (index, width) = (shading.indexer(), field.size().width);
    Grid::from_rows_with(
        field.size(),
        || vec![0.0; width],
        |values, y, row| {
            field.read_row(y, values);
            crate::simd::vectorised!({
                row.iter_mut().zip(values.iter()).for_each(|(slot, &value)| *slot = index(value))
            });
            field.walls().stamp(y, row, WALL);
            if let Some(shapes) = field.shapes() {
                shapes.stamp(y, row, SOURCE);
            }
        },
    )
}

/// The field with the soft edges that the picture's ink has, in place of stairs of pixels.
pub(super) fn softened(
    shades: &Grid<u8>,
    colours: &[Colour],
    field: &Field,
    picture: &Picture,
) -> Option<Grid<Colour>> {
    let (ink, index) = match field.shapes() {
        Some(shapes) if field.walls().is_empty() => (shapes, SOURCE),
        _ => (field.walls(), WALL),
    };
    let rims = ink.rim().union(&ink.inverted().rim());
    let (solid, ground) = (median_colour(picture, ink, true)?, median_colour(picture, ink, false)?);
    let contrast = f32::from(solid.difference(ground));
    let mut pixels = shades.map(|shade| colours[usize::from(shade)]);
    for pixel in rims.pixels() {
        let cover = f32::from(picture.colour(pixel).difference(ground)) / contrast.max(1.0);
        // Ink must stay plain to see however faint it was, and free ground must stay free.
        let cover = if ink.get(pixel) { cover.max(0.55) } else { cover.min(0.45) };
        let free = [(0, 0)]
            .into_iter()
            .chain(SIDES)
            .filter_map(|side| shades.get(pixel.step(side)))
            .filter(|&shade| shade != index)
            .min();
        pixels[pixel] = colours[usize::from(free.unwrap_or(UNREACHED))]
            .under(colours[usize::from(index)], (255.0 * cover) as u8);
    }
    Some(pixels)
}

/// The usual colour of the walls, or of the ground.
fn median_colour(picture: &Picture, walls: &Mask, of_walls: bool) -> Option<Colour> {
    let mut colours: Vec<_> = picture
        .samples()
        .filter(|&at| walls.get(at) == of_walls)
        .map(|at| picture.colour(at))
        .collect();
    colours.sort_unstable_by_key(|colour| colour.luma());
    colours.get(colours.len() / 2).copied()
}

/// The picture, with the field showing through where there is one.
pub(super) fn tinted(picture: &Picture, shades: &Grid<u8>, colours: &[Colour]) -> Grid<Colour> {
    Grid::from_fn(picture.size(), |pixel| match shades[pixel] {
        UNREACHED.. => picture.colour(pixel),
        shade => picture.colour(pixel).under(colours[usize::from(shade)], 150),
    })
}

/// One pixel for each `factor` × `factor`.
pub(super) fn thinned<T: Pod + Send + Sync>(grid: &Grid<T>, factor: usize) -> Grid<T> {
    Grid::from_fn(grid.size().shrunk(factor), |at| grid[Pixel::new(at.x * factor, at.y * factor)])
}
