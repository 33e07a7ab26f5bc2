//! The update of one pixel from its neighbours, for one number or sixteen at once.
//!
//! Fast Marching solves |∇T| = f, where f is the slowness. With `a` the earlier of a pixel's left
//! and right neighbours and `b` the earlier of those above and below, the upwind difference form is
//!
//! ```text
//! (max(T - a, 0) / dx)² + (max(T - b, 0) / dy)² = f²
//! ```
//!
//! (Rouy and Tourin, 1992; Sethian, 1996). Clamping `b - a` folds the case where only one
//! neighbour counts into the same formula, so there is no branch, no negative discriminant, and no
//! cancellation between large times.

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

/// The time at a square pixel whose crossing takes `f`.
#[inline(always)]
pub(super) fn square<T: Real>(a: T, b: T, f: T) -> T {
    let gap = (a - b).abs().min(f);
    let half = f.constant(0.5);
    let root = (-gap).mul_add(gap, f * (f + f)).sqrt();
    root.mul_add(half, gap.mul_add(half, a.min(b)))
}

/// The time at a pixel of slowness `f` whose neighbours are `dx` and `dy` away.
///
/// With g = b - a and D = dx² + dy², the larger root of the quadratic is
///
/// ```text
/// T = (a dy² + b dx²) / D + dx dy sqrt(f² D - g²) / D
/// ```
///
/// The first term is the earlier neighbour plus a `lead`: g dx² / D if that is `a`, and -g dy² / D
/// if it is `b`. At g = f dx the whole comes to a + f dx, which is the answer when `b` is too late
/// to count, and likewise at g = -f dy. So clamping g to those bounds covers every case.
#[inline(always)]
pub(super) fn anisotropic<T: Real>(a: T, b: T, f: T, dx: T, dy: T) -> T {
    let diagonal2 = dx * dx + dy * dy;
    let weight = f.constant(1.0) / diagonal2;
    let gap = (b - a).min(f * dx).max(-(f * dy));
    let lead = (gap * (dx * dx * weight)).max(gap * -(dy * dy * weight));
    let root = (-gap).mul_add(gap, f * f * diagonal2).max(f.constant(0.0)).sqrt();
    root.mul_add(dx * dy * weight, a.min(b) + lead)
}

/// The times on both sides of a pixel along one axis, one and two pixels away.
#[derive(Clone, Copy)]
pub(super) struct Stencil<T> {
    pub near: [T; 2],
    pub far: [T; 2],
}

impl<T: Real> Stencil<T> {
    /// The time and spacing that make the first-order formula second order along this axis.
    ///
    /// The difference (3T - 4T₁ + T₂) / 2h is (T - a) / (2h/3) with a = T₁ + (T₁ - T₂) / 3. It
    /// holds only where the front passed T₂ and then T₁, and where `smooth` is above 0.
    #[inline(always)]
    fn upwind(self, f: T, spacing: T, smooth: T) -> (T, T) {
        let [before, after] = self.near;
        let near = before.min(after);
        let rise = near - before.if_below(after, self.far[0], self.far[1]);
        // Along a straight front T₁ and T₂ are equal, and rounding must not decide between the formulas.
        let least_rise = f.constant(0.0).if_below(
            smooth,
            f * spacing * f.constant(1e-3),
            f.constant(f64::INFINITY),
        );
        (
            least_rise.if_below(rise, rise.mul_add(f.constant(1.0 / 3.0), near), near),
            least_rise.if_below(rise, spacing * f.constant(2.0 / 3.0), spacing),
        )
    }
}

/// As [`anisotropic`], to second order along each axis where that is valid (Sethian, 1999).
#[inline(always)]
pub(super) fn second_order<T: Real>(
    across: Stencil<T>,
    down: Stencil<T>,
    f: T,
    dx: T,
    dy: T,
    smooth: T,
) -> T {
    let ((a, dx), (b, dy)) = (across.upwind(f, dx, smooth), down.upwind(f, dy, smooth));
    anisotropic(a, b, f, dx, dy)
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
    fn an_unreached_neighbour_is_left_out() {
        assert_eq!(square(f64::INFINITY, 3.0, 2.0), 5.0);
        assert!((anisotropic(f64::INFINITY, 3.0, 2.0, 4.0, 0.5) - 4.0).abs() < 1e-12);
    }
}
