"""Whatever input changes, by whichever way it reaches the compiler, the next build shows it."""

import json
import os
import random
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import pytest
from support import compiled, device_code, hipbuild, nvcc, run, write

# Each input sets the macro of its name to a number. At 0, one that can be absent is.
IN_FILES = {
    "HEADER": "inc/own.h",
    "NAMED_BY_MACRO": "inc/named.h",
    "LIBRARY": "library/inner.h",
    "PRECOMPILED": "library/torch/inner.h",
    "AFTER": "after/after.h",
    "IMACROS": "macros.h",
}
APPEARING = {
    "HIDING": "inc/hidden.h",
    "HIDING_PRECOMPILED": "inc/torch/hidden.h",
    "BESIDE": "beside.h",
    "OPTIONAL": "optional.h",
    "OPTIONAL_IN_LIBRARY": "inc/sub/extra.h",
}
IN_SWITCHED_FOLDERS = ["CPATH", "LINKED_FOLDER"]
IN_OPTIONS = ["FLAG", "RESPONSE_FILE"]
FOR_NVCC = ["OPTIONS_FILE", "NVCC_APPEND_FLAGS"]
FOR_HOST = ["COMPILER", "WRAPPERS_VARIABLE"]
MACROS = [*IN_FILES, *APPEARING, *IN_SWITCHED_FOLDERS, *IN_OPTIONS]
LINKED = ["ARCHIVE", "HIDING_ARCHIVE", "LIBRARY_PATH", "LINKER_RESPONSE_FILE"]
INPUTS = [*MACROS, *FOR_NVCC, *FOR_HOST, "INCBIN", *LINKED]

TEXT = """
#include <torch/heavy.h>
#include <own.h>
#include <library.h>
#include "beside.h"
#include <after.h>
#include <by_cpath.h>
#include <by_link.h>
#define NAME "named.h"
#include NAME
#define CONFIG "optional.h"
#if __has_include(CONFIG)
#include CONFIG
#else
#define OPTIONAL 0
#endif
"""
HOST = f"""{TEXT}
asm(".pushsection .rodata\\nblob: .inc" "bin \\"blob.bin\\"\\n.popsection");
extern "C" __attribute__((visibility("hidden"))) const char blob[];
extern "C" int {", ".join(f"{name}()" for name in LINKED)};
extern "C" void host(int* p) {{
  int all[] = {{{", ".join(MACROS + FOR_HOST)}, *blob, {", ".join(f"{n}()" for n in LINKED)}}};
  for (int value : all) *p++ = value;
}}
"""
DEVICE = f"""{TEXT}
__host__ __device__ void fill(int* p) {{
  int all[] = {{{", ".join(MACROS + FOR_NVCC)}}};
  for (int value : all) *p++ = value;
}}
__global__ void kernel(int* p) {{ fill(p); }}
extern "C" void device(int* p) {{ fill(p); }}
"""
REPORTS = {"host": [*MACROS, *FOR_HOST, "INCBIN", *LINKED], "device": MACROS + FOR_NVCC}
FIXED = {
    "h.cpp": HOST,
    "k.cu": DEVICE,
    # pyport.h marks a folder as a library's, whose headers hipbuild does not read.
    "library/pyport.h": "",
    "library/library.h": """#include <inner.h>
#include <hidden.h>
#define HAS(name) __has_include(name)
#if HAS(<sub/extra.h>)
#include <sub/extra.h>
#else
#define OPTIONAL_IN_LIBRARY 0
#endif
""",
    "library/hidden.h": "#define HIDING 0\n",
    "library/beside.h": "#define BESIDE 0\n",
    "library/torch/heavy.h": "#pragma once\n#include <torch/inner.h>\n#include <torch/hidden.h>\n",
    "library/torch/hidden.h": "#define HIDING_PRECOMPILED 0\n",
    "setup.py": """
import json, setuptools, hipbuild
sources, cxx, nvcc, link = json.load(open("flags.json"))
module = hipbuild.CUDAExtension(
    "m", sources, extra_compile_args={"cxx": cxx, "nvcc": nvcc}, extra_link_args=link
)
command = hipbuild.BuildExtension.with_options(no_python_abi_suffix=True)
setuptools.setup(name="m", packages=[], ext_modules=[module], cmdclass={"build_ext": command})
""",
    "jit.py": """
import json, sys, hipbuild
_, cxx, _, link = json.load(open("flags.json"))
options = {"is_python_module": False, "build_directory": sys.argv[1], "verbose": True}
hipbuild.load("m", "h.cpp", cxx, extra_ldflags=link, **options)
""",
}
SHOW = """
import ctypes, sys
library = ctypes.CDLL(sys.argv[1])
for name in ("host", "device"):
    if hasattr(library, name):
        getattr(library, name)(values := (ctypes.c_int * 32)())
        print(name, *values)
"""


class Project:
    def __init__(self, folder, sources):
        self.sources = sources
        self.folder = write(folder, FIXED)
        self.values = {}
        for name in INPUTS:
            self.set(name, 0)

    def put(self, name, content, mode=0o644):
        """Write a file with an old date, as an archive or a package manager would."""
        write(self.folder, {name: content})
        (self.folder / name).chmod(mode)
        os.utime(self.folder / name, (1e9, 1e9))

    def archive(self, folder, name, value):
        self.put("member.c", f"int {name}(void) {{ return {value}; }}")
        (self.folder / folder).mkdir(exist_ok=True)
        run("gcc", "-fPIC", "-c", "member.c", cwd=self.folder)
        run("ar", "rcs", f"{folder}/lib{name}.a", "member.o", cwd=self.folder)

    def set(self, name, value):
        self.values[name] = value
        definition = f"#define {name} {value}\n"
        if name in APPEARING and not value:
            (self.folder / APPEARING[name]).unlink(missing_ok=True)
        elif name in IN_FILES or name in APPEARING:
            self.put((IN_FILES | APPEARING)[name], definition)
        elif name == "CPATH":
            self.put(f"cpath{value}/by_cpath.h", definition)
        elif name == "LINKED_FOLDER":
            # gcc opens such a header by its real path, if that is the shorter.
            self.put(f"v{value}/by_link.h", definition)
            (self.folder / "current").unlink(missing_ok=True)
            (self.folder / "current").symlink_to(f"v{value}")
        elif name in ("RESPONSE_FILE", "OPTIONS_FILE"):
            self.put(name, f"-D{name}={value}")
        elif name == "COMPILER":
            script = f"#!/bin/sh\nexec {shutil.which('g++')} -DCOMPILER={value} "
            for program in ("g++", "c++", "gcc"):
                self.put(
                    f"bin{value}/{program}", script + '-DWRAPPERS_VARIABLE=$CHOICE "$@"', 0o755
                )
        elif name == "INCBIN":
            self.put("blob.bin", bytes([value]))
        elif name == "HIDING_ARCHIVE" and not value:
            (self.folder / f"first/lib{name}.a").unlink(missing_ok=True)
            self.archive("second", name, 0)
        elif name in LINKED:
            places = {"ARCHIVE": "second", "HIDING_ARCHIVE": "first"}
            self.archive(places.get(name, f"{name}{value}"), name, value)
            if name == "LINKER_RESPONSE_FILE":
                self.put(name, f"{name}{value}/lib{name}.a")

    def build(self, front_end, out="", **env):
        """Return what each half of the library reports, and whether anything was compiled."""
        folder, values, out = self.folder, self.values, out or front_end
        host = ["-idirafter", "after", "-imacros", "macros.h", "@RESPONSE_FILE"]
        common = ["-Iinc", "-Ilibrary", "-isystem", f"{folder}/current", f"-DFLAG={values['FLAG']}"]
        device = [*common, "-Xcompiler", " ".join([*host, "-fPIC"]), "-optf", "OPTIONS_FILE"]
        link = ["-Lfirst", "-Lsecond", *(f"-l{name}" for name in LINKED[:3])]
        link.append("-Wl,@LINKER_RESPONSE_FILE")
        self.put("flags.json", json.dumps([self.sources, common + host, device, link]))
        env |= {
            "PATH": f"{folder}/bin{values['COMPILER']}:{os.environ['PATH']}",
            "CHOICE": values["WRAPPERS_VARIABLE"],
            "CPATH": f"cpath{values['CPATH']}",
            "LIBRARY_PATH": f"LIBRARY_PATH{values['LIBRARY_PATH']}",
            "NVCC_APPEND_FLAGS": f"-DNVCC_APPEND_FLAGS={values['NVCC_APPEND_FLAGS']}",
        }
        (folder / out).mkdir(exist_ok=True)
        command = {
            "nvcc": ["-m", "hipbuild", "run", "--", "nvcc", "-shared", *device, *self.sources],
            "setuptools": ["setup.py", "build_ext", "-b", out, "-t", f"{out}/temp"],
            "jit": ["jit.py", out],
        }[front_end]
        command += [*link, "-o", f"{out}/m.so"] if front_end == "nvcc" else []
        result = run(sys.executable, *command, cwd=folder, env=env)
        shown = run(sys.executable, "-S", "-c", SHOW, folder / out / "m.so").stdout
        reports = {
            half: dict(zip(REPORTS[half], map(int, numbers), strict=False))
            for half, *numbers in map(str.split, shown.splitlines())
        }
        return reports, bool(result.stderr if front_end == "jit" else compiled(result))

    def expected(self, front_end):
        halves = REPORTS if "k.cu" in self.sources and front_end != "jit" else ["host"]
        return {half: {name: self.values[name] for name in REPORTS[half]} for half in halves}


@pytest.fixture(autouse=True)
def ccache():
    if not shutil.which("ccache"):
        pytest.skip("needs ccache")


def warmed(folder, front_end, sources=("k.cu", "h.cpp")):
    """Return a project whose first header is precompiled, as happens when two files share it."""
    project = Project(folder, sources)
    for ending in ("// another\n", ""):
        for name in sources:
            project.put(name, FIXED[name] + ending)
        project.build(front_end)
    kinds = set()
    for product in Path(os.environ["HIPBUILD_CACHE_DIR"]).glob("*/precompiled/*/*/*.?ch"):
        with suppress(FileNotFoundError):  # Another test is making this one, or removing it.
            if bytes(folder) in product.with_name("facts").read_bytes():
                kinds.add(product.suffix)
    assert len(kinds) == (0 if front_end == "jit" else len(sources))
    return project


@pytest.mark.parametrize(
    ("front_end", "sources", "inputs"),
    [
        ("nvcc", ["k.cu", "h.cpp"], INPUTS),
        ("jit", ["h.cpp"], INPUTS),
        ("setuptools", ["h.cpp"], INPUTS),
        ("setuptools", ["k.cu", "h.cpp"], [*FOR_NVCC, "HIDING", "PRECOMPILED"]),
    ],
    ids=["nvcc", "jit", "setuptools", "setuptools with kernels"],
)
def test_every_input(tmp_path, front_end, sources, inputs):
    project = warmed(tmp_path, front_end, sources)
    assert project.build(front_end) == (project.expected(front_end), False)
    for name in inputs:
        project.set(name, 1)
        assert project.build(front_end)[0] == project.expected(front_end), name
    assert project.build(front_end) == (project.expected(front_end), False)


def test_random_changes_give_the_same_with_warm_caches_and_with_none(tmp_path_factory):
    project = warmed(tmp_path_factory.mktemp("project"), "nvcc")
    choices = random.Random(int(os.environ.get("STALENESS_SEED", 0)))
    changed = []
    for step in range(int(os.environ.get("STALENESS_STEPS", 4))):
        front_end = choices.choice(["nvcc", "setuptools", "jit"])
        project.build(front_end)
        # Going back to an earlier value finds what was kept for that one.
        name = choices.choice(changed if changed and choices.random() < 0.3 else INPUTS)
        changed.append(name)
        project.set(name, choices.choice([v for v in range(3) if v != project.values[name]]))
        none = {"HIPBUILD_CACHE_DIR": tmp_path_factory.mktemp("cache")}
        none |= {"HIPBUILD_LAUNCHER": "none", "HIPBUILD_PCH": "off"}
        warm, cold = project.build(front_end), project.build(front_end, f"{step}", **none)
        assert warm[0] == cold[0] == project.expected(front_end), (front_end, changed)
        if front_end != "jit":
            codes = (device_code(project.folder / out / "m.so") for out in (front_end, f"{step}"))
            assert next(codes) == next(codes), (front_end, changed)


def host_value(folder, *flags, **env):
    """Build main.cpp with the stand-in, and return what it prints and what the build said."""
    result = hipbuild("run", "--", "nvcc", "-v", *flags, "main.cpp", cwd=folder, env=env)
    return run(folder / "a.out").stdout, result


def scripts(folder, texts):
    for name, text in texts.items():
        (write(folder, {name: f"#!/bin/sh\n{text}\n"}) / name).chmod(0o755)


PRINT = '#include <stdio.h>\nint main() { printf("%d", VALUE); }\n'


@pytest.mark.core
def test_the_compiler_behind_a_ccache_that_poses_as_it(tmp_path):
    write(tmp_path, {"main.cpp": PRINT, "links/keep": ""})
    (tmp_path / "links/g++").symlink_to(shutil.which("ccache"))
    for value in (1, 2, 1):
        scripts(tmp_path, {f"{value}/g++": f'exec {shutil.which("g++")} -DVALUE={value} "$@"'})
        path = f"{tmp_path}/links:{tmp_path}/{value}:{os.environ['PATH']}"
        printed, result = host_value(tmp_path, PATH=path)
        assert printed == str(value)
    assert compiled(result) == 0


def test_a_header_that_changes_while_the_compiler_runs(tmp_path):
    write(tmp_path, {"main.cpp": f"#include <v.h>\n{PRINT}", "library/pyport.h": ""})
    write(tmp_path, {"library/v.h": "#define VALUE 1\n"})
    scripts(tmp_path, {"cxx": 'g++ "$@" || exit\ncase "$*" in *" -c "*) : >read; : >go ;; esac'})

    for name in ("read", "go"):
        os.mkfifo(tmp_path / name)
    with ThreadPoolExecutor() as pool:
        building = pool.submit(host_value, tmp_path, "-ccbin", "./cxx", "-Ilibrary")
        (tmp_path / "read").read_bytes()
        write(tmp_path, {"library/v.h": "#define VALUE 2\n"})
        (tmp_path / "go").read_bytes()
    printed, result = building.result()
    assert (printed, "v.h changed during the build" in result.stderr) == ("1", True)
    for name in ("read", "go"):
        (tmp_path / name).unlink()
    assert host_value(tmp_path, "-ccbin", "./cxx", "-Ilibrary")[0] == "2"


@pytest.mark.parametrize(
    ("flags", "reason"),
    [
        (["-DVALUE=sizeof __TIME__"], "it uses the date or the time"),
        (["-DVALUE=sizeof __DATE__", "-x", "cu"], "it uses the date or the time"),
        (["-DVALUE=1", "-Xcompiler", "-fdump-tree-original=tree"], "also writes"),
        (["-DVALUE=1", "-ccbin", "./unseen"], "what g++ reads cannot be observed"),
    ],
)
def test_what_cannot_be_described_is_not_cached(tmp_path, flags, reason):
    write(tmp_path, {"main.cpp": PRINT.replace("VALUE", "(int)(VALUE)")})
    scripts(tmp_path, {"unseen": 'exec env -i PATH="$PATH" g++ "$@"'})
    for _ in range(2):
        _, result = host_value(tmp_path, *flags)
        (explanation,) = (line for line in result.stderr.splitlines() if "not cached: " in line)
        assert (compiled(result), reason in explanation) == (1, True)


@pytest.mark.parametrize("language", ["c++", "cu"])
def test_a_copy_shares_objects_but_checks_its_own_libraries(tmp_path, language):
    files = {"project/main.cpp": f"#include <v.h>\n{PRINT}", "library/pyport.h": ""}
    outcomes = []
    for name, value in (("one", 1), ("same", 1), ("other", 2)):
        write(tmp_path / name, {**files, "library/v.h": f"#define VALUE {value}\n"})
        printed, result = host_value(tmp_path / name / "project", "-x", language, "-I../library")
        outcomes.append((printed, compiled(result)))
    assert outcomes == [("1", 1), ("1", 0), ("2", 1)]


@pytest.mark.parametrize("language", ["c++", "cu"])
def test_a_precompiled_header_does_not_serve_another_projects_folder(tmp_path, language):
    library = write(tmp_path / "library", {"pyport.h": ""})
    write(library, {"torch/heavy.h": "#pragma once\n#include <late.h>\n"})
    flags = ["-x", language, f"-I{library}", "-Xcompiler", "-idirafter,late"]
    for value in (1, 2):
        for ending in ("", "// another"):
            files = {"main.cpp": f"#include <torch/heavy.h>\n{PRINT}{ending}"}
            write(tmp_path / f"{value}", {**files, "late/late.h": f"#define VALUE {value}\n"})
            printed, result = host_value(tmp_path / f"{value}", *flags)
            assert printed == f"{value}"
        assert "/precompiled/" in result.stderr


def test_a_wrapper_that_works_out_where_the_project_is(tmp_path):
    for value in (1, 2):
        folder = write(tmp_path / f"{value}", {"main.cpp": f"#include <v.h>\n{PRINT}"})
        write(folder, {"late/v.h": f"#define VALUE {value}\n"})
        scripts(folder, {"cxx": 'exec g++ -I"$(pwd)/late" "$@"'})
        assert host_value(folder, "-ccbin", "./cxx")[0] == f"{value}"


def test_a_full_path_into_the_project_is_checked_where_it_leads(tmp_path):
    files = {"main.cpp": f"#include <v.h>\n{PRINT}", "late/pyport.h": "", "late/v.h": ""}
    one, two = (write(tmp_path / name, files) for name in ("one", "two"))
    flags = ["-x", "cu", "-Xcompiler", f"-idirafter,{one}/late"]
    for value, folder in ((1, one), (2, two)):
        write(one, {"late/v.h": f"#define VALUE {value}\n"})
        write(two, {"late/v.h": "#define VALUE 1\n"})
        assert host_value(folder, *flags)[0] == f"{value}"


def test_an_object_that_spells_its_folder_is_not_taken_from_a_copy(tmp_path):
    for name in ("one", "two"):
        folder = write(tmp_path / name, {"main.cpp": "int main() {}"})
        # The counts go to a file that the program knows by its full path.
        nvcc("-c", "main.cpp", "-Xcompiler", "-fprofile-arcs", cwd=folder)
        assert bytes(folder / "main.gcda") in (folder / "main.o").read_bytes()
