"""Which error a failed build ends with."""

from textwrap import dedent

import pytest

from hipbuild.pip import failure

HOOKS = """\
Traceback (most recent call last):
  File "/env/lib/python3.11/site-packages/pip/_in_process.py", line 353, in <module>
    main()
  File "<string>", line 7, in run
  File "/usr/lib/python3.11/subprocess.py", line 413, in check_call
    raise CalledProcessError(retcode, cmd)
"""
CALLED = HOOKS + "subprocess.CalledProcessError: Command 'x' returned non-zero exit status 1.\n"
ERROR = "a.cu:3:5: error: unknown name 'x'\n    3 | x;\n      | ^\n"
NVCC = f"a.cu:1:1: warning: odd: error: not one\n{ERROR}a.cu:4:1: error: later\n"
NVCC += "hipbuild: a.cu does not compile\n"
PROBES = {
    "none": "",
    "missing header": "t.c:1:10: fatal error: omp.h: No such file\ncompilation terminated.\n",
    "gcc": "t.c: In function 'main':\nt.c:1:1: error: no\n    1 | no\n",
    "nvcc": "t.cu:1:1: error: no\nhipbuild: t.cu does not compile\n",
    "bare nvcc": "hipbuild: error: No input files specified\n",
    "link": "/usr/bin/ld: cannot find -lgomp\ncollect2: error: ld returned 1 exit status\n",
    "handled exception": HOOKS + "OSError: no git\n",
}
LINK = "/usr/bin/ld: a.o: in function `main':\na.cu:(.text+0x5): undefined reference to `f()'\n"
CMAKE = "CMake Error at CMakeLists.txt:4 (message):\n  It is required.\n"
OURS = "hipbuild: error: --x is not an nvcc option\n  Did you mean -x?\n"
ADVICE = "hipbuild: note: cuDNN exists only for NVIDIA GPUs.\n"
FAILURES = {
    "script": (NVCC + CALLED, ERROR),
    "script with its own words": (NVCC + HOOKS + "RuntimeError: nvcc failed\n", ERROR),
    "script that goes on": (NVCC + "g++ a.o -o a\ng++: error: a.o: No such file\n", ERROR),
    "setuptools": (
        "g++ -c b.cpp -o b.o\nb.cpp:1:1: error: one\nb.cpp:2:1: error: two\n"
        "error: command '/usr/bin/g++' failed with exit code 1\n",
        "b.cpp:1:1: error: one\n",
    ),
    "ninja": (
        f"FAILED: a.o\nnvcc a.cu\n{NVCC}[2/3] b\nFAILED: b.o\nb.cu:1:1: error: b\n{CALLED}",
        ERROR,
    ),
    "make": (f"{NVCC}make[2]: *** [Makefile:2: a.o] Error 1\nb.cu:1:1: error: b\n{CALLED}", ERROR),
    "link": (f"g++ a.o -o a\n{LINK}collect2: error: ld returned 1 exit status\n{CALLED}", LINK),
    "cmake": (f"{CMAKE}\n\nCMake Error: another\n-- Configuring incomplete\n{CALLED}", CMAKE),
    "meson": ("meson.build:3:0: ERROR: no\n\nA full log\n", "meson.build:3:0: ERROR: no\n"),
    "hipbuild": (f"running build_ext\n{OURS}{CALLED}", OURS),
    "advice": (f"{ERROR}{ADVICE}hipbuild: a.cu does not compile\n{CALLED}", ERROR + ADVICE),
    "exception": (
        HOOKS + "ValueError: no foo\nSet FOO.\n",
        "setup.py:7: ValueError: no foo\nSet FOO.\n",
    ),
    "setuptools' own": ("error: no package folder\n", "error: no package folder\n"),
    "exit": ("foo 2 is required\n", "foo 2 is required\n"),
    "colour": (
        "\033[1ma.cu:1:1: \033[31merror: \033[0mno\nhipbuild: a.cu does not compile\n",
        "a.cu:1:1: error: no\n",
    ),
}


@pytest.mark.parametrize("probe", PROBES)
@pytest.mark.parametrize("kind", FAILURES)
def test_the_real_error_is_found_after_a_harmless_one(kind, probe):
    output, expected = FAILURES[kind]
    found = failure.first_error((PROBES[probe] + output).splitlines())
    # With nothing to go by, what came before is shown too.
    assert (found[-1:] if kind == "exit" else found) == expected.splitlines()


def test_an_optional_module_is_not_the_cause():
    output = "FAILED: x\nt.cu:1:1: error: no\nwarning: the optional module t does not build, and "
    output += f"is left out\nFAILED: y\n{NVCC}hipbuild: error: the build failed; the cause is above"
    assert failure.first_error(output.splitlines()) == ERROR.splitlines()


def test_the_message_has_a_remedy_and_only_text():
    error = failure.explained("p does not build", ["ld: cannot find -l\033]0;x\a"])
    assert str(error) == dedent("""\
        hipbuild: error: p does not build. From its output above:
          ld: cannot find -l\\x1b]0;x\\x07
          Install the package that has this library, or add its folder to LIBRARY_PATH.""")


def test_hipbuilds_own_remedy_is_the_last_word():
    output = ["a.cu:1:1: fatal error: 'cudnn.h' file not found", ADVICE.strip()]
    error = failure.explained("p", [*output, "hipbuild: a.cu does not compile"])
    assert error.remedy.splitlines() == output


def test_a_silent_failure_is_called_that():
    assert "printed nothing" in failure.explained("p does not build", [""]).cause
