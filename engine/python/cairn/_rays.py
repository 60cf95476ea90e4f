"""Many rays at once, in the layouts of C++'s PackedRay and PackedHit."""

from collections.abc import Callable
from typing import Final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Array, ArrayInput, Exchange, Inputs, Span
from ._errors import BadInputError
from ._values import Filter

_RAY_WIDTH: Final = 8
_RAY_ALIGNMENT: Final = 16
_HIT_WIDTH: Final = 6


def pack_rays(
    origins: ArrayLike, directions: ArrayLike, max_distance: ArrayLike = 1e9, ignore: ArrayLike = -1
) -> NDArray[np.float32]:
    """Rays for `cast_rays`. The arguments are broadcast against each other, and `ignore` is a body's index.

    Along the last axis are the origin (0:3), the reach (3), the direction (4:7), and the bits of `ignore` as an int32
    (7). To move the rays on a GPU, send this there once, and then overwrite those columns.
    """
    for name, vectors in (("origins", origins), ("directions", directions)):
        if np.shape(vectors)[-1:] != (3,):
            raise BadInputError(f"{name}: its last axis must have 3 entries, but its shape is {np.shape(vectors)}")
    shape = np.broadcast_shapes(
        np.shape(origins)[:-1], np.shape(directions)[:-1], np.shape(max_distance), np.shape(ignore)
    )
    rays = np.empty((*shape, _RAY_WIDTH), np.float32)
    rays[..., 0:3] = origins
    rays[..., 3] = max_distance
    rays[..., 4:7] = directions
    rays.view(np.int32)[..., 7] = ignore
    return rays


class RayHits:
    """The closest hit of each ray. The other members are strided views of `packed`, which is the one for JAX."""

    def __init__(self, packed: Array) -> None:
        self.packed = packed
        self.body = packed._columns(0, None, "int32")
        """The body's index, or -1 for a miss."""
        self.part = packed._columns(1, None, "int32")
        self.distance = packed._columns(2, None, "float32")
        self.normal = packed._columns(3, 3, "float32")


def cast_packed_rays(
    exchange: Exchange,
    cast: Callable[[Span, Span, Filter], None],
    rays: ArrayInput,
    leading_axes: tuple[int | None, ...],
    filter: Filter | None,
) -> RayHits:
    with Inputs(exchange) as inputs:
        span, shape = inputs.take("rays", rays, (*leading_axes, _RAY_WIDTH))
        if span[1] > 0 and span[0] % _RAY_ALIGNMENT != 0:
            raise BadInputError(f"rays: must begin at a multiple of {_RAY_ALIGNMENT} bytes; make a copy of them")
        hits = exchange.new_array((*shape[:-1], _HIT_WIDTH))
        cast(span, hits._span(), filter or Filter())
    return RayHits(hits)
