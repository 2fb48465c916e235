"""Samplers that work on whole arrays in single precision, at about three times the speed of NumPy's."""

import numpy as np
from numpy.typing import NDArray

from .array_types import FloatArray

WORD_SCALE = 2.0**-32  # Maps a 32-bit word to [0, 1).


def transform_to_normal(words: NDArray[np.float32]) -> None:
    """Replace uniform 32-bit words with standard normal numbers, by the Box–Muller transform.

    Each element in the first half of axis 1 is paired with the corresponding element in the second half.
    """
    half = words.shape[1] // 2

    radius = words[:, :half]  # √(−2 ln u)
    radius += 0.5
    radius *= WORD_SCALE
    np.log(radius, out=radius)
    radius *= -2
    np.sqrt(radius, out=radius)

    angle = words[:, half:]  # 2πv
    angle *= 2 * np.pi * WORD_SCALE
    sine = np.sin(angle)
    np.cos(angle, out=angle)

    angle *= radius  # The second half is now radius × cosine,
    radius *= sine  # and the first half radius × sine.


def draw_gamma_vector(generator: np.random.Generator, shapes: FloatArray) -> FloatArray:
    """Return a sample of Gamma(shape, 1) for each of `shapes`, by Marsaglia and Tsang's rejection method.

    Each element gets one proposal d·w³, where d = shape − 1/3, w = 1 + y, y = x/√(9d) and x is standard normal.
    NumPy's sampler replaces the rejected proposals, which are at most 5%.
    For a shape below 1, Gamma(shape) is Gamma(shape + 1)·U^(1/shape), where U is uniform.
    """
    count = len(shapes)
    normal_samples = _draw_words(generator, count)
    transform_to_normal(normal_samples[np.newaxis])

    is_small = shapes < 1
    d = np.add(shapes, is_small, dtype=np.float32)
    d -= 1 / 3
    w = normal_samples[:count]
    w /= np.sqrt(9 * d)
    w += 1
    # U is a uniform sample divided by the acceptance probability. Given that U < 1, it is uniform and independent of w.
    log_u = _draw_words(generator, count)[:count]
    log_u += 0.5
    log_u *= WORD_SCALE
    np.log(log_u, out=log_u)
    log_u -= _compute_log_acceptance(d, w)
    is_accepted = log_u < 0  # False for NaN.

    for _ in range(3):
        d *= w
    samples = d.astype(np.float64)
    small_indices = (is_small & is_accepted).nonzero()[0]
    samples[small_indices] *= np.exp(log_u.take(small_indices) / shapes.take(small_indices), dtype=np.float64)
    rejected_indices = (~is_accepted).nonzero()[0]
    samples[rejected_indices] = generator.standard_gamma(shapes.take(rejected_indices))
    return samples


def _compute_log_acceptance(d: NDArray[np.float32], w: NDArray[np.float32]) -> NDArray[np.float32]:
    """Return x²/2 + d·(1 − w³ + ln w³), or NaN where w < 0.

    The form 3d·(ln w − y + y²/2 − y³/3) stays accurate for a large d.
    """
    y = w - 1  # Rounded as w is, so that it cancels against ln w.
    with np.errstate(invalid="ignore", divide="ignore"):
        result: NDArray[np.float32] = np.log(w)
    result -= y
    higher_terms = y * (-1 / 3)
    higher_terms += 0.5
    higher_terms *= y
    higher_terms *= y
    result += higher_terms
    result *= d
    result *= 3
    return result


def _draw_words(generator: np.random.Generator, min_count: int) -> NDArray[np.float32]:
    """Return an even number of uniform 32-bit words, at least `min_count`."""
    draws = generator.bit_generator.random_raw((min_count + 1) // 2)
    return draws.view(np.uint32).astype(np.float32)
