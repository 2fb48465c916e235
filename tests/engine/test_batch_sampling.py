import numpy as np
import pytest
from pytest import approx

from tui_bandit.engine.batch_sampling import draw_gamma_vector

SAMPLE_COUNT = 200_001  # An odd count leaves one normal sample unused.
MAX_DISTRIBUTION_DISTANCE = 1.95 * np.sqrt(2 / SAMPLE_COUNT)  # The two-sample Kolmogorov–Smirnov bound for p = 0.001.


@pytest.mark.parametrize("shape", [0.05, 0.5, 1, 2, 30, 1e4, 1e8])
def test_gamma_samples_have_the_same_distribution_as_numpy(shape):
    rng = np.random.default_rng(1)
    reference_samples = np.sort(rng.standard_gamma(shape, SAMPLE_COUNT))

    samples = np.sort(draw_gamma_vector(rng, np.full(SAMPLE_COUNT, float(shape))))

    rank_differences = reference_samples.searchsorted(samples) - np.arange(SAMPLE_COUNT)
    assert np.abs(rank_differences).max() / SAMPLE_COUNT < MAX_DISTRIBUTION_DISTANCE


def test_each_gamma_sample_uses_its_own_shape():
    shapes = np.array([0.5, 1, 7, 400])

    samples = draw_gamma_vector(np.random.default_rng(1), np.tile(shapes, 50_000))

    assert samples.reshape(-1, len(shapes)).mean(axis=0) == approx(shapes, rel=0.02)
