"""The events and the contacts of a step."""

from __future__ import annotations

from dataclasses import dataclass

from .basics import BodyId, JointId, Vec3


@dataclass(slots=True)
class ContactEvent:
    a: BodyId
    b: BodyId


@dataclass(slots=True)
class HitEvent:
    a: BodyId
    b: BodyId
    point: Vec3
    normal: Vec3
    speed: float
    material_a: int
    material_b: int


@dataclass(slots=True)
class SensorEvent:
    sensor: BodyId
    visitor: BodyId


@dataclass(slots=True)
class BreakEvent:
    joint: JointId
    body_a: BodyId | None
    body_b: BodyId | None
    user_data: int


@dataclass(slots=True)
class Events:
    """What happened in one step."""

    contacts_begun: list[ContactEvent]
    contacts_ended: list[ContactEvent]
    hits: list[HitEvent]
    sensors_entered: list[SensorEvent]
    sensors_left: list[SensorEvent]
    joints_broken: list[BreakEvent]
    fell_asleep: list[BodyId]
    woke: list[BodyId]
    moved: list[BodyId]
    frozen: list[BodyId]


@dataclass(slots=True)
class Contact:
    """The forces are those on body a, as means over the last step. The normal points from b towards a."""

    a: BodyId
    b: BodyId
    part_a: int
    part_b: int
    point: Vec3
    normal: Vec3
    gap: float
    normal_force: float
    friction_force: Vec3
    colour: int
    material_a: int
    material_b: int
