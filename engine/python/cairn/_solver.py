"""The call of an LcpSolver that takes keywords. The rest are compiled: see ../solver.cpp."""

from collections.abc import Sequence

from . import _core
from ._keywords import fourth_from
from ._values import LcpBody, LcpOptions, LcpResult, LcpRow


class LcpSolver(_core.LcpSolver):
    """The engine's solver by itself, for rows that you assemble."""

    @fourth_from(LcpOptions)
    def solve(self, bodies: Sequence[LcpBody], rows: Sequence[LcpRow], options: LcpOptions) -> LcpResult:
        """Finds the impulses, within their bounds, that change each row's speed by its `rhs`."""
        return self._solve(bodies, rows, options)
