//! The difference formulas, as types, so that each gets a loop of its own.

use crate::solve::eikonal::{self, Real, Stencil};

/// Which difference formula a march uses.
pub(super) trait Scheme {
    const IS_SECOND_ORDER: bool = false;

    fn update<T: Real>(across: Stencil<T>, down: Stencil<T>, f: T, sides: [T; 2], smooth: T) -> T;
}

pub(super) struct Square;
pub(super) struct Anisotropic;
pub(super) struct Second;

impl Scheme for Square {
    #[inline(always)]
    fn update<T: Real>(across: Stencil<T>, down: Stencil<T>, f: T, _: [T; 2], _: T) -> T {
        eikonal::square(across.near[0].min(across.near[1]), down.near[0].min(down.near[1]), f)
    }
}

impl Scheme for Anisotropic {
    #[inline(always)]
    fn update<T: Real>(across: Stencil<T>, down: Stencil<T>, f: T, [dx, dy]: [T; 2], _: T) -> T {
        eikonal::anisotropic(
            across.near[0].min(across.near[1]),
            down.near[0].min(down.near[1]),
            f,
            dx,
            dy,
        )
    }
}

impl Scheme for Second {
    const IS_SECOND_ORDER: bool = true;

    #[inline(always)]
    fn update<T: Real>(
        across: Stencil<T>,
        down: Stencil<T>,
        f: T,
        [dx, dy]: [T; 2],
        smooth: T,
    ) -> T {
        eikonal::second_order(across, down, f, dx, dy, smooth)
    }
}
