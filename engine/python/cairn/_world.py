"""The calls of a World that take keywords or arrays. The rest are compiled: see ../world.cpp."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from numpy.typing import NDArray

from . import _core
from ._arrays import Array, ArrayInput, Exchange, Inputs
from ._keywords import second_from, third_from
from ._rays import RayHits, cast_packed_rays
from ._values import Axis, BodyDef, BodyId, Filter, JointDef, JointId, JointOptions, Push, VehicleControls, WorldDef


class World(_core.World):
    """Shapes, bodies and joints, and the device that steps them. It takes the members of WorldDef.

    Edits are queued and go to the device at the next step. Reads and queries see them at once. A call that raises has
    changed nothing. Calls from several threads take turns.
    """

    @second_from(WorldDef)
    def __init__(self, definition: WorldDef) -> None:
        self._share(_core.World(definition=definition))

    def _share(self, world: _core.World) -> None:
        _core.World.__init__(self, shared_with=world)
        self._exchange = Exchange(world)

    @second_from(BodyDef)
    def add_body(self, definition: BodyDef) -> BodyId:
        return self._add_body(definition)

    def set_enabled(self, bodies: BodyId | Sequence[BodyId], enabled: bool) -> None:
        """A disabled body keeps its pose, its velocity and its joints, but neither it nor they take any part."""
        self._set_enabled([bodies] if isinstance(bodies, BodyId) else bodies, enabled)

    @third_from(JointOptions)
    def add_joint(self, joint: JointDef, options: JointOptions) -> JointId:
        return self._add_joint(joint, options)

    @third_from(VehicleControls)
    def set_controls(self, vehicle: JointId, controls: VehicleControls) -> None:
        """They hold until they are set again. Those that are not given are set to 0."""
        self._set_controls(vehicle, controls)

    @second_from(Push)
    def apply_force(self, push: Push) -> None:
        """Forces add up, and act throughout the next step."""
        self._apply_force(push)

    @second_from(Push)
    def apply_impulse(self, push: Push) -> None:
        """Changes the velocity at once."""
        self._apply_impulse(push)

    def step(self, time_step: float, steps: int = 1) -> None:
        """Takes `steps` steps of `time_step` seconds, without the GIL. Events are those of the last."""
        in_flight = self._exchange.in_flight
        earlier = len(in_flight)
        self._step(time_step, steps)
        if steps > 0:
            del in_flight[:earlier]

    def poses(self) -> NDArray[Any]:
        """device_poses(), on the host."""
        return self.device_poses().numpy()

    def device_poses(self) -> Array:
        """A row for each BodyId.index: the position, and the rotation as x, y, z, w. An empty slot's is zeros."""
        return self._exchange.copy_rows(_core.copy_poses, 7)

    def device_velocities(self) -> Array:
        """A row for each BodyId.index: the velocity, and the angular velocity."""
        return self._exchange.copy_rows(_core.copy_velocities, 6)

    def apply_forces(self, forces: ArrayInput, wakes: bool = True) -> None:
        """Takes a row for each BodyId.index from 0: a force at the centre of mass, and a torque.

        `wakes` is as in a Push.
        """
        with Inputs(self._exchange) as inputs:
            _core.apply_forces(self, inputs.take("forces", forces, (None, 6))[0], wakes)

    def set_vehicle_controls(self, controls: ArrayInput) -> None:
        """Takes a row for each JointId.index from 0: throttle, brake, handbrake and steering.

        They are clamped to their ranges. A joint that is no vehicle, or a row that is not finite, is passed over.
        """
        with Inputs(self._exchange) as inputs:
            _core.set_vehicle_controls(self, inputs.take("controls", controls, (None, 4))[0])

    def set_motor_goals(self, goals: ArrayInput, axis: Axis = "main") -> None:
        """Takes the speed or the target of the motor, for each JointId.index from 0."""
        with Inputs(self._exchange) as inputs:
            _core.set_motor_goals(self, inputs.take("goals", goals, (None,))[0], axis)

    def cast_rays(self, rays: ArrayInput, filter: Filter | None = None) -> RayHits:
        """Takes what cairn.pack_rays gives, with the shape (rays, 8), and answers on the device."""
        return cast_packed_rays(self._exchange, partial(_core.cast_rays, self), rays, (None,), filter)
