"""What is shown of a build's progress, and of long names, on terminals and through pipes."""

import fcntl
import os
import struct
import termios
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

from hipbuild import cli, codeobjects, journal, terminal
from hipbuild.pip.output import Backend, BackendFailed
from hipbuild.pip.progress import Display, Progress


@pytest.fixture
def progress():
    with journal.opened():
        yield Progress("package", Path("/project"))


@contextmanager
def on_terminal(redirect, columns):
    """Yield a list, which gets what was written when the block ends."""
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    written = []
    with open(ours, "rb", buffering=0) as screen, open(theirs, "w", encoding="utf-8") as stream:
        with redirect(stream):
            yield written
        print(end="\0", file=stream, flush=True)
        data = b""
        while not data.endswith(b"\0"):
            data += screen.read(4096)
        written.append(data[:-1].decode())


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


@pytest.mark.parametrize(
    ("line", "state"),
    [
        ("[3/9] Building CUDA object x/CMakeFiles/x.dir/src/a.cu.o", ("3/9 steps", "src/a.cu")),
        ("[ 42%] \033[32mBuilding C object CMakeFiles/x.dir/a b.c.o\033[0m", ("42%", "a b.c")),
        ("[2/4] Compiling C++ object m.so.p/a.cpp.o", ("2/4 steps", "a.cpp")),
        ("[9/9] Linking CXX shared library x.so", ("9/9 steps", "linking")),
        ("g++ -O2 -c /project/src/a.cpp -o a.o", ("", "src/a.cpp")),
        ("copying a.cpp -> build", ("", "")),
    ],
)
def test_other_programs_are_understood(progress, line, state):
    progress.hear(line)
    assert progress.state() == state


def test_no_total_is_invented_and_a_file_counts_once(progress):
    with journal.compiling("a.cu", "a.o"), journal.compiling("a.cu", "./a.o"):
        assert progress.state() == ("", "a.cu")
    with journal.compiling("slow.cu", "slow.o"):
        with journal.compiling("b.cu", "b.o"):
            assert progress.state() == ("1 file done", "b.cu")
        assert progress.state() == ("2 files done", "slow.cu")
    journal.note("planned", "4")
    journal.note("ended", "c.o")
    progress.hear("[1/2] Compiling c.cu")
    assert progress.state() == ("1/4 files", "c.cu")


def test_a_pipe_gets_a_plain_line_now_and_then(progress, capsys):
    now = 0
    display = Display(progress, may_rewrite=True, clock=lambda: now)
    for now in range(100):
        display.update([f"[{now}/20] Compiling \a{now}.cu"] if 2 <= now <= 20 else [])
    display.clear()
    assert capsys.readouterr().err.splitlines() == [
        "hipbuild: package [0:02] 2/20 steps, \\x072.cu",
        "hipbuild: package [0:12] 12/20 steps, \\x0712.cu",
        "hipbuild: package [0:22] 20/20 steps, \\x0720.cu",
        "hipbuild: package [1:22] 20/20 steps, \\x0720.cu",
    ]


@pytest.mark.parametrize(
    ("columns", "line"),
    [
        (80, "package [0:00] 1/2 steps, some/folder/核心核心\\x1bc.cu"),
        (44, "package [0:00] 1/2 steps, 核心核心\\x1bc.cu"),
        (35, "package [0:00] 1/2 steps, 核心..."),
        (3, ".."),
    ],
)
def test_a_terminal_gets_one_line_that_fits_and_is_erased(progress, columns, line):
    with on_terminal(redirect_stderr, columns) as written:
        display = Display(progress, may_rewrite=True, clock=lambda: 0)
        display.update(["[1/2] Compiling some/folder/核心核心\033c.cu"])
        display.update([])
        display.clear()
    assert written == [f"\r{line}\033[J\r\r\033[J\r"]
    assert terminal.width(line) < columns


def test_a_dumb_terminal_gets_plain_lines(progress, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    with on_terminal(redirect_stderr, 80) as written:
        Display(progress, may_rewrite=True, clock=lambda: 0).update(["[1/2] Compiling a.cu"])
    assert written == ["hipbuild: package [0:00] 1/2 steps, a.cu\r\n"]


def test_the_line_is_erased_before_a_failure_is_shown(progress):
    script = "echo '[1/2] Compiling a.cu'; printf http://u:secret@host/; exit 3"
    with on_terminal(redirect_stderr, 80) as written, pytest.raises(BackendFailed):
        Backend(None, is_verbose=False, display=Display(progress, True))(["sh", "-c", script])
    assert written[0].endswith("\r\033[J\r[1/2] Compiling a.cu\r\nhttp://u:****@host/\r\n")


def test_the_line_is_erased_on_an_interrupt(progress):
    class Interrupted(Display):
        def update(self, output):
            super().update(output)
            raise KeyboardInterrupt

    with on_terminal(redirect_stderr, 80) as written, pytest.raises(KeyboardInterrupt):
        Backend(None, is_verbose=False, display=Interrupted(progress, True))(["sleep", "20"])
    assert written[0].endswith(" building\033[J\r\r\033[J\r")


NAME = "void ops::(anonymous namespace)::reduce<c10::Half, 128>(c10::Half*, void (*)(int))"


@pytest.mark.parametrize(
    ("columns", "shown"),
    [
        (200, NAME),
        (100, "ops::(anonymous namespace)::reduce<c10::Half, 128>(...)"),
        (80, "reduce<Half, 128>(...)"),
        (61, "reduce<Half, 128>..."),
        (40, "reduce<Half, 128>(...)"),
    ],
)
def test_inspect_shortens_names_only_for_a_terminal(columns, shown, monkeypatch, capsys):
    code = {"k.so": {"gfx942": [codeobjects.Kernel(NAME, 64, 2, 10, 0, 0, 0, 0)]}}
    monkeypatch.setattr(codeobjects, "survey", lambda _: codeobjects.Survey(code, ["gfx942"], []))
    monkeypatch.setattr(cli.signal, "signal", lambda *_: None)
    with on_terminal(redirect_stdout, columns) as written:
        cli.main(["inspect", "k.so"])
    assert f"{shown}\r\n" in written[0]
    assert max(map(len, written[0].splitlines())) <= columns
    cli.main(["inspect", "k.so"])
    assert NAME in capsys.readouterr().out
