//! Where each point of the page falls in the picture.

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::{Mat2, Vec2, vec2};

use crate::chance::Chance;
use crate::geometry::Rect;

/// A ripple in the page: an unsteady hand, or a sheet that does not lie flat.
#[derive(Clone, Copy)]
struct Wave {
    frequency: Vec2,
    shift: Vec2,
    phase: f32,
}

#[derive(Clone)]
pub struct Lens {
    waves: Vec<Wave>,
    /// The point of the page that turning and perspective leave in place.
    pivot: Vec2,
    turn: Mat2,
    tilt: Vec2,
    /// Pixels to a unit of the page.
    pub scale: f32,
    origin: Vec2,
    pub size: [u32; 2],
}

impl Lens {
    /// Square on to the page, at one pixel to the unit.
    pub fn upright() -> Self {
        Self {
            waves: Vec::new(),
            pivot: Vec2::ZERO,
            turn: Mat2::IDENTITY,
            tilt: Vec2::ZERO,
            scale: 1.0,
            origin: Vec2::ZERO,
            size: [1, 1],
        }
    }

    pub fn random(page: Rect, is_photo: bool, is_freehand: bool, chance: &mut Chance) -> Self {
        let mut lens = Self { pivot: page.centre(), ..Self::upright() };
        let mut ripple = |lengths: [f32; 2], steepest: f32, chance: &mut Chance| {
            for _ in 0..3 {
                let frequency = TAU / chance.size(lengths[0], lengths[1]);
                let shift = chance.direction() * chance.range(0.4, 1.0) * steepest / frequency;
                let phase = chance.range(0.0, TAU);
                lens.waves.push(Wave { frequency: chance.direction() * frequency, shift, phase });
            }
        };
        if is_freehand {
            ripple([1.0, 7.0], chance.size(0.04, 0.3), chance);
        }
        if chance.odds(if is_photo { 0.4 } else { 0.1 }) {
            ripple([8.0, 40.0], chance.size(if is_photo { 0.02 } else { 0.1 }, 0.34), chance);
        }
        let mut angle = chance.sometimes(if is_photo { 0.9 } else { 0.03 }, -0.12, 0.12);
        angle += chance.sometimes(if is_photo { 0.3 } else { 0.05 }, -0.8, 0.8);
        angle += FRAC_PI_2 * chance.sometimes(0.05, 1.0, 4.0).floor();
        let stretch = chance.sometimes(if is_photo { 0.5 } else { 0.14 }, -0.27, 0.27).exp();
        let shear = Mat2::from_cols(Vec2::X, vec2(chance.sometimes(0.05, -0.7, 0.7), 1.0));
        let mirror = if chance.odds(0.03) { -1.0 } else { 1.0 };
        lens.turn = Mat2::from_angle(angle)
            * shear
            * Mat2::from_diagonal(vec2(mirror * stretch, 1.0 / stretch));
        let tilt = chance.sometimes(if is_photo { 0.7 } else { 0.02 }, 0.0, 0.45);
        lens.tilt = chance.direction() * tilt / page.size().length();
        lens
    }

    /// Takes in the whole of an area of the page, at this scale.
    pub fn framing(&self, area: Rect, scale: f32) -> Self {
        let lens = Self { scale, origin: Vec2::ZERO, ..self.clone() };
        let bounds = Rect::around(area.outline().into_iter().map(|at| lens.project(at)));
        let size = bounds.size().round().to_array().map(|side| (side as u32).max(4));
        Self { origin: bounds.min, size, ..lens }
    }

    /// A part of the picture.
    pub fn cropped(&self, corner: Vec2, size: [u32; 2]) -> Self {
        Self { origin: self.origin + corner, size, ..self.clone() }
    }

    /// The same view with more pixels or fewer.
    pub fn zoomed(&self, zoom: f32) -> Self {
        let size = self.size.map(|side| (side as f32 * zoom).ceil() as u32);
        Self { scale: self.scale * zoom, origin: self.origin * zoom, size, ..self.clone() }
    }

    /// In pixels from the picture's top left corner.
    pub fn project(&self, at: Vec2) -> Vec2 {
        let ripple = |wave: &Wave| wave.shift * (wave.frequency.dot(at) + wave.phase).sin();
        let turned = self.turn * (at + self.waves.iter().map(ripple).sum::<Vec2>() - self.pivot);
        turned / (1.0 + self.tilt.dot(turned)).max(0.3) * self.scale - self.origin
    }

    pub fn view(&self) -> Rect {
        Rect { min: Vec2::ZERO, max: vec2(self.size[0] as f32, self.size[1] as f32) }
    }

    /// How long a line on the page can be and still look straight.
    pub fn longest_straight(&self) -> f32 {
        self.waves.iter().map(|wave| 1.3 / wave.frequency.length()).fold(f32::MAX, f32::min)
    }
}
