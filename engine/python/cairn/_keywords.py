"""Lets a call take the members of a dataclass as its own keywords, with types that a checker can follow."""

import inspect
from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

Members = ParamSpec("Members")
Definition = TypeVar("Definition")
First = TypeVar("First")
Second = TypeVar("Second")
Third = TypeVar("Third")
Result = TypeVar("Result")


def _spread(function: Callable[..., Result], kind: Callable[..., Any]) -> Callable[..., Result]:
    """Replaces the function's last parameter with those of `kind`. A ready-made `kind` is still accepted there."""
    signature = inspect.signature(function)
    *leading, _ = signature.parameters.values()
    names = [parameter.name for parameter in leading]

    def call(*arguments: Any, **members: Any) -> Result:
        first, rest = list(arguments[: len(names)]), arguments[len(names) :]
        first += [members.pop(name) for name in names[len(first) :] if name in members]
        if len(first) < len(names):
            raise TypeError(f"{function.__qualname__}() needs the arguments {', '.join(names)}")
        is_ready = len(rest) == 1 and not members and type(rest[0]) is kind
        return function(*first, rest[0] if is_ready else kind(*rest, **members))

    for attribute in ("__module__", "__name__", "__qualname__", "__doc__"):
        setattr(call, attribute, getattr(function, attribute))
    parameters = [*leading, *inspect.signature(kind).parameters.values()]
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call


def second_from(
    kind: Callable[Members, Definition],
) -> Callable[[Callable[[First, Definition], Result]], Callable[Concatenate[First, Members], Result]]:
    """For a function whose second and last parameter is a `kind`."""
    return lambda function: _spread(function, kind)


def third_from(
    kind: Callable[Members, Definition],
) -> Callable[[Callable[[First, Second, Definition], Result]], Callable[Concatenate[First, Second, Members], Result]]:
    """The same for the third."""
    return lambda function: _spread(function, kind)


def fourth_from(
    kind: Callable[Members, Definition],
) -> Callable[
    [Callable[[First, Second, Third, Definition], Result]],
    Callable[Concatenate[First, Second, Third, Members], Result],
]:
    """The same for the fourth."""
    return lambda function: _spread(function, kind)
