#!/usr/bin/env python3
"""Measures how long samplescope takes to load large models, and how much memory it needs.

    scripts/load-bench.py target/release/samplescope

It writes GLB files (uncompressed, indexed, with normals and UVs) to a temporary folder, renders
each a few times, and prints a Markdown table of the medians. Memory is the process's peak
resident size, less that of a model of two triangles. Linux only.
"""

import argparse
import json
import math
import os
import statistics
import struct
import subprocess
import sys
import tempfile
from array import array
from pathlib import Path

MIB = 1 << 20
# Name: columns and rows of a grid of two triangles a cell, and the nodes that draw it.
CASES = {
    "empty": (1, 1, 1),
    "1M": (1000, 500, 1),
    "10M": (2500, 2000, 1),
    "nodes": (4, 4, 10_000),
}
MATERIALS = 4


def vertex_row(columns, rows, row):
    """Position, normal and UV along one row of a rippled unit square."""
    v = row / rows
    for column in range(columns + 1):
        u = column / columns
        slope = 0.4 * math.cos(20 * u)
        length = math.hypot(slope, 1)
        yield from (u, 0.02 * math.sin(20 * u), v, -slope / length, 1 / length, 0, u, v)


def index_row(columns, row):
    for a in range(row * (columns + 1), row * (columns + 1) + columns):
        b = a + columns + 1
        yield from (a, b, a + 1, a + 1, b, b + 1)


def describe(columns, rows, nodes):
    """The glTF JSON. Neighbouring nodes differ in material, so that draws cannot just be merged."""
    vertices, indices = (columns + 1) * (rows + 1), 6 * columns * rows
    side, meshes = math.isqrt(nodes), min(nodes, MATERIALS)
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}
    floats = {"bufferView": 0, "componentType": 5126, "count": vertices}
    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(nodes))}],
        "nodes": [
            {"mesh": k % meshes, "translation": [1.1 * (k % side), 0, 1.1 * (k // side)]}
            for k in range(nodes)
        ],
        "meshes": [{"primitives": [{**primitive, "material": k}]} for k in range(meshes)],
        "materials": [
            {"pbrMetallicRoughness": {"baseColorFactor": [0.8, 0.2 * k, 0.1, 1], "metallicFactor": 0}}
            for k in range(meshes)
        ],
        "accessors": [
            {**floats, "type": "VEC3", "min": [0, -0.02, 0], "max": [1, 0.02, 1]},
            {**floats, "type": "VEC3", "byteOffset": 12},
            {**floats, "type": "VEC2", "byteOffset": 24},
            {"bufferView": 1, "componentType": 5125, "count": indices, "type": "SCALAR"},
        ],
        "bufferViews": [
            {"buffer": 0, "byteLength": 32 * vertices, "byteStride": 32},
            {"buffer": 0, "byteOffset": 32 * vertices, "byteLength": 4 * indices},
        ],
        "buffers": [{"byteLength": 32 * vertices + 4 * indices}],
    }


def write_glb(path, columns, rows, nodes):
    """Writes row by row: a child's peak memory starts from its parent's, which must stay small."""
    gltf = describe(columns, rows, nodes)
    text, size = json.dumps(gltf).encode(), gltf["buffers"][0]["byteLength"]
    text += b" " * (-len(text) % 4)
    with open(path, "wb") as file:
        file.write(struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + size, len(text), b"JSON"))
        file.write(text + struct.pack("<I4s", size, b"BIN\0"))
        for row in range(rows + 1):
            array("f", vertex_row(columns, rows, row)).tofile(file)
        for row in range(rows):
            array("I", index_row(columns, row)).tofile(file)


def render(binary, model):
    """The statistics of one run, with its peak memory in bytes."""
    stats = model.with_suffix(".json")
    command = [binary, "render", model, "--out", model.with_suffix(".png"), "--stats", stats]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        sys.exit(f"{binary} failed on {model.name} with status {child.returncode}")
    return {**json.loads(stats.read_text()), "peak": usage.ru_maxrss * 1024}


def measure(binary, model, runs):
    render(binary, model)  # Fills the driver's shader cache.
    results = [render(binary, model) for _ in range(runs)]
    medians = {key: statistics.median(r[key] for r in results) for key in ("load_ms", "peak")}
    return {**results[0], **medians, "size": model.stat().st_size}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("binary", help="the samplescope to measure")
    parser.add_argument("--runs", type=int, default=3, help="runs of each model (default: 3)")
    parser.add_argument("--skip", choices=list(CASES)[1:], action="append", default=[])
    arguments = parser.parse_args()
    print("| model | triangles | file, MiB | load, ms | memory, MiB | memory / file | draws |")
    print("|---|--:|--:|--:|--:|--:|--:|", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in (name for name in CASES if name not in arguments.skip):
            model = Path(folder, f"{name}.glb")
            write_glb(model, *CASES[name])
            result = measure(arguments.binary, model, arguments.runs)
            if name == "empty":
                empty = result
                continue
            extra, size = result["peak"] - empty["peak"], result["size"]
            print(
                f"| {name} | {result['triangles']:,} | {size / MIB:.1f} | {result['load_ms']:.0f} "
                f"| {extra / MIB:.0f} | {extra / size:.1f} | {result['draw_calls']} |",
                flush=True,
            )
    print(f"\nThe empty scene takes {empty['peak'] / MIB:.0f} MiB on {empty['renderer']}.")


if __name__ == "__main__":
    main()
