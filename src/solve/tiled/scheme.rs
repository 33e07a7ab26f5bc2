//! The difference formulas, as types, so that each gets a loop of its own.

use crate::solve::eikonal::{self, Real, Stencil};

/// Which difference formula a march uses.
pub(super) trait Scheme {
    const IS_SECOND_ORDER: bool = false;

    fn update<T: Real, const N: usize>(
        axes: [Stencil<T>; N],
        f: T,
        sides: [T; N],
        least_rise: T,
    ) -> T;
}

/// First order, on square pixels or cubic voxels.
pub(super) struct Even;
pub(super) struct Uneven;
pub(super) struct Second;

#[inline(always)]
fn upwind<T: Real, const N: usize>(axes: [Stencil<T>; N]) -> [T; N] {
    let mut upwind = [axes[0].near[0]; N];
    for axis in 0..N {
        upwind[axis] = axes[axis].nearest();
    }
    upwind
}

impl Scheme for Even {
    #[inline(always)]
    fn update<T: Real, const N: usize>(axes: [Stencil<T>; N], f: T, _: [T; N], _: T) -> T {
        eikonal::even(upwind(axes), f)
    }
}

impl Scheme for Uneven {
    #[inline(always)]
    fn update<T: Real, const N: usize>(axes: [Stencil<T>; N], f: T, sides: [T; N], _: T) -> T {
        eikonal::uneven(upwind(axes), f, sides)
    }
}

impl Scheme for Second {
    const IS_SECOND_ORDER: bool = true;

    #[inline(always)]
    fn update<T: Real, const N: usize>(
        axes: [Stencil<T>; N],
        f: T,
        sides: [T; N],
        least_rise: T,
    ) -> T {
        eikonal::second_order(axes, f, sides, least_rise)
    }
}
