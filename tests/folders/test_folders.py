"""Folders depend one way, and each library stays where it belongs. It reads the sources, and needs no build."""

import ast
import graphlib
import posixpath
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# A folder may use those on earlier rows. Among its own sub-folders any use will do, short of a cycle.
CORE = [
    ["src/core"],
    ["src/hydrology"],
    ["src/engine"],
    ["src/ops"],
    ["src/mesh", "src/globe"],
    ["src/recipe"],
    ["src/api"],
]
PROGRAM = [
    *CORE,
    ["src/platform"],
    ["src/formats"],
    ["src/import"],
    ["src/city"],
    ["src/render"],
    ["src/targets"],
    ["src/commands"],
    ["apps/server"],
    ["apps/cli", "apps/reference", "python"],
]
PUBLIC = "include/esker"  # It uses nothing of ours, and only src/api and what follows use it.
PAGE = [
    ["studio/src/api", "studio/src/style", "studio/src/widgets"],
    ["studio/src/recipe"],
    ["studio/src/state", "studio/src/views"],
    ["studio/src/panels", "studio/src/dialogs"],
    ["studio/src/app"],
    ["studio/src/main.ts"],
]

# Uses that the order would allow: the user, the file used, and why not.
BARRED = [
    (
        r"(?!src/ops/|src/import/)",
        r"src/ops/(?!registry\.h|heightmap/)",
        "ops are reached through the registry",
    ),
    (r"(?!src/formats/gdal/)", r"src/formats/gdal/", "that is a module, loaded on first use"),
    (r"(?!apps/server/listener/)", r"apps/server/listener/", "that is a module, loaded on first use"),
    (r"src/city/", r"src/formats/(?!footprints\.h|gis\.h)", "cities know no pixels"),
    (r"src/(?!api/|commands/)", PUBLIC, "the public headers are implemented in src/api"),
]

# A library's headers, and the only places that may include them.
HOMES = {
    r"gdal|cpl_|ogr|geos": ("src/formats/gdal/",),
    r"httplib": ("apps/server/listener/",),
    r"(oneapi/)?tbb/": ("src/core/tbb_executor.cpp", "python/"),
    r"png|spng|zlib|isa-l|[oO]pen[eE][xX][rR]|Imf": ("src/formats/",),
    r"sys/|arpa/|(unistd|fcntl|dlfcn|link|spawn|malloc|poll|pthread|strings|windows)\.h|csignal$": ("src/platform/",),
    r"nlohmann/|stb_|utf8": tuple(f"{folder}/" for row in PROGRAM[len(CORE) :] for folder in row),
    r"toml": ("src/recipe/",),
    r"CLI/": ("apps/cli/",),
    r"pybind11/": ("python/",),
    r"\w*intrin\.h|arm_neon|random$": (),
}

# These differ from one system to another, so they may not help to make heights.
HEIGHTS = ("src/core/", "src/hydrology/", "src/engine/", "src/ops/", "src/import/")
INEXACT = re.compile(
    r"\bstd::(a?(sin|cos|tan)h?|atan2|exp(2|m1)?|log(2|10|1p)?|pow|hypot|cbrt|erfc?|lerp|fma)f?\("
    r"|\b(Neg)?Mul(Add|Sub)\(|\bApproximateReciprocal"
)


def read_sources():
    paths = [path for top in ("src", "include", "apps", "python", "studio/src") for path in (ROOT / top).rglob("*")]
    kinds = (".c", ".cpp", ".h", ".hpp", ".ts")
    return {path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths if path.suffix in kinds}


def uses_of(path, sources):
    """Our own files that this one includes or imports, and the other headers."""
    here = posixpath.dirname(path)
    text = sources[path]
    names = re.findall(r'\b(?:from |import |import\()"(\.[^"]*)"', text) if path.endswith(".ts") else []
    ours = [posixpath.normpath(f"{here}/{name}") for name in names]
    others = []
    for name in re.findall(r'^\s*#\s*include\s*["<]([^">]*)', text, re.MULTILINE):
        places = [posixpath.normpath(f"{base}/{name}") for base in (here, "src", "apps", "include")]
        found = [place for place in places if place in sources]
        (ours if found else others).append(found[0] if found else name)
    return ours, others


def place_of(path):
    """The table, row and entry that hold a file."""
    for table in (PROGRAM, PAGE):
        for number, row in enumerate(table):
            for folder in row:
                if f"{path}/".startswith(f"{folder}/"):
                    return table, number, folder
    return None


def objection(user, used):
    if user.startswith(PUBLIC):
        return None if used.startswith(PUBLIC) else "the public headers stand alone"
    for users, files, reason in BARRED:
        if re.match(users, user) and re.match(files, used):
            return reason
    if place_of(user) and place_of(used):
        (table, row, folder), (used_table, used_row, used_folder) = place_of(user), place_of(used)
        if used_folder != folder and (used_table is not table or used_row >= row):
            return f"{used_folder} does not come before {folder}"
    return None


def faults_of(sources):
    faults = []
    folders = graphlib.TopologicalSorter()
    for path, text in sorted(sources.items()):
        if not place_of(path) and not path.startswith(PUBLIC):
            faults.append(f"{path} is in a folder that has no place in the order")
        ours, others = uses_of(path, sources)
        for used in ours:
            if reason := objection(path, used):
                faults.append(f"{path} uses {used}, but {reason}")
            elif posixpath.dirname(used) != posixpath.dirname(path):
                folders.add(posixpath.dirname(path), posixpath.dirname(used))
        for name in others:
            if any(re.match(headers, name) and not path.startswith(homes) for headers, homes in HOMES.items()):
                faults.append(f"{path} includes {name}, which does not belong there")
        if path.startswith(HEIGHTS) and (call := INEXACT.search(re.sub("//.*", "", text))):
            faults.append(f"{path} calls {call[0].rstrip('(')}, whose bits vary: see core/maths.h")
    try:
        folders.prepare()
    except graphlib.CycleError as error:
        faults.append("folders form a cycle: " + " is used by ".join(error.args[1]))
    return faults


def import_cycle(modules):
    """Among the Python package's modules, given as text by name. An import in a function, or for types, counts too."""
    graph = graphlib.TopologicalSorter()
    for name, text in modules.items():
        for node in ast.walk(ast.parse(text)):
            if isinstance(node, ast.Import):
                paths = [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                origin = f"esker.{node.module or ''}".rstrip(".") if node.level else node.module
                paths = [f"{origin}.{alias.name}" for alias in node.names]
            else:
                continue
            for package, _, rest in (path.partition(".") for path in paths):
                used = rest.partition(".")[0]
                if package == "esker" and used != "_native":
                    graph.add(name, used if used in modules else "__init__")
    try:
        graph.prepare()
    except graphlib.CycleError as error:
        return set(error.args[1])
    return set()


class PythonPackage(unittest.TestCase):
    def test_no_module_imports_one_that_imports_it(self):
        modules = {path.stem: path.read_text("utf-8") for path in (ROOT / "python/esker").glob("*.py")}
        self.assertIn("_terrain", modules)
        self.assertEqual(import_cycle(modules), set())

    def test_each_form_of_import_is_seen(self):
        sound = {"__init__": "from ._a import A", "_a": "from . import _b, _native", "_b": "import os"}
        self.assertEqual(import_cycle(sound), set())
        for line in [
            "from ._a import A",
            "def late():\n    from . import _a",
            "if TYPE_CHECKING:\n    from esker._a import A",
            "import esker._a",
            "from . import A",
        ]:
            with self.subTest(line=line):
                self.assertLessEqual({"_a", "_b"}, import_cycle(sound | {"_b": line}))


class Folders(unittest.TestCase):
    maxDiff = None

    def test_the_sources_keep_the_rules(self):
        sources = read_sources()
        self.assertEqual(faults_of(sources), [])
        listed = {folder for row in PROGRAM + PAGE for folder in row} - {"studio/src/style"}
        self.assertEqual({place[2] for place in map(place_of, sources) if place}, listed)

    def test_each_kind_of_wrong_use_is_caught(self):
        sound = {
            "include/esker/esker.h": "",
            "src/core/grid.h": "",
            "src/formats/png.h": '#include "core/grid.h"',
            "src/formats/gdal/module.h": "#include <gdal.h>",
            "src/engine/recipe.h": "",
            "src/ops/noise/fractal.h": "// Unlike std::pow(2, x).",
            "src/ops/planes/plane.h": '#include "ops/noise/fractal.h"',
            "src/mesh/scan.h": "",
            "apps/server/http.h": "",
            "studio/src/app/shell.ts": "",
        }
        self.assertEqual(faults_of(sound), [])
        for path, line, words in [
            ("src/engine/new.cpp", '#include "formats/png.h"', "src/formats does not come before src/engine"),
            ("src/core/new.cpp", "#include <formats/png.h>", "src/formats does not come before src/core"),
            ("src/core/new.cpp", '#include "../mesh/scan.h"', "src/mesh does not come before src/core"),
            ("src/globe/new.cpp", '#include "mesh/scan.h"', "src/mesh does not come before src/globe"),
            ("src/globe/new.cpp", '#include "server/http.h"', "apps/server does not come before src/globe"),
            ("src/city/new.cpp", '#include "formats/png.h"', "no pixels"),
            ("src/ops/noise/new.cpp", '#include "ops/planes/plane.h"', "cycle"),
            ("src/recipe/new.cpp", '#include "ops/noise/fractal.h"', "through the registry"),
            ("src/formats/new.cpp", '#include "formats/gdal/module.h"', "module"),
            ("src/formats/new.cpp", "#include <gdal_priv.h>", "does not belong"),
            ("src/formats/new.cpp", "#include <unistd.h>", "does not belong"),
            ("src/recipe/new.cpp", "#include <nlohmann/json.hpp>", "does not belong"),
            ("src/targets/new.cpp", '#include "esker/esker.h"', "implemented in src/api"),
            ("include/esker/new.h", '#include "core/grid.h"', "stand alone"),
            ("src/ops/new.cpp", "double y = std::sin(x);", "std::sin"),
            ("src/new/new.cpp", "", "no place"),
            ("studio/src/panels/new.ts", 'import {\n  start,\n} from "../app/shell.ts";', "does not come before"),
        ]:
            with self.subTest(path=path, line=line):
                faults = faults_of(sound | {path: line})
                self.assertEqual(len(faults), 1, faults)
                self.assertIn(words, faults[0])


if __name__ == "__main__":
    unittest.main()
