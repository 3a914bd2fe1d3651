"""Writes the models that the README's screens show into the current folder."""

import math
import random
from pathlib import Path


def write_flange():
    """Writes a flange with a hub, a bore and six bolt holes, in millimetres."""
    bolts, side = 6, 12  # Each bolt has a sector of the plate, with this many segments on each of its four sides.
    triangles = []

    def join(first, second):
        """Fills the band between two loops that have the same number of points."""
        for i in range(len(first)):
            triangles.append((first[i - 1], first[i], second[i]))
            triangles.append((first[i - 1], second[i], second[i - 1]))

    def polar(radius, step):
        angle = math.tau * step / (bolts * side)
        return radius * math.cos(angle), radius * math.sin(angle)

    def at_height(loop, z):
        return [(x, y, z) for x, y in loop]

    def ring(radius, z):
        return at_height([polar(radius, step) for step in range(bolts * side)], z)

    # The profile runs from the plate's top, over the hub and down the bore, to the plate's underside.
    profile = [(28, 10), (24, 10), (22, 32), (14, 32), (14, 0), (28, 0)]
    for start, end in zip(profile, profile[1:]):
        join(ring(*start), ring(*end))
    join(ring(50, 0), ring(50, 10))

    # Each bolt hole is joined to the border of its own sector of the plate.
    for bolt in range(bolts):
        first, last = bolt * side, (bolt + 1) * side
        border = [polar(50, first + i) for i in range(side)]
        border += [polar(50 - 22 * i / side, last) for i in range(side)]
        border += [polar(28, last - i) for i in range(side)]
        border += [polar(28 + 22 * i / side, first) for i in range(side)]
        x, y = polar(39, first + side / 2)
        start = math.atan2(y, x) - math.tau / 8
        angles = [start + math.tau * i / len(border) for i in range(len(border))]
        hole = [(x + 5.5 * math.cos(angle), y + 5.5 * math.sin(angle)) for angle in angles]
        join(at_height(border, 10), at_height(hole, 10))
        join(at_height(hole, 10), at_height(hole, 0))
        join(at_height(hole, 0), at_height(border, 0))

    lines = ["solid flange"]
    for triangle in triangles:
        vertices = [f"vertex {x:.6f} {y:.6f} {z:.6f}" for x, y, z in triangle]
        lines += ["facet normal 0 0 0", "outer loop", *vertices, "endloop", "endfacet"]
    write("flange.stl", [*lines, "endsolid flange"])


def write_village():
    """Writes a coloured point cloud of houses and trees beside a road and a river, in metres."""
    chance = random.Random(1991)
    uniform = chance.uniform
    points = []

    def add(x, y, z, color, light=1.0):
        """Adds a point. As in a real scan, its colour includes the daylight and some noise."""
        brightness = light * uniform(0.9, 1)
        red, green, blue = (round(channel * brightness) for channel in color)
        points.append(f"{x:.2f} {y:.2f} {z:.2f} {red} {green} {blue}")

    def add_ground():
        x, y = uniform(-32, 32), uniform(-24, 24)
        from_river = abs(x - 20 - 3 * math.sin(y / 7))
        if abs(y) < 2.5:
            add(x, y, 0, (170, 170, 170))
        elif from_river < 3.5:
            add(x, y, -0.5, (50, 120, 220))
        else:
            add(x, y, 0, (135, 185, 85), 0.88 + 0.12 * math.sin(x / 6 + y / 9) * math.cos(y / 5))

    def add_house(x, y, width, depth, eaves, ridge):
        for _ in range(4000):
            u, v = uniform(-1, 1), uniform(-1, 1)
            add(x + u * width / 2, y + v * depth / 2, ridge - abs(v) * (ridge - eaves), (215, 80, 50))
            side = chance.choice([-1, 1])
            for wall_u, wall_v, light in [(u, side, 1), (side, v, 0.68)]:
                top = ridge - abs(wall_v) * (ridge - eaves)
                add(x + wall_u * width / 2, y + wall_v * depth / 2, uniform(0, top), (255, 240, 205), light)

    def add_tree(x, y, height):
        for _ in range(2500):
            down, angle = math.sqrt(chance.random()), uniform(0, math.tau)
            radius, z = down * height / 3.5, height * (1 - down)
            light = 0.72 - 0.28 * math.cos(angle - 0.5)
            add(x + radius * math.cos(angle), y + radius * math.sin(angle), z, (40, 150, 80), light)

    for _ in range(90000):
        add_ground()
    add_house(-19, 11, 14, 9, 6, 11)
    add_house(1, 12, 14, 9, 7, 12)
    add_house(11, 12, 5, 5, 16, 21)
    add_house(-17, -12, 12, 8, 4, 8)
    add_house(4, -12, 11, 8, 4, 8)
    for tree in [(-28, 20, 15), (-10, 20, 16), (28, 17, 13), (28, -18, 10), (-28, -16, 10)]:
        add_tree(*tree)

    header = ["ply", "format ascii 1.0", f"element vertex {len(points)}"]
    header += [f"property float {axis}" for axis in "xyz"]
    header += [f"property uchar {channel}" for channel in ["red", "green", "blue"]]
    write("village.ply", [*header, "end_header", *points])


def write_pipe():
    """Writes the speed of a jet that meanders along a round pipe, on a structured grid."""
    rings, spokes, slices = 16, 49, 80
    points, speeds = [], []
    for k in range(slices):
        for j in range(spokes):
            for i in range(rings):
                radius, angle = i / (rings - 1), math.tau * j / (spokes - 1)
                x, y, z = 4.5 * k / (slices - 1), radius * math.cos(angle), radius * math.sin(angle)
                center, width = 0.11 * x * math.sin(2.8 * x), 0.3 + 0.07 * x
                jet = math.exp(-(y**2 + (z - center) ** 2) / width**2)
                points.append(f"{x:.4f} {y:.4f} {z:.4f}")
                speeds.append(f"{(12 - x) * (0.25 + 0.75 * jet) * (1 - radius**6):.3f}")
    header = ["# vtk DataFile Version 3.0", "A jet in a pipe", "ASCII", "DATASET STRUCTURED_GRID"]
    grid = [f"DIMENSIONS {rings} {spokes} {slices}", f"POINTS {len(points)} float", *points]
    field = [f"POINT_DATA {len(points)}", "SCALARS speed float", "LOOKUP_TABLE default", *speeds]
    write("pipe.vtk", header + grid + field)


def write_arm():
    """Writes a robot arm with four joints and two fingers, in metres."""

    def visual(shape, z, y=0, roll=0):
        return f'<visual><origin xyz="0 {y} {z}" rpy="{roll} 0 0"/><geometry>{shape}</geometry></visual>'

    def cylinder(radius, length, z, roll=0):
        return visual(f'<cylinder radius="{radius}" length="{length}"/>', z, roll=roll)

    def box(size, z, y=0):
        return visual(f'<box size="{size}"/>', z, y)

    def link(name, *visuals):
        return f'<link name="{name}">{"".join(visuals)}</link>'

    def joint(name, parent, child, z, axis, limit):
        return (
            f'<joint name="{name}" type="revolute"><parent link="{parent}"/><child link="{child}"/>'
            f'<origin xyz="0 0 {z}"/><axis xyz="{axis}"/>'
            f'<limit lower="{-math.radians(limit)}" upper="{math.radians(limit)}"/></joint>'
        )

    across = math.pi / 2
    fingers = [box("0.02 0.04 0.1", 0.15, y) for y in (-0.05, 0.05)]
    elements = [
        link("base", cylinder(0.17, 0.05, 0.025)),
        link("turret", cylinder(0.1, 0.12, 0.06)),
        link("upper_arm", cylinder(0.085, 0.17, 0, across), box("0.09 0.1 0.4", 0.2)),
        link("forearm", cylinder(0.07, 0.15, 0, across), box("0.07 0.08 0.4", 0.2)),
        link("hand", cylinder(0.05, 0.11, 0, across), box("0.05 0.15 0.04", 0.08), *fingers),
        joint("waist", "base", "turret", 0.05, "0 0 1", 170),
        joint("shoulder", "turret", "upper_arm", 0.18, "0 1 0", 90),
        joint("elbow", "upper_arm", "forearm", 0.4, "0 1 0", 150),
        joint("wrist", "forearm", "hand", 0.4, "0 1 0", 120),
    ]
    write("arm.urdf", ['<robot name="arm">', *elements, "</robot>"])


def write(name, lines):
    Path(name).write_text("\n".join(lines) + "\n")


write_flange()
write_village()
write_pipe()
write_arm()
