"""The stand-in for scikit-fmm, against closed forms and against scikit-fmm itself."""

import numpy as np
import pytest
import skfmm as theirs

from isofront import skfmm

SHAPES = [(300,), (90, 70), (30, 41, 25)]


def waves(shape, seed):
    phases = np.random.default_rng(seed).uniform(0, 6, len(shape))
    return sum(
        np.sin(9 * at / n + p) for at, n, p in zip(np.indices(shape), shape, phases, strict=True)
    )


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize("periodic", [False, True])
def test_the_answers_are_scikit_fmms(shape, order, periodic):
    phi, speed = waves(shape, 1), np.exp(0.3 * waves(shape, 2))
    options = {"dx": [0.7, 1.1, 0.9][: len(shape)], "order": order, "periodic": periodic}
    for name, arrays in (
        ("distance", [phi]),
        ("travel_time", [phi, speed]),
        ("extension_velocities", [phi, speed]),
    ):
        ours, expected = (np.array(getattr(m, name)(*arrays, **options)) for m in (skfmm, theirs))
        assert np.abs(ours - expected).mean() < [0.08, 0.02][order - 1], name


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_in_first_order_the_cells_beside_the_contour_keep_their_crossings(shape):
    phi, dx = waves(shape, 4), [4, 0.3, 1][: len(shape)]
    ours, expected = (m.distance(phi, dx, order=1)[1:] for m in (skfmm, theirs))
    is_beside = phi[1:] * phi[:-1] < 0
    np.testing.assert_allclose(ours[is_beside], expected[is_beside], 1e-5)


@pytest.mark.parametrize("shape", SHAPES)
def test_dtype_order_and_stride_change_nothing(shape):
    phi, dx = np.round(100 * waves(shape, 3)), [0.7, 1.1, 0.9][: len(shape)]
    expected = skfmm.distance(phi, dx, order=1)
    spaced = np.repeat(phi, 2, axis=-1)[..., ::2]
    backwards = phi[::-1].copy()[::-1]
    for array in (
        phi.astype("i2"),
        phi.astype(">f8"),
        np.asfortranarray(phi, "f4"),
        spaced,
        backwards,
        phi.tolist(),
    ):
        np.testing.assert_allclose(skfmm.distance(array, dx, order=1), expected, 1e-5)


def test_an_axis_of_length_one_is_passed_over():
    phi = waves((20, 30), 4)
    wide = skfmm.distance(phi[None, :, None, :], [9, 1, 9, 2])
    np.testing.assert_array_equal(wide[0, :, 0], skfmm.distance(phi, [1, 2]))


def test_what_is_masked_stopped_undefined_or_cut_off_comes_back_masked():
    phi, cut = np.array([-1.0, 1, 1, 1, 1]), [False, False, False, True, True]
    assert type(skfmm.distance(phi)) is np.ndarray
    for result in (
        skfmm.distance(np.ma.MaskedArray(phi, [0, 0, 0, 1, 0])),
        skfmm.distance([-1, 1, 1, np.nan, 1]),
        skfmm.distance(phi, narrow=2),
        skfmm.travel_time(phi, [1, 1, 1, -1, 1]),
        *skfmm.extension_velocities(phi, phi, narrow=2),
    ):
        assert result.mask.tolist() == cut


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"phi": [1, 2]}, "no zero contour"),
        ({"phi": []}, "real numbers"),
        ({"phi": ["a"]}, "real numbers"),
        ({"phi": np.ones((2, 2, 2, 2))}, "three dimensions"),
        ({"phi": [-1, 1], "dx": 0}, "greater than zero"),
        ({"phi": [-1, 1], "dx": [1, 1]}, "one for each"),
        ({"phi": [-1, 1], "order": 3}, "1 or 2"),
        ({"phi": [-1, 1], "narrow": -1}, "0 or more"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(arguments, words):
    with pytest.raises(ValueError, match=words):
        skfmm.distance(**arguments)
