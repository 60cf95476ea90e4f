"""What Cairn raises. An argument of the wrong type raises a plain TypeError."""


class Error(Exception):
    """The message names the thing, the fault and, where there is one, the way out."""


class BadInputError(Error, ValueError):
    """An argument or a file is wrong. Nothing was changed."""


class DeviceError(Error, RuntimeError):
    """The device is missing or has failed."""


class OutOfMemoryError(Error, MemoryError):
    """The host or the device lacked memory. Nothing was changed."""
