//! Seeded random choices.

use std::f32::consts::TAU;

use glam::Vec2;

/// The source of every choice in one picture.
pub struct Chance(fastrand::Rng);

impl Chance {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// True with this probability.
    pub fn odds(&mut self, probability: f32) -> bool {
        self.0.f32() < probability
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    /// Evenly spread in the logarithm, as sizes are.
    pub fn size(&mut self, low: f32, high: f32) -> f32 {
        self.range(low.ln(), high.ln()).exp()
    }

    /// From `low` to `high`, both included.
    pub fn count(&mut self, low: usize, high: usize) -> usize {
        self.0.u32(low as u32..=high as u32) as usize
    }

    /// `value` with this probability, or else 0.
    pub fn sometimes(&mut self, probability: f32, low: f32, high: f32) -> f32 {
        if self.odds(probability) { self.range(low, high) } else { 0.0 }
    }

    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.count(0, items.len() - 1)].clone()
    }

    pub fn weighted<T: Clone>(&mut self, items: &[(f32, T)]) -> T {
        let mut left = self.range(0.0, items.iter().map(|item| item.0).sum());
        for (weight, item) in items {
            left -= weight;
            if left < 0.0 {
                return item.clone();
            }
        }
        items[0].1.clone()
    }

    pub fn direction(&mut self) -> Vec2 {
        Vec2::from_angle(self.range(0.0, TAU))
    }

    /// A step of at most `reach` along each axis.
    pub fn jitter(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.range(-reach, reach), self.range(-reach, reach))
    }

    pub fn within(&mut self, min: Vec2, max: Vec2) -> Vec2 {
        Vec2::new(self.range(min.x, max.x), self.range(min.y, max.y))
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in 1..items.len() {
            items.swap(i, self.count(0, i));
        }
    }
}
