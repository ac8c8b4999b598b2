"""Installs esker in every way, outside the checkout, and has each copy do one job on a GeoTIFF.

It needs a finished build in build/release, and scikit-build-core in build/conda/packaging or the folder $SCIKIT_BUILD.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import urllib.request
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
from osgeo import gdal, osr

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/release"
BACKEND = os.environ.get("SCIKIT_BUILD", ROOT / "build/conda/packaging")
# Builds get the caller's environment. What they made runs in this one.
BARE = {"PATH": "/usr/bin:/bin"}
PLACE = (500_000, 30, 0, 5_200_000, 0, -30)
PYTHON_JOB = "import sys, esker; esker.load(sys.argv[1]).write(sys.argv[2])"

gdal.UseExceptions()


@cache
def scratch():
    return Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="esker-"))).resolve()


def new_folder():
    return Path(tempfile.mkdtemp(dir=scratch()))


def attempt(*words, cwd=None, env=None):
    return subprocess.run([str(word) for word in words], cwd=cwd or scratch(), env=env, capture_output=True, text=True)


def run(*words, **where):
    done = attempt(*words, **where)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(done.args)} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


@cache
def repository():
    """The working tree as a git repository of its own, with nothing built or fetched in it."""
    folder = scratch() / "repository"
    for name in run("git", "ls-files", "-coz", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    run("git", "init", "-b", "main", cwd=folder)
    run("git", "add", ".", cwd=folder)
    run("git", "-c", "user.name=test", "-c", "user.email=", "commit", "--no-gpg-sign", "-m", "All", cwd=folder)
    return folder


def job_folder():
    folder = new_folder()
    shutil.copy(ROOT / "tests/packages/job.toml", folder)
    y, x = np.mgrid[:65, :65]
    model = gdal.GetDriverByName("GTiff").Create(str(folder / "model.tif"), 65, 65, 1, gdal.GDT_Float32)
    model.SetGeoTransform(PLACE)
    model.SetProjection("EPSG:32632")
    model.GetRasterBand(1).WriteArray(900 + 200 * np.sin(x / 9) * np.cos(y / 7) + 4 * x)
    return folder


def heights_of(job, env=BARE):
    """What `job`, given a recipe and an output, writes, as GDAL reads it."""
    folder = job_folder()
    run(*job, "job.toml", *(["-o"] if job[-1] == "build" else []), "out.tif", cwd=folder, env=env)
    written = gdal.Open(str(folder / "out.tif"))
    assert osr.SpatialReference(written.GetProjection()).GetAuthorityCode(None) == "32632"
    return written.ReadAsArray()


@cache
def expected():
    heights = heights_of([BUILD / "bin/esker", "build"])
    assert heights.shape == (193, 193) and np.ptp(heights) > 300
    return heights


def consumer(project, *options):
    """The build folder of one of the CMake projects here."""
    folder = new_folder()
    run("cmake", "-GNinja", "-S", repository() / "tests/packages" / project, "-B", folder, *options)
    run("cmake", "--build", folder)
    return folder


class Case(unittest.TestCase):
    def assert_does_the_job(self, *job, env=BARE):
        np.testing.assert_array_equal(heights_of(job, env).view(np.uint32), expected().view(np.uint32))


class Command:
    """What holds for the command `self.esker`, however it was installed."""

    def test_the_command_does_the_job(self):
        self.assert_does_the_job(self.esker, "build")

    def test_it_does_so_through_a_link_on_the_path(self):
        folder = new_folder()
        (folder / "linked").symlink_to(self.esker)
        self.assert_does_the_job("linked", "build", env={"PATH": str(folder)})

    def test_a_new_recipe_builds(self):
        folder = new_folder()
        run(self.esker, "new", "detail", cwd=folder, env=BARE)
        run(self.esker, "build", "detail.toml", "--resolution", 65, "-o", "out.png", cwd=folder, env=BARE)
        self.assertEqual(gdal.Open(str(folder / "out.png")).RasterXSize, 65)

    def test_the_studio_answers(self):
        words = [self.esker, "studio", "--no-open", "--json", "--port", "0"]
        studio = self.enterContext(subprocess.Popen(words, cwd=new_folder(), env=BARE, stdout=subprocess.PIPE))
        self.addCleanup(studio.terminate)
        url = json.loads(studio.stdout.readline())["url"]
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

        def get(path):
            with opener.open(url + path, timeout=60) as reply:
                return reply.read().decode()

        self.assertIn("WebGL", get(re.search(r'src="\./(\S+\.js)"', get(""))[1]))
        self.assertIn("alps", get("api/session"))


class Library:
    """What holds for the library in `self.prefix`."""

    def test_find_package_serves_cpp(self):
        self.assert_does_the_job(consumer("cpp", f"-DCMAKE_PREFIX_PATH={self.prefix}") / "job")

    def test_find_package_serves_a_project_in_c_alone(self):
        self.assert_does_the_job(consumer("c", f"-DCMAKE_PREFIX_PATH={self.prefix}") / "job")

    def test_find_package_serves_the_core_alone(self):
        program = consumer("core", f"-DCMAKE_PREFIX_PATH={self.prefix}") / "pool"
        self.assertEqual(run(program, env=BARE), run(BUILD / "bin/esker_example_pool"))
        self.assertNotRegex(run("ldd", program), r"libesker\.so|gdal|png|EXR|isal|libz")

    def test_pkg_config_serves_c(self):
        libraries = self.prefix / "lib"
        env = BARE | {"PKG_CONFIG_LIBDIR": str(libraries / "pkgconfig")}
        flags = run("pkg-config", "--cflags", "--libs", "esker", env=env).split()
        job = new_folder() / "job"
        run("cc", "-std=c99", repository() / "tests/packages/job.c", "-o", job, *flags, env=BARE)
        self.assert_does_the_job(job, env=BARE | {"LD_LIBRARY_PATH": str(libraries)})


class Prefix(Case, Command, Library):
    @classmethod
    def setUpClass(cls):
        stage = new_folder()
        run("cmake", "--install", BUILD, "--prefix", "/opt/first", env=os.environ | {"DESTDIR": str(stage)})
        cls.prefix = (stage / "opt/first").rename(stage / "moved")
        cls.esker = cls.prefix / "bin/esker"

    def test_only_the_library_is_in_the_linkers_way(self):
        self.assertEqual(
            {path.name.split(".")[0] for path in self.prefix.glob("lib/*.so*")}, {"libesker", "libesker_core"}
        )

    def test_no_file_names_the_checkout(self):
        self.assertEqual(attempt("grep", "-rlF", ROOT, self.prefix).stdout, "")

    def test_it_has_the_notices_that_are_owed(self):
        self.assertIn("Bitstream", (self.prefix / "share/doc/esker/licences/fonts-dejavu-core.txt").read_text())
        self.assertIn("three.js authors", (self.prefix / "share/esker/studio/licences.md").read_text())

    def test_a_missing_module_is_named_and_not_taken_from_the_working_folder(self):
        prefix = shutil.copytree(self.prefix, new_folder() / "with a space é", symlinks=True)
        self.assert_does_the_job(prefix / "bin/esker", "build")
        folder = job_folder()
        shutil.copytree(prefix / "lib", folder / "lib", symlinks=True)
        module = prefix / "lib/esker/libesker_gdal.so"
        module.rename(folder / module.name)
        done = attempt(prefix / "bin/esker", "build", "job.toml", "-o", "out.tif", cwd=folder, env=BARE)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn(str(module), done.stderr)


class Deb(Case, Command, Library):
    @classmethod
    def setUpClass(cls):
        folder = new_folder()
        run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", folder)
        (cls.package,) = folder.glob("*.deb")
        # An esker that the user has installed is left alone.
        if os.geteuid() == 0 and attempt("dpkg", "--status", "esker").returncode != 0:
            cls.addClassCleanup(run, "dpkg", "--purge", "esker")
            run("dpkg", "--install", cls.package)
            cls.prefix = Path("/usr")
        else:
            run("dpkg", "--extract", cls.package, folder / "root")
            cls.prefix = folder / "root/usr"
        cls.esker = cls.prefix / "bin/esker"

    def test_it_depends_on_what_the_modules_link_too(self):
        depends = run("dpkg", "--field", self.package, "Depends")
        for library in ("libtbb", "libgdal", "libgeos", "libcpp-httplib"):
            self.assertIn(library, depends)


class Python(Command):
    """What holds for the package in the environment that `make_environment` made."""

    @classmethod
    def make_environment(cls):
        folder = new_folder()
        run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", folder)
        cls.python, cls.esker = folder / "bin/python", folder / "bin/esker"

    @classmethod
    def pip(cls, *words, **env):
        env = os.environ | {"PYTHONPATH": str(BACKEND)} | env
        run(cls.python, "-m", "pip", *words, "--no-index", "--no-build-isolation", "--no-cache-dir", env=env)

    def test_the_package_does_the_job(self):
        self.assert_does_the_job(self.python, "-c", PYTHON_JOB)

    def test_everything_gives_one_version(self):
        version = run(self.python, "-c", "import importlib.metadata as m; print(m.version('esker'))", env=BARE)
        self.assertEqual(run(self.python, "-c", "import esker; print(esker.__version__)", env=BARE), version)
        self.assertIn(version.strip(), run(self.python, "-m", "esker", "--version", env=BARE))


class Wheel(Case, Python):
    @classmethod
    def setUpClass(cls):
        folder = new_folder()
        # By way of the source distribution, which is then known to be whole.
        sdist = "import sys, scikit_build_core.build as backend; backend.build_sdist(sys.argv[1])"
        run(sys.executable, "-c", sdist, folder, cwd=repository(), env=os.environ | {"PYTHONPATH": str(BACKEND)})
        cls.make_environment()
        cls.pip("wheel", "--no-deps", "--wheel-dir", folder, *folder.glob("*.tar.gz"))
        (cls.wheel,) = folder.glob("*.whl")
        cls.pip("install", cls.wheel)

    def test_it_holds_one_package_with_its_types(self):
        with zipfile.ZipFile(self.wheel) as wheel:
            names = [name for name in wheel.namelist() if ".dist-info/" not in name]
        self.assertEqual({name.split("/")[0] for name in names}, {"esker"})
        self.assertIn("esker/py.typed", names)


class GitWithoutNpm(Case, Python):
    @classmethod
    def setUpClass(cls):
        programs = new_folder()
        for folder in os.get_exec_path():
            for program in Path(folder).glob("*"):
                if program.name != "npm" and not (programs / program.name).is_symlink():
                    (programs / program.name).symlink_to(program.absolute())
        cls.make_environment()
        cls.pip("install", f"git+{repository().as_uri()}", PATH=str(programs))

    def test_the_studio_answers(self):
        done = attempt(self.esker, "studio", "--no-open", "--port", 0, env=BARE)
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("install Node", done.stderr)


class FetchContent(Case):
    @classmethod
    def setUpClass(cls):
        cls.build = consumer("fetch", f"-DURL={repository().as_uri()}", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")

    def test_a_parent_with_inexact_flags_does_the_job(self):
        self.assert_does_the_job(self.build / "job")

    def test_no_flag_leaks_either_way(self):
        entries = json.loads((self.build / "compile_commands.json").read_text())
        commands = {entry["file"]: set(entry["command"].split()) for entry in entries}
        parents = commands.pop(str(repository() / "tests/packages/job.c"))
        flags = {word for word in parents if re.match("-[DfmOW]|-std", word)}
        self.assertEqual(flags, {"-ffast-math", "-Werror", "-DPARENT", "-march=native"})
        self.assertGreater(len(commands), 100)
        for file, words in commands.items():
            self.assertFalse(words & flags, file)
            self.assertIn("-O3", words, file)

    def test_the_parent_gets_the_library_alone(self):
        targets = run("ninja", "-C", self.build, "-t", "targets", "all")
        self.assertNotRegex(targets, "esker_(tests|bench|cli|page|python)")
        prefix = new_folder()
        run("cmake", "--install", self.build, "--prefix", prefix)
        self.assertEqual(list(prefix.iterdir()), [])
