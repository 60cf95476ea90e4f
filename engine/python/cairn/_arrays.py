"""Arrays on a world's device, which other libraries share through DLPack.

On a GPU, Cairn works on a stream of its own, and no order between streams holds unless it is asked for:

- An array that goes out makes its consumer's stream wait for Cairn's. When the last tensor on it has gone, its memory
  is used again, but only after all that those consumers had queued.
- An array that comes in makes Cairn's stream wait for its producer's. The producer's then waits for Cairn's kernel, so
  it may overwrite the array at once. The array is kept alive until that kernel has run.
"""

from __future__ import annotations

import math
import sys
from collections import deque
from collections.abc import Callable
from typing import Any, Final, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._errors import BadInputError


class SupportsDLPack(Protocol):
    def __dlpack__(self, *, stream: Any = ...) -> Any: ...
    def __dlpack_device__(self) -> tuple[Any, int]: ...


ArrayInput: TypeAlias = SupportsDLPack | ArrayLike
ItemType: TypeAlias = Literal["float32", "int32", "bool"]
Shape: TypeAlias = tuple[int, ...]
Span: TypeAlias = tuple[int, int]
"""An address and a count of bytes."""

NO_SPAN: Final = (0, 0)

# DLPack's numbers for devices, and for CUDA's streams.
_CPU: Final = (1, 0)
_CUDA: Final = 2
_NO_ORDER: Final = -1
_LEGACY_DEFAULT_STREAM: Final = 1

_MOST_SPARE_BUFFERS: Final = 32
_MOST_INPUTS_IN_FLIGHT: Final = 64


class _Memory:
    """A buffer, and the other streams that may be using it."""

    def __init__(self, buffer: _core.DeviceBuffer) -> None:
        self.buffer = buffer
        self.consumers: set[int] = set()

    def wait_for_consumers(self) -> None:
        while self.consumers:
            self.buffer.wait_for_stream(self.consumers.pop())

    def __del__(self) -> None:
        self.wait_for_consumers()


class _Lease:
    """What arrays and tensors hold. When the last has gone, the memory is spare."""

    def __init__(self, memory: _Memory, spare: deque[_Memory]) -> None:
        self.memory = memory
        self._spare = spare

    def __del__(self) -> None:
        self._spare.append(self.memory)


class Array:
    """Numbers on a world's device. Cairn never changes them again, and they outlive the world.

    `torch.from_dlpack`, `jax.numpy.from_dlpack` and, on the CPU, `numpy.from_dlpack` share its memory.
    """

    def __init__(
        self, lease: _Lease, gpu: int, shape: Shape, dtype: ItemType, strides: Shape | None = None, offset: int = 0
    ) -> None:
        self.shape: Final = shape
        self.dtype: Final = np.dtype(dtype)
        self._type_name = dtype
        self._lease = lease
        self._gpu = gpu
        self._strides = strides or tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))
        self._offset = offset  # this and the strides count items

    @property
    def device(self) -> str:
        """'cpu', or 'cuda:' and the GPU's number."""
        return "cpu" if self._gpu < 0 else f"cuda:{self._gpu}"

    def numpy(self) -> NDArray[Any]:
        """On the CPU, the same memory. From a GPU, a copy, which waits for the device."""
        if self._gpu < 0:
            return np.from_dlpack(self._tensor())
        buffer = self._lease.memory.buffer
        items = np.empty(buffer.bytes // self.dtype.itemsize, self.dtype)
        buffer.download(items)
        strides = [stride * self.dtype.itemsize for stride in self._strides]
        return np.lib.stride_tricks.as_strided(items[self._offset :], self.shape, strides)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False and self._gpu >= 0:
            raise ValueError(f"an array on {self.device} can't be given to NumPy without a copy")
        return np.array(self.numpy(), dtype=dtype, copy=copy)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _CPU if self._gpu < 0 else (_CUDA, self._gpu)

    def __dlpack__(
        self,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        wanted = self.__dlpack_device__() if dl_device is None else tuple(dl_device)
        if wanted == _CPU and stream is not None:
            raise ValueError(f"stream: must be None for an array on the CPU, but is {stream}")
        if wanted == _CPU and (copy or (self._gpu >= 0 and copy is None)):
            return self.numpy().copy().__dlpack__(max_version=max_version)
        if copy or wanted != self.__dlpack_device__():
            raise BufferError(f"an array on {self.device} can be shared there, or copied to the CPU, and nothing else")
        if self._gpu >= 0 and stream != _NO_ORDER:
            if stream is not None and stream < _LEGACY_DEFAULT_STREAM:
                raise ValueError(f"stream: DLPack does not allow {stream} for CUDA; the default stream is 1")
            consumer = stream or _LEGACY_DEFAULT_STREAM
            self._lease.memory.buffer.make_stream_wait(consumer)
            self._lease.memory.consumers.add(consumer)
        return self._tensor().__dlpack__(max_version=max_version)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"cairn.Array(shape={self.shape}, dtype={self.dtype}, device={self.device!r})"

    def _span(self) -> Span:
        return self._lease.memory.buffer.address, self._lease.memory.buffer.bytes

    def _columns(self, first: int, count: int | None, dtype: ItemType) -> Array:
        """A view of a run of the last axis, or with no count, of one entry of it."""
        shape = self.shape[:-1] if count is None else (*self.shape[:-1], count)
        return Array(self._lease, self._gpu, shape, dtype, self._strides[: len(shape)], first)

    def _tensor(self) -> Any:
        address = self._lease.memory.buffer.address + self._offset * self.dtype.itemsize
        return _core.tensor_at(address, self.shape, self._strides, self._type_name, self._gpu, self._lease)


def _stream_of(array: object) -> int | None:
    """The stream on which its library may next write to a CUDA array. DLPack does not tell, and JAX never writes."""
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(array, torch.Tensor):
        return int(torch.cuda.current_stream(array.device).cuda_stream) or _LEGACY_DEFAULT_STREAM
    if isinstance(array, Array) or type(array).__module__.startswith("jax"):
        return None
    return int(getattr(array, "__cuda_array_interface__", {}).get("stream") or _LEGACY_DEFAULT_STREAM)


def _describe(shape: tuple[int | None, ...]) -> str:
    return "(" + ", ".join("any" if size is None else str(size) for size in shape) + ")"


class Exchange:
    """Makes one world's outgoing arrays, and takes in its incoming ones."""

    def __init__(self, world: _core.World) -> None:
        self.world = world
        self.gpu = world.gpu()
        self.stream = world.stream()
        self.in_flight: list[object] = []
        self._spare: deque[_Memory] = deque(maxlen=_MOST_SPARE_BUFFERS)

    def new_array(self, shape: Shape, dtype: ItemType = "float32") -> Array:
        """Its contents are undefined. Memory is used again, because a GPU is slow to allocate it."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        memory = self._take_spare(size) or _Memory(_core.DeviceBuffer(self.world, size))
        memory.wait_for_consumers()
        return Array(_Lease(memory, self._spare), self.gpu, shape, dtype)

    def copy_rows(self, copy: Callable[[_core.World, Callable[[int], _core.DeviceBuffer]], None], width: int) -> Array:
        """For one of the world's own arrays. `copy` says how large that is while it holds the world's lock."""
        made: list[Array] = []

        def take_buffer(size: int) -> _core.DeviceBuffer:
            made.append(self.new_array((size // (4 * width), width)))
            return made[0]._lease.memory.buffer

        copy(self.world, take_buffer)
        return made[0]

    def _take_spare(self, size: int) -> _Memory | None:
        # Any thread may add to the queue at any moment, so it is only ever popped and pushed.
        for _ in range(len(self._spare)):
            try:
                memory = self._spare.popleft()
            except IndexError:
                break
            if memory.buffer.bytes == size:
                return memory
            self._spare.append(memory)
        return None


class Inputs:
    """The arrays that one call reads. Make the call within `with`."""

    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange
        self._held: list[object] = []
        self._producers: set[int] = set()

    def __enter__(self) -> Inputs:
        return self

    def __exit__(self, *exception: object) -> None:
        exchange = self._exchange
        if exchange.gpu < 0:
            return
        for stream in self._producers:
            _core.make_stream_wait(exchange.world, stream)
        exchange.in_flight += self._held
        if len(exchange.in_flight) > _MOST_INPUTS_IN_FLIGHT:
            finished = len(exchange.in_flight)
            exchange.world.wait()
            del exchange.in_flight[:finished]

    def span(self, name: str, array: ArrayInput, shape: Shape, dtype: ItemType = "float32") -> Span:
        """An array on the host is converted, and broadcast to the shape. One on the GPU must be right as it is."""
        return self.take(name, array, shape, dtype)[0]

    def take(
        self, name: str, array: Any, shape: tuple[int | None, ...], dtype: ItemType = "float32"
    ) -> tuple[Span, Shape]:
        """The same for a shape in which None stands for any size. It also returns the array's own."""
        is_on_gpu = hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] == _CUDA
        borrowed = self._from_gpu(name, array, dtype) if is_on_gpu else self._from_host(name, array, shape, dtype)
        found = tuple(borrowed.shape)
        if len(found) != len(shape) or any(size not in (None, own) for size, own in zip(shape, found, strict=True)):
            raise BadInputError(f"{name}: must have the shape {_describe(shape)}, but has {_describe(found)}")
        self._held.append(borrowed)
        return (borrowed.address, borrowed.bytes), found

    def _from_gpu(self, name: str, array: Any, dtype: ItemType) -> _core.Borrowed:
        gpu = array.__dlpack_device__()[1]
        if gpu != self._exchange.gpu:
            own = "the CPU" if self._exchange.gpu < 0 else f"cuda:{self._exchange.gpu}"
            raise BadInputError(f"{name}: is on cuda:{gpu}, and the world is on {own}; move it there")
        if isinstance(array, Array):  # it may outlive this world, so it must not note this stream as a consumer
            array._lease.memory.buffer.make_stream_wait(self._exchange.stream)
        stream = _NO_ORDER if isinstance(array, Array) else self._exchange.stream
        borrowed = _core.Borrowed(array.__dlpack__(stream=stream))
        if borrowed.dtype != dtype and (borrowed.dtype, dtype) != ("uint8", "bool"):
            raise BadInputError(f"{name}: on the GPU it must hold {dtype}, but holds {array.dtype}; convert it")
        if not borrowed.is_contiguous:
            raise BadInputError(f"{name}: on the GPU it must be contiguous; in PyTorch, call .contiguous()")
        if (producer := _stream_of(array)) is not None:
            self._producers.add(producer)
        return borrowed

    def _from_host(self, name: str, array: Any, shape: tuple[int | None, ...], dtype: ItemType) -> _core.Borrowed:
        try:
            items = np.asarray(array, dtype)
        except (TypeError, ValueError) as error:
            raise TypeError(f"{name}: must be an array of numbers: {error}") from error
        sizes = tuple(size for size in shape if size is not None)
        if len(sizes) == len(shape) and items.shape == sizes[len(sizes) - items.ndim :]:
            items = np.broadcast_to(items, sizes)
        items = np.require(items, requirements=("C", "A"))
        if self._exchange.gpu < 0:
            return _core.Borrowed(items)
        uploaded = self._exchange.new_array(items.shape, dtype)
        uploaded._lease.memory.buffer.upload(items)
        return _core.Borrowed(uploaded._tensor())
