"""Robots that lsd and MuJoCo each read from the same URDF file: PyBullet's, and seeded random ones."""

import json
from importlib.resources import files
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import mujoco
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

RATE = 500
REAL = {
    "panda": "franka_panda/panda.urdf",
    "iiwa": "kuka_iiwa/model.urdf",
    "a1": "a1/a1.urdf",
    "laikago": "laikago/laikago_toes_zup.urdf",
}


def numbers(values: Array) -> str:
    return " ".join(map(repr, values.tolist()))


def inertia_attributes(tensor: Array) -> dict[str, str]:
    return {"i" + "xyz"[a] + "xyz"[b]: str(tensor[a, b]) for a in range(3) for b in range(a, 3)}


def random_urdf(seed: int) -> str:
    """A tree of eight links, with turned frames, slanted axes and full inertia tensors."""
    rng = np.random.default_rng(seed)

    def origin(reach: float) -> str:
        return f'<origin xyz="{numbers(rng.uniform(-reach, reach, 3))}" rpy="{numbers(rng.uniform(-3, 3, 3))}"/>'

    parts = ['<link name="link0"/>']
    kinds = ["revolute", *rng.permutation(["revolute", "revolute", "continuous", "continuous", "prismatic", "fixed", "fixed"])]
    for i, kind in enumerate(kinds, 1):
        mass = rng.uniform(0.3, 3)
        points = rng.normal(0, 0.08, (6, 3))  # six point masses have a tensor that a body can have
        tensor = mass / 6 * (np.sum(points**2) * np.eye(3) - points.T @ points)
        inertia = " ".join(f'{name}="{value}"' for name, value in inertia_attributes(tensor).items())
        axis = rng.normal(size=3)
        limit = {"revolute": 'lower="-3" upper="2.5"', "prismatic": 'lower="-0.2" upper="0.3"'}.get(kind, "")
        parts.append(f"""
            <link name="link{i}"><inertial>{origin(0.1)}<mass value="{mass}"/><inertia {inertia}/></inertial></link>
            <joint name="joint{i}" type="{kind}">
              <parent link="link{rng.integers(max(i - 2, min(i - 1, 1)), i)}"/><child link="link{i}"/>{origin(0.2)}
              <axis xyz="{numbers(axis / np.linalg.norm(axis))}"/><limit {limit} effort="1000" velocity="10"/>
              <dynamics damping="{rng.uniform(20, 40) if kind == "prismatic" else rng.uniform(0, 0.1)}"/>
            </joint>""")
    return f'<robot name="random">{"".join(parts)}</robot>'


def turn_inertia(inertial: ElementTree.Element) -> None:
    """Write a link's tensor in the link's own axes. MuJoCo ignores the rpy of an <inertial>."""
    origin, inertia = inertial.find("origin"), inertial.find("inertia")
    if origin is None or inertia is None:
        return
    quaternion, matrix = np.zeros(4), np.zeros((3, 3))
    mujoco.mju_euler2Quat(quaternion, np.array(origin.attrib.pop("rpy", "0 0 0").split(), float), "XYZ")
    mujoco.mju_quat2Mat(matrix.ravel(), quaternion)
    tensor = np.array([[inertia.attrib["i" + min(a + b, b + a)] for a in "xyz"] for b in "xyz"], float)
    inertia.attrib = inertia_attributes(matrix @ tensor @ matrix.T)


def read_in_mujoco(robot: ElementTree.Element) -> Any:
    """Return MuJoCo's specification of a robot, which keeps its fixed links, and does not collide with itself."""
    for link in robot.findall("link"):  # MuJoCo does not find package:// paths, and no comparison needs a mesh
        for shape in link.findall("visual") + link.findall("collision"):
            if shape.find("geometry/mesh") is not None:
                link.remove(shape)
    for inertial in robot.iter("inertial"):
        turn_inertia(inertial)
    ElementTree.SubElement(ElementTree.SubElement(robot, "mujoco"), "compiler", fusestatic="false")
    spec = mujoco.MjSpec.from_string(ElementTree.tostring(robot, encoding="unicode"))
    for geom in spec.geoms:
        geom.conaffinity = 0
    return spec


class Robot:
    """A URDF file, and MuJoCo's reading of it."""

    def __init__(self, name: str) -> None:
        """The name is a key of REAL, or a seed."""
        if name in REAL:
            self.path = Path(str(files("pybullet_data") / REAL[name]))
        else:
            self.path = Path("random.urdf").absolute()
            self.path.write_text(random_urdf(int(name)))
        self.rng = np.random.default_rng(list(name.encode()))
        root = ElementTree.parse(self.path).getroot()
        self.links = [link.attrib["name"] for link in root.findall("link")]
        # Each follower of these robots has the position of its leader.
        self.leaders = {j.attrib["name"]: m.attrib["joint"] for j in root.findall("joint") for m in j.findall("mimic")}
        self.spec = read_in_mujoco(root)
        for follower, leader in self.leaders.items():
            self.spec.add_equality(type=mujoco.mjtEq.mjEQ_JOINT, name1=follower, name2=leader).data[:2] = 0, 1
        self.joints: list[str] = [joint.name for joint in self.spec.joints]
        self.driven = [joint for joint in self.joints if joint not in self.leaders]

    def random_positions(self, share: float = 1) -> dict[str, float]:
        """Draw each joint's position from the middle share of its range."""
        positions = {}
        for joint in self.spec.joints:
            low, high = joint.range if joint.range[0] < joint.range[1] else (-7, 7)
            positions[joint.name] = float((low + high) / 2 + share * (high - low) * self.rng.uniform(-0.5, 0.5))
        return {joint: positions[self.leaders.get(joint, joint)] for joint in self.joints}

    def start(self, positions: dict[str, float]) -> dict[str, float]:
        """Return the parameter `start` for some positions."""
        return {joint: positions[joint] for joint in self.driven}

    def write_scene(self, params: dict[str, Any], *members: dict[str, Any], substeps: int = 1) -> str:
        robot = {"id": "robot", "robot": str(self.path), "params": params}
        scene = {"edition": 2, "rate": RATE, "substeps": substeps, "duration": "20s", "members": [robot, *members]}
        Path("scene.yaml").write_text(json.dumps(scene))
        return "scene.yaml"


def posed(model: Any, positions: dict[str, float]) -> Any:
    """Return MuJoCo's data for a robot that is at rest at some positions."""
    data = mujoco.MjData(model)
    for joint, position in positions.items():
        data.joint(joint).qpos = position
    mujoco.mj_forward(model, data)
    return data
