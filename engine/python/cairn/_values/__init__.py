"""The structs of the C++ library, as dataclasses with the same names and defaults. Its enums are strings.

Units are metres, kilograms, seconds and radians. The compiled module reads and makes these by the names of their
members, which ../../records.hpp lists.
"""

# ruff: noqa: F403
from .basics import *
from .batches import *
from .bodies import *
from .events import *
from .files import *
from .joints import *
from .queries import *
from .shapes import *
from .skeletons import *
from .solver import *
from .vehicles import *
from .worlds import *
