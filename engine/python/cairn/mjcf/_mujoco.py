"""The optional package `mujoco`, which has no types."""

try:
    import mujoco  # type: ignore[import-untyped, unused-ignore]
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("MJCF needs MuJoCo's compiler; run: pip install mujoco", name="mujoco") from error

__all__ = ["mujoco"]
