//! What a picture keeps for print: its size on paper, and the vectors that it was drawn from.

use std::fmt;
use std::sync::Arc;

/// In SVG and PDF, points and lengths are in pixels of this many to the inch.
pub(crate) const CSS_DPI: f64 = 96.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct Print {
    /// Pixels to the inch, across and down.
    pub dpi: Option<[f64; 2]>,
    pub vectors: Option<Vectors>,
}

#[derive(Clone)]
#[cfg_attr(not(feature = "documents"), expect(dead_code))]
pub(crate) enum Vectors {
    #[cfg(feature = "documents")]
    Svg(Arc<resvg::usvg::Tree>),
    /// A file's bytes, and the index of a page.
    Pdf(Arc<Vec<u8>>, usize),
}

impl Print {
    /// Some files give 0, or 1 to say only that pixels are square.
    pub fn at(dpi: Option<[f64; 2]>) -> Self {
        Self {
            dpi: dpi.filter(|dpi| dpi.iter().all(|dpi| (10.0..1e5).contains(dpi))),
            vectors: None,
        }
    }

    /// How many of the picture's pixels make one of those that users count in.
    pub fn fineness(&self) -> f64 {
        self.dpi.filter(|_| self.vectors.is_some()).map_or(1.0, |[across, _]| across / CSS_DPI)
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Vectors")
    }
}
