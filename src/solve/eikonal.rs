//! The update of one pixel from its neighbours, for one number or sixteen at once.
//!
//! Fast Marching solves |∇T| = f, where f is the slowness. With `a` the earlier of a pixel's left
//! and right neighbours and `b` the earlier of those above and below, the upwind difference form is
//!
//! ```text
//! (max(T - a, 0) / dx)² + (max(T - b, 0) / dy)² = f²
//! ```
//!
//! (Rouy and Tourin, 1992; Sethian, 1996). For square pixels, clamping `b - a` folds the case where only one
//! neighbour counts into the same formula, so there is no branch, no negative discriminant, and no
//! cancellation between large times. In a volume the sum has a third term.

use std::ops::{Add, Div, Mul, Neg, Sub};

use fearless_simd::{f32x16, prelude::*};

/// The arithmetic that an update needs.
pub(super) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
{
    /// A constant of the same type as `self`.
    fn constant(self, value: f64) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    /// `self * factor + term`
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// `if self < other { then } else { otherwise }`
    fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self;
}

/// The time at a square pixel or a cubic voxel whose crossing takes `f`, from the earlier neighbour
/// along each of its `N` axes.
#[inline(always)]
pub(super) fn even<T: Real, const N: usize>(upwind: [T; N], f: T) -> T {
    match N {
        1 => upwind[0] + f,
        2 => square(upwind[0], upwind[1], f),
        _ => cube(upwind[0], upwind[1], upwind[2], f),
    }
}

/// As [`even`], for a slowness `f` and any sides.
#[inline(always)]
pub(super) fn uneven<T: Real, const N: usize>(upwind: [T; N], f: T, sides: [T; N]) -> T {
    match N {
        1 => return f.mul_add(sides[0], upwind[0]),
        2 => return anisotropic(upwind[0], upwind[1], f, sides[0], sides[1]),
        _ => {}
    }
    let mut weights = sides;
    for weight in &mut weights {
        *weight = f.constant(1.0) / (*weight * *weight);
    }
    weighted(upwind, f, sides, weights)
}

#[inline(always)]
pub(super) fn square<T: Real>(a: T, b: T, f: T) -> T {
    let gap = (a - b).abs().min(f);
    let half = f.constant(0.5);
    let root = (-gap).mul_add(gap, f * (f + f)).sqrt();
    root.mul_add(half, gap.mul_add(half, a.min(b)))
}

/// The latest of the three counts only if the front has reached it by the time that the others give.
#[inline(always)]
fn cube<T: Real>(a: T, b: T, c: T, f: T) -> T {
    let (low, high) = (a.min(b), a.max(b));
    let first = low.min(c);
    let (second, third) = ((low.max(high.min(c)) - first).min(f), (high.max(c) - first).min(f));
    let (f2, to_third) = (f * f, third.mul_add(third, (third - second) * (third - second)));
    let of_two = (-second).mul_add(second, f2 + f2);
    let root = (of_two + (f2 - to_third).max(f.constant(0.0))).sqrt();
    let lead = to_third.if_below(f2, second + third, second);
    (lead + root).mul_add(to_third.if_below(f2, f.constant(1.0 / 3.0), f.constant(0.5)), first)
}

/// Solves Σ wᵢ max(T - aᵢ, 0)² = f², where each weight is one over the square of a side.
///
/// The sum rises with T, so an axis counts just if the sum at its own aᵢ is still below f². That
/// needs no sorting. Lagrange's identity then gives the discriminant with no cancellation.
#[inline(always)]
fn weighted<T: Real, const N: usize>(mut gaps: [T; N], f: T, sides: [T; N], weights: [T; N]) -> T {
    let (zero, f2) = (f.constant(0.0), f * f);
    let (mut first, mut longest) = (gaps[0], sides[0]);
    for i in 1..N {
        (first, longest) = (first.min(gaps[i]), longest.max(sides[i]));
    }
    for gap in &mut gaps {
        *gap = (*gap - first).min(f * (longest + longest));
    }
    let mut counted = weights;
    for i in 0..N {
        let mut sum = zero;
        for j in (0..N).filter(|&j| j != i) {
            let later = (gaps[i] - gaps[j]).max(zero);
            sum = (later * weights[j]).mul_add(later, sum);
        }
        counted[i] = sum.if_below(f2, weights[i], zero);
    }
    let (mut total, mut lead, mut spread) = (zero, zero, zero);
    for i in 0..N {
        (total, lead) = (total + counted[i], counted[i].mul_add(gaps[i], lead));
        for j in 0..i {
            let apart = gaps[i] - gaps[j];
            spread = (apart * counted[i]).mul_add(apart * counted[j], spread);
        }
    }
    first + (lead + (total * f2 - spread).max(zero).sqrt()) / total
}

/// The time at a pixel of slowness `f` whose neighbours are `dx` and `dy` away.
///
/// With g = b - a and D = dx² + dy², the larger root of the quadratic is
///
/// ```text
/// T = (a dy² + b dx²) / D + dx dy sqrt(f² D - g²) / D
/// ```
///
/// The first term is a + g dx² / D. It holds if both neighbours count, which they do unless one step
/// from the earlier gets here before the front reaches the later.
#[inline(always)]
pub(super) fn anisotropic<T: Real>(a: T, b: T, f: T, dx: T, dy: T) -> T {
    let (gap, diagonal2) = (b - a, dx * dx + dy * dy);
    let root = (-gap).mul_add(gap, f * f * diagonal2).max(f.constant(0.0)).sqrt();
    let from_both = root.mul_add(dy, gap * dx).mul_add(dx / diagonal2, a);
    let from_one = f.mul_add(dx, a).min(f.mul_add(dy, b));
    a.max(b).if_below(from_one, from_both, from_one)
}

/// The times on both sides of a pixel along one axis, one and two pixels away.
#[derive(Clone, Copy)]
pub(super) struct Stencil<T> {
    pub near: [T; 2],
    pub far: [T; 2],
}

impl<T: Real> Stencil<T> {
    #[inline(always)]
    pub fn nearest(self) -> T {
        self.near[0].min(self.near[1])
    }
}

/// As [`uneven`], to second order along each axis where that is valid (Sethian, 1999).
///
/// The difference (3T - 4T₁ + T₂) / 2h is (T - a) / (2h/3) with a = T₁ + (T₁ - T₂) / 3, so the
/// first-order formula serves. It holds only where the front passed T₂ and then T₁, so it is
/// used where T₁ - T₂ is over `least_rise` steps.
#[inline(always)]
pub(super) fn second_order<T: Real, const N: usize>(
    stencils: [Stencil<T>; N],
    f: T,
    sides: [T; N],
    least_rise: T,
) -> T {
    let (mut upwind, mut spacings, mut weights) = (sides, sides, sides);
    // All is worked from the earliest neighbour, so that only the last sum rounds as a large time does.
    let mut first = stencils[0].nearest();
    for stencil in &stencils[1..] {
        first = first.min(stencil.nearest());
    }
    for axis in 0..N {
        let (Stencil { near: [before, after], far }, side) = (stencils[axis], sides[axis]);
        let near = before.min(after);
        let rise = near - before.if_below(after, far[0], far[1]);
        let least_rise = f * side * least_rise;
        let weight = f.constant(1.0) / (side * side);
        let gap = near - first;
        upwind[axis] = least_rise.if_below(rise, rise.mul_add(f.constant(1.0 / 3.0), gap), gap);
        spacings[axis] = least_rise.if_below(rise, side * f.constant(2.0 / 3.0), side);
        weights[axis] = least_rise.if_below(rise, weight * f.constant(9.0 / 4.0), weight);
    }
    first + if N < 3 { uneven(upwind, f, spacings) } else { weighted(upwind, f, sides, weights) }
}

/// A minimum that is one instruction. `f64::min` takes more, to be careful of NaN.
#[inline(always)]
pub(super) fn min(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(super) fn max(a: f64, b: f64) -> f64 {
    if b < a { a } else { b }
}

#[rustfmt::skip]
impl Real for f64 {
    #[inline(always)] fn constant(self, value: f64) -> Self { value }
    #[inline(always)] fn min(self, other: Self) -> Self { min(self, other) }
    #[inline(always)] fn max(self, other: Self) -> Self { max(self, other) }
    #[inline(always)] fn abs(self) -> Self { f64::abs(self) }
    #[inline(always)] fn sqrt(self) -> Self { f64::sqrt(self) }
    #[inline(always)] fn mul_add(self, factor: Self, term: Self) -> Self { self * factor + term }
    #[inline(always)] fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        if self < other { then } else { otherwise }
    }
}

#[rustfmt::skip]
impl<S: Simd> Real for f32x16<S> {
    #[inline(always)] fn constant(self, value: f64) -> Self { Self::splat(self.simd, value as f32) }
    #[inline(always)] fn min(self, other: Self) -> Self { SimdBase::min(self, other) }
    #[inline(always)] fn max(self, other: Self) -> Self { SimdBase::max(self, other) }
    #[inline(always)] fn abs(self) -> Self { SimdBase::abs(self) }
    #[inline(always)] fn sqrt(self) -> Self { SimdFloat::sqrt(self) }
    #[inline(always)] fn mul_add(self, factor: Self, term: Self) -> Self { SimdFloat::mul_add(self, factor, term) }
    #[inline(always)] fn if_below(self, other: Self, then: Self, otherwise: Self) -> Self {
        self.simd_lt(other).select(then, otherwise)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plane_wave_is_reproduced_at_any_angle() {
        for degrees in 0..=90 {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            assert!((square(10.0 - 2.0 * cos, 10.0 - 2.0 * sin, 2.0) - 10.0).abs() < 1e-12);
            assert!(
                (anisotropic(10.0 - 6.0 * cos, 10.0 - sin, 2.0, 3.0, 0.5) - 10.0).abs() < 1e-12
            );
        }
    }

    #[test]
    fn in_a_volume_a_plane_wave_is_reproduced_and_a_late_neighbour_is_left_out() {
        let mut random = fastrand::Rng::with_seed(1);
        for late in (0..400).map(|i| i % 4) {
            let normal: [f64; 3] =
                std::array::from_fn(|i| if i == late { 0.0 } else { random.f64() });
            let length = normal.iter().map(|part| part * part).sum::<f64>().sqrt();
            let behind = |sides: [f64; 3]| -> [f64; 3] {
                let time = |i: usize| 10.0 - 2.0 * sides[i] * normal[i] / length;
                std::array::from_fn(|i| if i == late { f64::INFINITY } else { time(i) })
            };
            assert!((even(behind([1.0; 3]), 2.0) - 10.0).abs() < 1e-12);
            assert!((uneven(behind([0.1, 3.0, 1.0]), 2.0, [0.1, 3.0, 1.0]) - 10.0).abs() < 1e-12);
        }
    }

    #[test]
    fn an_unreached_neighbour_is_left_out() {
        assert_eq!(square(f64::INFINITY, 3.0, 2.0), 5.0);
        assert!((anisotropic(f64::INFINITY, 3.0, 2.0, 4.0, 0.5) - 4.0).abs() < 1e-12);
    }
}
