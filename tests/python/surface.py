"""The public surface of this build, one fact a line.

Run it at each release, to add what is new to tests/promises/surface.txt. It removes nothing:

    PYTHONPATH=build/release/python /usr/bin/python3 tests/python/surface.py
"""

import inspect
import json
import os
import re
import subprocess
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import esker

ROOT = Path(__file__).resolve().parents[2]
PROMISED = ROOT / "tests/promises/surface.txt"
STORED = ROOT / "tests/promises/version-1"
PROGRAM = Path(os.environ.get("ESKER", ROOT / "build/release/bin/esker")).resolve()

LAND = "world = {size = 320, resolution = 33}\nlayer = [{op = 'noise', name = 'hills'}]"
# The report's name, and a command that gives it.
COMMANDS = {
    "new": "new",
    "info": "info land.toml",
    "info-planet": f"info '{STORED}/planet.toml' --resolution 9",
    "heights": "build land.toml -o a.png",
    "tiles": "build land.toml -o t.r32 --tile 17",
    "normals": "build land.toml -o n.png --field normal",
    "mesh": "build land.toml -o a.stl --max-error 9",
    "meshes": "build land.toml -o a.obj --tile 17 --lods 1",
    "target": "build land.toml -o scene --for unity",
    "cesium": f"build '{STORED}/planet.toml' -o map --for cesium --levels 0-0",
    "3dtiles": f"build '{STORED}/planet.toml' -o town --for 3dtiles",
    "seeds": "build land.toml -o 'set/{seed}.r32' --seeds 1-2",
    "render": "render land.toml -o map.png --size 200",
    "compare": "compare land.toml -o sheet.png --size 200",
    "ops": "ops noise",
}
ROUTES = ["/", "/layer.json", "/0/0/0.terrain", "/tileset.json"]
ROUTES += [f"/{kind}/{name}" for kind in ("terrain-rgb", "terrarium") for name in ("tiles.json", "0/0/0.png")]


def output_of(*words, **keys):
    return subprocess.run(words, stdout=subprocess.PIPE, text=True, check=True, **keys).stdout


def statements(code):
    code = re.sub(r"//.*|/\*[\s\S]*?\*/|^#.*", "", code, flags=re.M)
    return [" ".join(part.split()) for part in code.split(";") if part.strip()]


def c():
    header = (ROOT / "include/esker/esker.h").read_text()
    yield from re.findall(r"ESKER_\w+ = \d+", header)
    for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", header, re.S):
        yield f"struct {name} {{ {'; '.join(statements(body))} }}"
    yield from (each for each in statements(header) if each.endswith(")"))


def cpp():
    header = (ROOT / "include/esker/esker.hpp").read_text()
    # Callers compile a struct's layout in, so its members are one fact: none may be added.
    for name, body in re.findall(r"^struct (?:ESKER_API )?(\w+) \{(.*?)^\};", header, re.S | re.M):
        body = re.sub(r"^  (Value\(|friend ).*", "", body, flags=re.M)
        yield f"struct {name} {{ {'; '.join(each for each in statements(body) if not each.endswith(') const'))} }}"
    for name, body in re.findall(r"^class ESKER_API (\w+) .*?public:(.*?)(?:private:|^\};)", header, re.S | re.M):
        yield from (f"{name}: {each}" for each in statements(body))


def symbols():
    for line in output_of("nm", "-DCj", "--defined-only", PROGRAM.parents[1] / "lib/libesker.so.1").splitlines():
        yield re.split(r"[(\[]", line)[0]


def parameters(name, function):
    listed = list(inspect.signature(function).parameters.values())
    yield f"{name} needs {sum(p.default is p.empty and p.kind < p.VAR_KEYWORD for p in listed)}"
    for place, p in enumerate(listed):
        forms = {p.POSITIONAL_ONLY: place, p.POSITIONAL_OR_KEYWORD: f"{place} or {p.name}", p.VAR_KEYWORD: "**"}
        if p.name != "self":
            yield f"{name}({forms.get(p.kind, p.name)}{'' if p.default is p.empty else f' = {p.default!r}'})"


def python():
    for name in esker.__all__:
        thing = getattr(esker, name)
        if isinstance(thing, type) and issubclass(thing, Exception):
            yield from (f"{name} is {base.__name__}" for base in thing.__bases__)
            continue
        yield from parameters(name, thing)
        for member in dir(thing) if isinstance(thing, type) else []:
            if member.startswith("_") and member not in ("__array__", "__getitem__", "__iter__", "__len__"):
                continue
            value = getattr(thing, member)
            yield from parameters(f"{name}.{member}", value) if callable(value) else [f"{name}.{member}"]


def flags():
    for command in re.findall(r"^  (\w+) ", output_of(PROGRAM, "--help").split("Subcommands:")[1], re.M):
        for names in re.findall(r"^  (-\S+)", output_of(PROGRAM, command, "--help"), re.M):
            yield from (f"{command} {name}" for name in names.split(",") if name not in ("-h", "--help"))


def keys():
    for op in json.loads(output_of(PROGRAM, "ops", "--json")):
        yield from (f"{op['name']} runs on {world}" for world in ("flat", "planet") if op[world])
        yield from (f"{op['name']} gives {field}" for field in op["outputs"])
        for key in op["parameters"]:
            name = f"{op['name']}.{key['name']}"
            default = "required" if key["required"] else json.dumps(key["default"])
            yield f"{name}: {key['type']}{' in ' + key['unit'] if key['unit'] else ''} = {default}"
            yield from (f"{name} takes {choice}" for choice in key["choices"] or [])
    # The other tables are only in the reference, which another test holds to the code.
    for section in (ROOT / "docs/reference.md").read_text().split("\n## ")[1:]:
        table = section.split("\n")[0]
        if not table[0].islower():
            for name, default in re.findall(r"^\| `(\w+)` \|[^|]*\| ([^|]*) \|", section, re.M):
                yield f"{table} {name} = {default or 'null'}"


def shapes(name, value):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from shapes(f"{name}.{key}", item)
    elif isinstance(value, list) and value:
        yield from shapes(f"{name}[]", value[0])
    else:
        kind = {str: ": text", bool: ": boolean", int: ": number", float: ": number"}
        yield name + kind.get(type(value), "")


def reports():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "land.toml").write_text(LAND)
        for report, command in COMMANDS.items():
            yield from shapes(report, json.loads(output_of(f"'{PROGRAM}' {command} --json", shell=True, cwd=folder)))
        yield from shapes("sidecar", json.loads((folder / "a.png.json").read_text()))
        yield "manifest.csv " + (folder / "set/manifest.csv").read_text().splitlines()[0]


def routes():
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    command = [PROGRAM, "serve", STORED / "planet.toml", "--port", "0", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            report = json.loads(server.stdout.readline())
            yield from shapes("serve", report)
            for route in ROUTES:
                try:
                    with opener.open(report["url"] + route[1:]) as answer:
                        yield f"GET {route} {answer.headers.get_content_type()}"
                except urllib.error.HTTPError:
                    continue  # So its line is missed.
        finally:
            server.terminate()


PARTS = {part.__name__: part for part in (c, cpp, symbols, python, flags, keys, reports, routes)}


def facts(part):
    return {f"{part} {fact}" for fact in PARTS[part]()}


if __name__ == "__main__":
    lines = set(PROMISED.read_text().splitlines()).union(*map(facts, PARTS))
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(lines)))
