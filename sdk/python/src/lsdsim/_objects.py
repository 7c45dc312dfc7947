"""Objects, and how they are drawn."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from lsdsim._errors import Error
from lsdsim._fields import Field
from lsdsim._values import JSON, Path, Source, as_array, without_none


@dataclass(frozen=True)
class Shape:
    """One of the meshes that an object is drawn as. Its pose is in the object's frame, with a quaternion x, y, z, w."""

    mesh: Path
    scale: ArrayLike | None = None
    color: ArrayLike | None = None
    position: ArrayLike | None = None
    rotation: ArrayLike | None = None


class Objects:
    """A group of objects that share fields. `Sim.objects` makes one. `oids` has their names, in the order of a field's rows."""

    def __init__(self, oids: Sequence[str], first: int, add_field: Callable[[Field], None]) -> None:
        self.oids = tuple(oids)
        self._rows = range(first, first + len(oids))
        self._add_field = add_field

    def field(
        self,
        name: str,
        source: Source,
        *,
        unit: str | None = None,
        step: float | None = None,
        system: str | None = None,
        dtype: DTypeLike | None = None,
        solver_memory: bool = False,
    ) -> None:
        """Declare a field with one row for each of these objects. The arguments are those of `Sim.field`.

        lsd draws the fields `position`, `rotation` (a quaternion x, y, z, w), `scale`, `color` and `enabled`.
        """
        self._add_field(Field(name, source, dtype, self._rows, unit=unit, step=step, system=system, solver_memory=solver_memory))


def declare_objects(
    oids: Sequence[str],
    mesh: Path | Sequence[Path] | None,
    scale: ArrayLike | None,
    color: ArrayLike | None,
    shapes: Sequence[Iterable[Shape]] | None,
) -> list[JSON]:
    """Return each object's declaration. The mesh, the scale and the colour may be one for all, or one for each."""
    count = len(oids)
    meshes = [mesh] * count if mesh is None or isinstance(mesh, str | os.PathLike) else mesh
    # Three numbers are one scale, and not three objects' sizes.
    scales = [scale] * count if np.shape(scale) in ((), (3,)) else np.asarray(scale)  # type: ignore[arg-type]
    colors = [color] * count if np.ndim(color) < 2 else np.asarray(color)  # type: ignore[arg-type]
    shape_lists = [()] * count if shapes is None else shapes
    for what, values in (("mesh", meshes), ("scale", scales), ("color", colors), ("shapes", shape_lists)):
        if len(values) != count:
            raise Error(f"{what}= has {len(values)} entries for {count} objects")
    return [
        without_none(oid=oid, **appearance(meshes[i], scales[i], colors[i]), shapes=[_shape(s) for s in shape_lists[i]] or None)
        for i, oid in enumerate(oids)
    ]


def appearance(mesh: Path | None, scale: ArrayLike | None, color: ArrayLike | None) -> JSON:
    """Return the keys that say how an object, a shape or a table's row is drawn."""
    scales = _numbers("scale", scale, (1, 3))
    colors = _numbers("color", color, (3, 4))
    return without_none(
        mesh=None if mesh is None else os.fspath(mesh),
        scale=scales and scales * (3 // len(scales)),
        color=colors and [*colors, 1.0][:4],
    )


def _shape(shape: Shape) -> JSON:
    pose = without_none(position=_numbers("position", shape.position, (3,)), rotation=_numbers("rotation", shape.rotation, (4,)))
    return appearance(shape.mesh, shape.scale, shape.color) | pose


def _numbers(what: str, value: ArrayLike | None, counts: tuple[int, ...]) -> list[float] | None:
    if value is None:
        return None
    numbers = as_array(f"{what}=", value).ravel()
    if len(numbers) not in counts or not np.isfinite(numbers).all():
        raise Error(f"{what}= needs {' or '.join(map(str, counts))} finite numbers, and is {numbers}")
    return [float(number) for number in numbers]
