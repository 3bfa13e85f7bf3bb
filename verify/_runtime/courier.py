"""Pickling for two processes that must mean the same game by the same object."""

import io
import os
import pickle
import sys
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

import cloudpickle

from rulespec import Spec, System
from rulespec._base.neighbours import beside
from rulespec._loading import find_spec

_SPEC_FILE = "rulespec_spec_"  # begins the name of a module that `load` has made of a file

Key = tuple[int, int]


class Courier:
    """One for each end. A system or a spec travels once, and is only named from then on.

    So a result's game is the very one that was given, and partial results are small.
    """

    def __init__(self) -> None:
        self._things: dict[Key, System | Spec] = {}
        self._keys: dict[int, Key] = {}

    def pack(self, message: object) -> bytes:
        class Packer(pickle.Pickler):
            persistent_id = staticmethod(self._describe)

        parcel = io.BytesIO()
        Packer(parcel, pickle.HIGHEST_PROTOCOL).dump(message)
        return parcel.getvalue()

    def unpack(self, parcel: bytes) -> Any:
        class Unpacker(pickle.Unpickler):
            persistent_load = staticmethod(self._recognise)

        return Unpacker(io.BytesIO(parcel)).load()

    def _describe(self, thing: object) -> tuple[Any, ...] | None:
        if not isinstance(thing, System | Spec):
            return None
        if id(thing) in self._keys:
            return (self._keys[id(thing)],)
        key = os.getpid(), id(thing)
        self._keep(key, thing)
        if isinstance(thing, System):
            return key, System, *_values(thing)
        from_file = getattr(thing.define, "__module__", "").startswith(_SPEC_FILE)
        reference = f"{thing.file}:{thing.name}" if from_file else None
        return key, _revived, _with_code(thing), thing.file, reference, thing.identity

    def _recognise(self, description: tuple[Any, ...]) -> System | Spec:
        key, *recipe = description
        if recipe:
            self._keep(key, recipe[0](*recipe[1:]))
        return self._things[key]

    def _keep(self, key: Key, thing: System | Spec) -> None:
        self._things[key], self._keys[id(thing)] = thing, key


def _values(thing: System | Spec) -> tuple[Any, ...]:
    return tuple(getattr(thing, field.name) for field in fields(thing))


def _with_code(spec: Spec) -> bytes:
    """With its functions, as its file may have changed, or be a script or a notebook's cell."""

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, thing: object) -> Any:
            if isinstance(thing, Spec):
                return Spec, _values(thing)
            return super().reducer_override(thing)

    for name, module in list(sys.modules.items()):
        if name.startswith(_SPEC_FILE):  # no other process can import it
            cloudpickle.register_pickle_by_value(module)
    with suppress(Exception), io.BytesIO() as parcel:
        Packer(parcel).dump(spec)
        return parcel.getvalue()
    return b""


def _revived(code: bytes, file: str, reference: str | None, identity: bytes) -> Spec:
    try:
        with beside(os.path.dirname(os.path.abspath(file))):  # for the neighbours that it imports
            spec: Spec = pickle.loads(code)
    except Exception:
        if reference is None:
            raise
        spec = replace(find_spec(reference), identity=identity)
    return spec
