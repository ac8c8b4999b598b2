"""./dev test fails on a skip that it does not expect. It runs on a copy, with the real CTest and Node."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NO_DATA = 'needs "/src/esker/../shared/dems/alps.tif"'


def run_dev(files, *arguments, data=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        presets = {"name": "release", "binaryDir": "build/release"}, {"name": "release", "configurePreset": "release"}
        for path, text in {
            "CMakePresets.json": json.dumps(
                {"version": 3, "configurePresets": [presets[0]], "testPresets": [presets[1]]}
            ),
            "dev": (ROOT / "dev").read_text(),
            "tests/dev/skips.py": (ROOT / "tests/dev/skips.py").read_text(),
            "build/release/build.ninja": "",
            # All is installed and built.
            "bin/dpkg-query": "#!/bin/sh\nprintf installed",
            "bin/cmake": "#!/bin/sh",
            "bin/npm": "#!/bin/sh",
            **files,
        }.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
            (folder / path).chmod(0o755)
        environment = {"PATH": f"{folder}/bin:{os.environ['PATH']}", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        environment |= {"ESKER_TEST_DATA": data} if data else {}
        return subprocess.run([folder / "dev", "test", *arguments], env=environment, capture_output=True, text=True)


def run_ctest(program, command="", **keys):
    """Of one test, which runs the Python `program`."""
    tests = (
        f"add_test(Land.Holds /usr/bin/python3 {command} one.py)\n"
        "set_tests_properties(Land.Holds PROPERTIES SKIP_RETURN_CODE 77)\n"
    )
    return run_dev({"build/release/CTestTestfile.cmake": tests, "build/release/one.py": program}, **keys)


def as_google_test(reason):
    lines = ["a_test.cpp:7: Skipped", *([reason] if reason else []), "[  SKIPPED ] Land.Holds (0 ms)"]
    return f"print({os.linesep.join(lines)!r}); exit(77)"


class Case(unittest.TestCase):
    def assert_fails(self, done, words):
        self.assertIn(f"was skipped: {words}\n", done.stderr, done.stdout)
        self.assertEqual(done.returncode, 1)

    def assert_passes(self, done, words):
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        self.assertIn(words, done.stdout)


class CTest(Case):
    def test_a_skip_needs_a_reason_from_the_list(self):
        self.assert_passes(run_ctest(""), "100% tests passed")
        self.assert_fails(run_ctest(as_google_test("needs gdal-bin")), "needs gdal-bin")
        self.assert_fails(run_ctest(as_google_test("")), "it gave no reason")
        self.assert_fails(run_ctest("exit(77)"), "it gave no reason")
        self.assert_passes(run_ctest("print('SKIPPED: this CPU cannot run neon'); exit(77)"), "skipped Land.Holds")

    def test_real_data_may_be_missing_only_where_none_is_promised(self):
        self.assert_passes(run_ctest(as_google_test(NO_DATA)), f"skipped Land.Holds: {NO_DATA}")
        self.assert_fails(run_ctest(as_google_test(NO_DATA), data="/src/esker/../shared"), NO_DATA)

    def test_a_skip_inside_a_passing_test_counts_however_much_it_prints(self):
        self.assert_fails(run_ctest("print('.' * 99999); print('SKIPPED: no GDAL')"), "no GDAL")
        case = "import unittest\nclass A(unittest.TestCase):\n    def test(self): self.skipTest('no fun')\n"
        case += "    def test_more(self): pass\n"
        self.assert_fails(run_ctest(case, "-m unittest -v"), "no fun")
        self.assert_fails(run_ctest(case, "-m unittest"), "it gave no reason")

    def test_pytest_skips_count(self):
        case = "import pytest\ndef test(): pytest.skip({!r})\n"
        pytest = "-m pytest -v -p no:cacheprovider"
        slow = case.format("takes minutes; ./dev test --slow runs it")
        self.assert_fails(run_ctest(case.format("no xarray"), pytest + " -rfEs"), "no xarray")
        self.assert_passes(run_ctest(slow, pytest + " -rfEs"), "skipped Land.Holds: takes minutes")
        self.assert_fails(run_ctest(slow, pytest), "it gave no reason")


class Studio(Case):
    def test_the_studios_skips_count(self):
        def run_node(body):
            text = f"require('node:test')('page', async (t) => {{ {body} }})"
            return run_dev({"tests/studio/a.test.js": text}, "--studio")

        self.assert_passes(run_node("await t.test('draws')"), "draws")
        self.assert_fails(run_node("await t.test('draws', (t) => t.skip('no WebGL'))"), "no WebGL")
        self.assert_fails(run_node("await t.test('draws', { skip: true })"), "it gave no reason")
        self.assert_fails(run_node("await t.test('draws', { todo: 'later' }, () => { throw 1 })"), "later")


if __name__ == "__main__":
    unittest.main()
