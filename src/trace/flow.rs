//! The direction to the nearest source, at every pixel.

use bytemuck::Pod;

use super::slope::{Neighbourhood, escape};
use crate::grid::{Grid, Pixel, Point};
use crate::simd::vectorised;
use crate::solve::{BackPointers, Field};

impl Field {
    /// For each pixel, the unit step `[dx, dy]` in pixels with which its shortest path sets off for
    /// a source. It is zero on sources, on walls and where unreached. In a volume it is the first
    /// two parts of [`Field::flow_3d`].
    pub fn flow(&self) -> Grid<[f32; 2]> {
        if self.lattice().is_volume() {
            self.flow_3d().map(|[x, y, _]| [x, y])
        } else {
            self.flow_in()
        }
    }

    /// As [`Field::flow`], with steps `[dx, dy, dz]`.
    pub fn flow_3d(&self) -> Grid<[f32; 3]> {
        self.flow_in()
    }

    fn flow_in<const N: usize>(&self) -> Grid<[f32; N]>
    where
        [f32; N]: Pod,
    {
        let towards = |step: &(dyn Fn(Pixel) -> Option<[f64; 3]> + Sync)| {
            Grid::from_fn(self.size(), |pixel| {
                let step = self.unsigned(pixel).is_finite().then(|| step(pixel)).flatten();
                unit(std::array::from_fn(|axis| step.unwrap_or_default()[axis]))
            })
        };
        match self.back_pointers() {
            BackPointers::Gradient => self.gradient_flow(),
            BackPointers::Steps(arrivals) => {
                towards(&|pixel| Some(self.step(pixel, arrivals.before(pixel)?)))
            }
            BackPointers::Sight(sight) => towards(&|pixel| {
                let Point { x, y } = sight.way_back(pixel).next()? - pixel.centre();
                Some([x, y, 0.0])
            }),
            BackPointers::Straight(nearest) => {
                let nearest = self.nearest_sources(nearest);
                towards(&|pixel| Some(self.step(pixel, self.size().pixel(nearest[pixel] as usize))))
            }
        }
    }

    fn gradient_flow<const N: usize>(&self) -> Grid<[f32; N]>
    where
        [f32; N]: Pod,
    {
        let sources = self.sources();
        let rows = || Neighbourhood::<N>::new(self);
        Grid::from_rows_with(self.size(), rows, |rows, y, flow| {
            rows.centre_on(self, y);
            let weights = super::weights(self.metric().at(y));
            vectorised!({
                rows.fill(
                    flow,
                    #[inline(always)]
                    |here, falls| {
                        let step = std::array::from_fn(|axis| falls[axis] * weights[axis]);
                        if here.is_finite() { unit(step) } else { [0.0; N] }
                    },
                );
            });
            for (x, (slot, here)) in flow.iter_mut().zip(rows.times()).enumerate() {
                if *slot == [0.0; N] && here.is_finite() && !sources.get((x, y)) {
                    let step = self
                        .step(Pixel { x, y }, escape(self, Pixel { x, y }, here.next_down())[1]);
                    *slot = unit(std::array::from_fn(|axis| step[axis]));
                }
            }
        })
    }
}

#[inline(always)]
fn unit<const N: usize>(step: [f64; N]) -> [f32; N] {
    let length = step.iter().map(|part| part * part).sum::<f64>().sqrt();
    let scale = 1.0 / length.max(f64::MIN_POSITIVE);
    std::array::from_fn(|axis| (step[axis] * scale) as f32)
}
