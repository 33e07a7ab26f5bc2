//! A picture as the model is shown it.

use std::borrow::Cow;

use crate::grid::{Bounds, Colour, Grid, Mask, Picture, Pixel, Pixels};

/// A larger picture is shrunk before the model sees it, and its dust fades.
const DUSTED: usize = 1 << 21;

/// The colours with no dust, which the model would take for small dots.
pub(super) fn dusted(picture: &Picture) -> Cow<'_, Grid<Colour>> {
    let mut colours = match &picture.pixels {
        Pixels::Colours(colours) => Cow::Borrowed(colours),
        _ => Cow::Owned(picture.map(|colour| colour)),
    };
    let size = picture.size();
    let is_speck = |at: Pixel| {
        let stands_out =
            |next: Pixel| colours.get(next).is_some_and(|next| next.difference(colours[at]) > 96);
        stands_out(at.step((-1, 0)))
            && Bounds::around(at, 1, size).pixels().all(|next| next == at || stands_out(next))
            && colours[at].chroma() < 48
    };
    let specks = (size.area() <= DUSTED).then(|| Mask::from_fn(size, is_speck));
    for at in specks.iter().flat_map(Mask::pixels) {
        colours.to_mut()[at] = colours[at.step((-1, 0))];
    }
    colours
}

/// Light for dark, with every hue as it was.
pub(super) fn negative(colours: &Grid<Colour>) -> Grid<Colour> {
    colours.map(|Colour([r, g, b])| {
        let (least, most) = (r.min(g).min(b), r.max(g).max(b));
        Colour([r, g, b].map(|channel| channel - least + (255 - most)))
    })
}
