"""A local folder is built apart from the original, with no privileges and no namespaces."""

import ctypes
import os
import subprocess
import sys
import time

import pytest
from projects import OFFLINE, git, install, installed, project, release
from support import compiled, run, write

from hipbuild.pip.mirror import watch

# Runs hipbuild where the numbered system calls are refused, and with no capabilities to gain.
CONFINED = """
import ctypes, runpy, struct, sys
code = [(0x20, 0, 0, 0)]
for number in sys.argv.pop(1).split():
    code += (0x15, 0, 1, int(number)), (6, 0, 0, 0x50001)
code.append((6, 0, 0, 0x7FFF0000))
text = ctypes.create_string_buffer(b"".join(struct.pack("=HBBI", *step) for step in code))
libc = ctypes.CDLL(None)
assert libc.prctl(38, 1, 0, 0, 0) == 0
assert libc.prctl(22, 2, struct.pack("HP", len(code), ctypes.addressof(text)), 0, 0) == 0
assert libc.syscall(126, struct.pack("Ii", 0x20080522, 0), bytes(24)) == 0
runpy.run_module("hipbuild", run_name="__main__")
"""
CONTAINER = "101 161 165 272 308"  # ptrace, chroot, mount, unshare, setns
OLD_KERNEL = f"{CONTAINER} 317"  # seccomp


@pytest.fixture(params=[CONTAINER, OLD_KERNEL], ids=["container", "old kernel"])
def confined(request, tmp_path):
    def install_there(*arguments, **env):
        command = ["pip", "install", "--target", tmp_path / "site", *arguments]
        return run(sys.executable, "-c", CONFINED, request.param, *command, env=OFFLINE | env)

    return install_there


def state(folder):
    """Return all about a tree that reading it does not change."""
    paths = [os.path.join(top, n) for top, some, more in os.walk(folder) for n in (*some, *more)]
    return {path: (s := os.lstat(path), s.st_size, s.st_ctime_ns)[1:] for path in paths}


def test_nothing_that_a_build_does_reaches_the_originals(tmp_path, confined, request):
    code = """
    out["seen"] = sh('cat ../common/text relative/text absolute/text "../../far away/text"')
    out["seen"] += sh("wc -c <large; cat ../common/deep/../text")
    for name in ("../common/text", "relative/new", "absolute/text", "inward/new", "large", "hard"):
        Path(name).write_text("changed")
    Path(__file__).resolve().parents[2].joinpath("far away/text").write_text("changed")
    Path(os.environ["PWD"], "new").write_text("changed")
    sh("mv ../common/deep ../moved; chmod 700 ../common; rm -r folder; mkdir ../build")
    out["seen"] += sh("cat ../moved/text relative/text")
    sh("git hash-object -w pyproject.toml")
    sh("echo x >.git/hooks/post-commit; git add -A; git -c user.name=a -c user.email=b commit -mc")
    """
    top = tmp_path / "my work"
    names = ["repo/common/text", "repo/common/deep/text", "far away/text", "linked/text"]
    write(top, {name: f"{index} " for index, name in enumerate(names)})
    source = project(top / "repo/p", code, {"large": bytes(17 << 20), "folder/file": ""})
    (source / "relative").symlink_to("../common")
    (source / "absolute").symlink_to(top / "linked")
    (source / "inward").symlink_to(source / "folder")
    os.link(top / "linked/text", source / "hard")
    release(source, "v1")
    before = state(top)
    confined(source)
    after = state(top)
    if request.node.callspec.params["confined"] == OLD_KERNEL:
        # git renews the date of a borrowed object when it would have written the same one.
        for found in before, after:
            found.update({path: found[path][0] for path in found if "/.git/objects/" in path})
    assert after == before
    assert (tmp_path / "site/seen").read_text() == f"0 0 3 2 {17 << 20}\n0 1 changed"


def test_a_write_to_the_originals_full_path_is_refused(tmp_path):
    source = project(tmp_path / "p", f"Path({str(tmp_path / 'p/new')!r}).touch()")
    result = install(tmp_path, source, check=False)
    assert f"kept from changing {source}/new" in result.stderr
    assert not (source / "new").exists()


def test_data_and_neighbours_are_copied_only_if_they_are_read(tmp_path):
    code = """
    out["seen"] = Path(os.pardir, "hu" + "ge", "small").read_text()
    out["seen"] += sh("stat -c %s data/blob ../huge/blob; du -sm ../.. | cut -f1")
    sh("mkdir $TMPDIR/b && ln -s $PWD/linked $TMPDIR/b/l")
    out["seen"] += sh("cat $TMPDIR/b/l/text")
    out["seen"] += sh("for i in $(seq 200); do true & test -f backend.py || echo lost; done")
    """
    files = {"data/blob": os.urandom(20 << 20), "linked/text": "linked"}
    source = project(tmp_path / "top/p", code, files)
    write(tmp_path / "top/huge", {"small": "small ", "blob": os.urandom(20 << 20)})
    install(tmp_path, source)
    seen = (tmp_path / "site/seen").read_text().split()
    assert seen == ["small", str(20 << 20), str(20 << 20), "1", "linked"]


def test_objects_of_neighbouring_sources_are_found_in_the_cache(tmp_path):
    write(tmp_path, {"common/k.cu": '#include "Core"', "common/Core": "__global__ void k() {}"})
    code = "sh('nvcc -c $PWD/../common/k.cu'); out['k.o'] = Path('k.o')"
    source = project(tmp_path / "p", code)
    assert [compiled(install(tmp_path, "-U", source)) for _ in range(2)] == [1, 0]


def test_only_hipbuilds_own_checks_of_stamps_go_unheard(tmp_path):
    code = """if True:
    import os
    from hipbuild import files
    assert files.is_untouched(os.path.abspath("glanced"), files.stamp("same"))
    assert not files.is_untouched("relative", files.stamp("same"))
    os.stat(os.path.abspath("other"), dir_fd=-1)
    """
    write(tmp_path, dict.fromkeys(("same", "relative", "other"), ""))
    os.link(tmp_path / "same", tmp_path / "glanced")
    heard = set()
    with watch.watching(lambda path, _: heard.add(os.path.basename(path))) as enter:
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, preexec_fn=enter, check=True)
    assert heard & set(os.listdir(tmp_path)) == {"same", "relative", "other"}


def test_a_server_that_a_build_starts_outlives_it(tmp_path):
    server = f"until test -e {tmp_path}/go; do sleep 0.1; done; touch {tmp_path}/done"
    code = f"sh(\"timeout 60 sh -c 'cd /; {server}' >/dev/null 2>&1 &\")"
    install(tmp_path, project(tmp_path / "p", code))
    (tmp_path / "go").touch()
    deadline = time.monotonic() + 20
    while not (tmp_path / "done").exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_versions_come_from_git_in_every_layout(tmp_path, confined):
    code = """
    import setuptools_scm
    sh("git diff-index --quiet HEAD")
    version = setuptools_scm.get_version(search_parent_directories=True)
    out[INFO + ".txt"] = version + " " + sh("git describe --tags --dirty; git status --porcelain")
    """
    top = tmp_path / "top"
    others = {"other/text": "text", "other/libvendor.so": "binary", "other/CMakeCache.txt": ""}
    for name in ("inner", "tree"):
        project(top / "repo" / name, code)
    (write(top / "repo", others) / "link").symlink_to(tmp_path)
    release(top / "repo", "v1.2")
    git(top / "repo", "worktree", "add", top / "worktree")
    release(project(top / "module", code), "v3.4")
    release(write(top / "outer", {"text": ""}), "v9")
    git(top / "outer", "submodule", "add", top / "module")
    before = state(top)
    places = [top / "repo/inner", top / "worktree/tree", top / "outer/module"]
    confined("--no-build-isolation", *places)
    assert state(top) == before
    versions = {path.name.split("-")[0]: path.read_text() for path in tmp_path.glob("site/*.txt")}
    assert versions == {"inner": "1.2 v1.2\n", "tree": "1.2 v1.2\n", "module": "3.4 v3.4\n"}


VALUE = "int value(void) { return VALUE; }\n"
COMPILE = "cc -shared -fPIC -DVALUE=$VALUE"
BUILDS = {
    "make": (
        "make -s",
        {
            "Makefile": "lib.so: v.o\n\tcc -shared v.o -o $@\n"
            "%.o: %.c config.h\n\tcc -fPIC -include config.h -c $<\n"
            "config.h: v.c\n\techo '#define VALUE' $$VALUE >$@\n"
        },
    ),
    "ninja": (
        "ninja",
        {
            "build.ninja": "rule c\n command = cc -shared -DVALUE=$$VALUE $in -o $out\n"
            "build lib.so: c v.c\n"
        },
    ),
    "cmake": (
        "cmake . -DV:STRING=$VALUE -DCMAKE_C_COMPILER_WORKS=1 && make -s",
        {
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.18)\nproject(p C)\n"
            'set(FIRST ${V} CACHE STRING "")\nadd_compile_definitions(VALUE=${FIRST})\n'
            'add_library(lib SHARED v.c)\nset_target_properties(lib PROPERTIES PREFIX "")\n'
        },
    ),
    "script": (f"test -e lib.so || {COMPILE} v.c -o lib.so", {}),
}


def test_no_earlier_output_is_reused(tmp_path, confined):
    for name, (command, files) in BUILDS.items():
        code = f"sh({command!r}); out['{name}.so'] = Path('lib.so')"
        source = project(tmp_path / name, code, {"v.c": VALUE, **files})
        run("sh", "-c", command, cwd=source, env={"VALUE": 1})
    setup = """
import os
from setuptools import Extension, setup
module = Extension("pkg.m", ["v.c"], define_macros=[("VALUE", os.environ["VALUE"])])
setup(name="tools", packages=["pkg"], package_data={"pkg": ["*.so"]}, ext_modules=[module])
"""
    source = write(tmp_path / "tools", {"setup.py": setup, "v.c": VALUE, "pkg/gone.py": ""})
    run(sys.executable, "setup.py", "build", "build_ext", "-i", cwd=source, env={"VALUE": 1})
    (source / "pkg/gone.py").unlink()
    places = [tmp_path / name for name in (*BUILDS, "tools")]
    confined("--no-build-isolation", *places, VALUE=2)
    values = {path.name: ctypes.CDLL(path).value() for path in tmp_path.glob("site/**/*.so")}
    assert list(values.values()) == [2] * 5, values
    assert not (tmp_path / "site/pkg/gone.py").exists()


def test_what_only_looks_like_output_stays(tmp_path):
    names = ["vendor/libv.so", "vendor/libv.a", "libown.so", "cuda/k.c", "build/lib/k.c"]
    names += ["build/libs/k.c", "build/library.cmake", "cuda/Makefile"]
    code = f"out.update((name, Path(name)) for name in {names})"
    files = {**{name: name for name in names}, "cuda/CMakeCache.txt": "", "v.c": VALUE}
    source = project(tmp_path / "p", code, files)
    run("sh", "-c", f"{COMPILE} v.c -o libown.so", cwd=source, env={"VALUE": 1})
    install(tmp_path, source)
    for name in names:
        assert (tmp_path / "site" / name).read_bytes() == (source / name).read_bytes()


def test_paths_in_the_wheel_and_in_messages_name_the_originals(tmp_path):
    setup = """
import os
from setuptools import Extension, setup
near, own = os.path.abspath("../vendor"), os.path.abspath("lib")
open("where.py", "w").write(os.getcwd())
module = Extension("m", [os.path.abspath("m.c")], libraries=["near"], library_dirs=[near],
    runtime_library_dirs=[near], extra_objects=[own + "/own.so"],
    define_macros=[("DATA", f'"{own}"')])
setup(name="m", version="1", py_modules=["where"], ext_modules=[module])
"""
    module = """#warning look here
int near(void), own(void);
int value(void) { return near() + own(); }
const char *file(void) { return __FILE__; }
const char *data(void) { return DATA; }"""
    source = write(tmp_path / "repo/python", {"setup.py": setup, "m.c": module, "lib/x": ""})
    write(tmp_path, {"v.c": VALUE, "repo/vendor/x": ""})
    for name, path in (("near", "vendor/libnear.so"), ("own", "python/lib/own.so")):
        command = f"{COMPILE} -Dvalue={name} v.c -o repo/{path}"
        run("sh", "-c", command, cwd=tmp_path, env={"VALUE": 21})
    result = install(tmp_path, "-v", "--no-build-isolation", source)
    assert f"\n{source}/m.c:1:2: warning" in result.stderr
    library = ctypes.CDLL(next(tmp_path.glob("site/m.*.so")))
    library.file.restype = library.data.restype = ctypes.c_char_p
    assert (library.value(), library.file()) == (42, os.fsencode(source / "m.c"))
    assert os.path.samefile(library.data(), source / "lib")
    assert (tmp_path / "site/where.py").read_text() == str(source)
    assert source.as_uri() in (tmp_path / "site/m-1.dist-info/direct_url.json").read_text()
    assert installed(tmp_path / "site") == ["m-1"]
