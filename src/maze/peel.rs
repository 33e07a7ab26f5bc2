//! Taking away what surrounds a maze: a table top, a window's edge, a printed frame.

use crate::grid::{Component, Components, Connectivity, Mask};

const MOST_LAYERS: usize = 3;

/// All the ink, and then what is left as each layer of surroundings comes off.
pub(super) fn layers(ink: &Mask) -> Vec<Mask> {
    let (parts, size) = (Components::of(ink, Connectivity::Corners), ink.size());
    let is_large = |part: &Component| 6 * part.extent() >= size.width.min(size.height);
    let (mut layers, mut large): (_, Vec<_>) =
        (vec![ink.clone()], parts.parts.iter().copied().filter(is_large).collect());
    while let Some(&largest) = large
        .iter()
        .max_by_key(|part| part.bounds.size().area())
        .filter(|_| layers.len() < MOST_LAYERS)
    {
        let at_border = large.iter().any(|part| part.bounds.touches_border(size));
        let is_framed = |part: &Component| largest.bounds.contains(part.bounds.widened(1, size));
        let stays = |part: &Component| {
            if at_border { !part.bounds.touches_border(size) } else { is_framed(part) }
        };
        large.retain(stays);
        // What is left of a maze when its own outer wall comes off is small, or mere fragments.
        let left = large.iter().map(|part| part.bounds).reduce(|a, b| a.union(b));
        if left.is_none_or(|left| 30 * left.size().area() < size.area()) {
            break;
        }
        layers.push(parts.select(stays).intersection(&layers[layers.len() - 1]));
    }
    layers
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Size;

    #[test]
    fn a_table_top_comes_off_and_then_a_frame() {
        let rings = |radii: &'static [usize]| {
            Mask::from_fn(Size::new(41, 41).unwrap(), |pixel| {
                radii.contains(&pixel.x.abs_diff(20).max(pixel.y.abs_diff(20)))
            })
        };
        assert_eq!(
            layers(&rings(&[20, 19, 16, 12])),
            [rings(&[20, 19, 16, 12]), rings(&[16, 12]), rings(&[12])]
        );
    }
}
