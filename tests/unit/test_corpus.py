"""The runner behind `make corpus` and `make cases`, with a mock simulator and a mock GPU."""

import getpass
import platform
import runpy
import shutil
import sys
from pathlib import Path
from unittest import mock

import pytest
from corpus import CorpusError, building, cli, machine, packages, plans, running, tables, workspace
from support import REPOSITORY, TESTS, run, write

from hipbuild.rocm import targets

PRELUDE = """
import os, time, pytest

def launch():
    with open(os.environ["HIPBUILD_SIMULATOR_TRACE"], "a") as trace:
        print("kernel", file=trace)

def count():
    with open(os.environ["COUNT"], "a") as file:
        file.write("x")
"""
ONE_OF_EACH = """
def test_launches(): launch()
def test_faults():
    os.write(2, b"hipbuild-simulator: a load outside any allocation\\n")
    os._exit(70)
def test_on_the_cpu(): pass
def test_is_wrong(): launch(); assert 1 == 2
def test_is_skipped(): pytest.skip()
"""
PLAN = '[[suites]]\nsource = "ours"\ntests = ["test_it.py"]\nnote = "Against a model."\n'


def cause(tests, message, text="Declared."):
    return f"[[causes]]\ntests = '{tests}'\nmessage = '{message}'\ncause = '{text}'\n"


class Corpus:
    """A corpus of one package, whose building and installing are only noted."""

    def __init__(self, folder, monkeypatch, capsys):
        self.folder, self.builds, self._capsys = folder, [], capsys
        self.page = Path(shutil.copy(tables.PAGE, folder))
        files = {
            "list.toml": '[toy]\nversion = "1"\ngroup = "nvcc"',
            "simulator/run": '#!/bin/sh\nexport SIMULATED=$1; shift; exec "$@"',
            "simulator/src/main.cpp": "",
            "count": "",
        }
        (write(folder, files) / "simulator/run").chmod(0o755)
        monkeypatch.setenv("COUNT", str(folder / "count"))
        monkeypatch.setattr(plans, "CHECKS", folder)
        monkeypatch.setattr(machine, "SIMULATOR", folder / "simulator/run")
        monkeypatch.setattr(machine, "_DRIVER", folder / "kfd")
        monkeypatch.setattr(workspace, "own_version", lambda: "first")
        monkeypatch.setattr(workspace.Workspace, "install", lambda *_: Path(sys.executable))
        monkeypatch.setattr(building, "check", lambda *_: None)
        monkeypatch.setattr(building, "build", self._build)

    def _build(self, package, wanted, folder, log):
        self.builds.append(wanted)
        write(folder, {"toy-1-py3-none-any.whl": workspace.own_version()})

    def write(self, tests, plan=PLAN):
        write(self.folder / "toy", {"test_it.py": PRELUDE + tests, "corpus.toml": plan})

    def run(self, *arguments):
        places = {"list": self.folder / "list.toml", "keep": self.folder / "k", "page": self.page}
        status = cli.main([*(f"--{name}={path}" for name, path in places.items()), *arguments])
        return status, self._capsys.readouterr().out

    def rows(self):
        return [line for line in self.page.read_text().splitlines() if line.startswith("| toy 1")]

    def count(self):
        return len((self.folder / "count").read_text())


@pytest.fixture
def corpus(tmp_path, monkeypatch, capsys):
    return Corpus(tmp_path, monkeypatch, capsys)


@pytest.fixture
def gpu(tmp_path, monkeypatch):
    write(tmp_path, {"nodes/1/properties": "gfx_target_version 110001\n", "kfd": ""})
    monkeypatch.setattr(targets, "_TOPOLOGY", tmp_path / "nodes")
    monkeypatch.setattr(machine, "_DRIVER", tmp_path / "kfd")
    monkeypatch.delenv(targets.OVERRIDE, raising=False)


def test_failures_are_counted_and_need_their_own_cause(corpus):
    others = corpus.page.read_text()
    corpus.write(ONE_OF_EACH, PLAN + cause("test_", "outside any allocation", "It overruns."))
    status, output = corpus.run()
    assert status == 1
    assert "gfx1100: no declared cause for test_it.py::test_is_wrong: assert 1 == 2" in output
    assert corpus.rows() == [
        "| toy 1 | Ours | gfx942 | 2 | 1 | 2 | 1 |",
        "| toy 1 | Ours | gfx1100 | 2 | 1 | 2 | 1 |",
        "| toy 1 | Ours | 1 | 1 | It overruns. |",
        "| toy 1 | Ours | 1 | 1 | **Not known** |",
        "| toy 1 | Ours | 5 of 5 | Against a model. |",
    ]
    assert set(others.splitlines()) <= set(corpus.page.read_text().splitlines())

    corpus.write(ONE_OF_EACH, PLAN + cause("faults", "outside") + cause("is_wrong", "1 == 2"))
    assert corpus.run()[0] == 0
    assert corpus.rows()[2:-1] == ["| toy 1 | Ours | 2 | 2 | Declared. |"]


@pytest.mark.parametrize(
    ("tests", "problem"),
    [
        ("def test_on_the_cpu(): pass", "no test that passed launched a kernel"),
        ("import missing_module", "No module named 'missing_module'"),
        ("os._exit(70)", "(outside any test): stopped with status 70"),
        ("def test_hangs(): time.sleep(60)", "test_hangs: ran past the time limit of 1 s"),
    ],
)
def test_what_fails_a_run(corpus, tests, problem):
    corpus.write(tests, PLAN + "seconds = 1\n")
    status, output = corpus.run("--arch", "gfx942")
    assert (status, corpus.rows()) == (1, [])
    assert problem in output


def test_results_are_kept_until_something_changes(corpus, monkeypatch):
    def runs_so_far():
        assert corpus.run("--arch", "gfx942")[0] == 0
        return len(corpus.builds), corpus.count()

    corpus.write("def test_it(): launch(); count()")
    assert runs_so_far() == runs_so_far() == (1, 1)
    corpus.write("def test_it(): count(); launch()")
    assert runs_so_far() == (1, 2)
    write(corpus.folder, {"simulator/src/main.cpp": "changed"})
    assert runs_so_far() == (1, 3)
    monkeypatch.setattr(workspace, "own_version", lambda: "second")
    assert runs_so_far() == (2, 4)


def test_an_interrupted_run_resumes_at_the_test_where_it_stopped(corpus):
    corpus.write("""
def test_first(): launch(); count()
def test_second():
    count()
    if os.path.getsize(os.environ["COUNT"]) == 2:
        os._exit(1)
""")
    interruption = mock.patch.object(running, "_last_words", side_effect=KeyboardInterrupt)
    with interruption, pytest.raises(KeyboardInterrupt):
        corpus.run("--arch", "gfx942")
    assert "2 passed (1 launched a kernel), 0 failed" in corpus.run("--arch", "gfx942")[1]
    assert corpus.count() == 3


def test_numpy_is_seeded_for_a_test_that_imports_it_itself(corpus):
    corpus.write("""
def test_it():
    import numpy
    launch()
    assert numpy.random.random() == numpy.random.RandomState(0).random()
""")
    assert corpus.run("--arch", "gfx942")[0] == 0


def test_given_wheels_and_a_sample(corpus):
    tests = (
        "@pytest.mark.parametrize('n', range(20))\ndef test_many(n): launch()\n"
        "def test_unwanted(): assert False"
    )
    corpus.write(tests, PLAN + "leave_out = ['unwanted']\nsample = { test_many = 3 }\n")
    write(corpus.folder, {"given/toy/toy-1-py3-none-any.whl": ""})
    assert corpus.run(f"--wheels={corpus.folder / 'given'}")[0] == 0
    assert corpus.rows()[-1] == "| toy 1 | Ours | 3 of 21 | Against a model. |"
    assert corpus.builds == []


def test_an_edit_must_apply(corpus):
    corpus.write("", PLAN + 'edits = [{ file = "test_it.py", old = "n = 99", new = "n = 9" }]')
    status, output = corpus.run()
    assert status == 1
    assert "test_it.py has no 'n = 99' to replace" in output


@pytest.mark.parametrize(
    ("plan", "error"),
    [
        (PLAN + "smaple = {}", "smaple"),
        (PLAN + PLAN, "a label"),
        ('[[suites]]\nsource = "sdist"\ntests = ["t"]\nleave_out = ["x"]', "a note must say"),
    ],
)
def test_a_bad_plan_is_refused(corpus, plan, error):
    corpus.write("", plan)
    with pytest.raises(CorpusError, match=error):
        plans.load("toy")


def test_the_projects_plans_load():
    names = {path.parent.name for path in plans.CHECKS.glob("*/corpus.toml")}
    assert names and names <= set(packages.read_toml(TESTS / "corpus.toml"))
    assert all(plans.load(name).suites for name in names)


def test_a_gpu_is_used_and_reported_without_private_details(corpus, gpu, monkeypatch):
    monkeypatch.setenv("HOME", "/home/Ada L")
    monkeypatch.setattr(getpass, "getuser", lambda: "ada")
    monkeypatch.setattr(platform, "node", lambda: "engine.example.org")
    before = corpus.page.read_text()
    corpus.write("""
def test_is_not_simulated(): assert "SIMULATED" not in os.environ
def test_leaks(): raise OSError("ada@engine cannot read /home/Ada L/secret/x.so or /data/secret/y")
""")
    status, output = corpus.run()
    report = output.partition("please send us this report")[2]
    assert (status, corpus.builds, corpus.page.read_text()) == (1, [["gfx1101"]], before)
    assert "GPU: gfx1101 (RX 7800)\nTarget: gfx1101\nROCm: " in report
    assert "hipbuild: " in report and "torch: " in report
    assert "gfx1101, Ours: 1 passed, 1 failed" in report
    assert "OSError: NAME@NAME cannot read .../x.so or .../y" in report
    assert str(corpus.folder) not in report


def test_a_gpu_that_cannot_be_opened_or_is_not_wanted_is_not_used(gpu, tmp_path):
    assert [device.launcher for device in machine.devices(None)] == [[]]
    assert machine.devices(["gfx942"])[0].launcher == [str(machine.SIMULATOR), "gfx942"]
    (tmp_path / "kfd").unlink()
    assert [device.name for device in machine.devices(None)] == ["gfx942", "gfx1100"]


def test_cases_run_on_a_gpu(gpu, tmp_path, monkeypatch, capsys):
    script = 'printf "#!/bin/sh\\necho $HIPBUILD_ARCH \\$LD_PRELOAD" >$OUT/app; chmod +x $OUT/app'
    for name, expected in ("right", "gfx1101"), ("wrong", "gfx942"):
        write(tmp_path / name, {"build": script, "expected.txt": expected})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "argv", ["run-cases", "--via=env", "right", "wrong"])
    assert runpy.run_path(str(TESTS / "tools/run-cases"))["main"]() == 1
    report = capsys.readouterr().out.partition("please send us this report")[2]
    assert "Target: gfx1101" in report
    assert "right: ok\nwrong: gfx1101 WRONG ANSWER" in report


@pytest.mark.parametrize("goal", ["cases", "corpus"])
def test_make_uses_the_machines_own_rocm_and_torch_with_a_gpu(goal):
    def commands(found):
        return run("make", "-nB", goal, f"GPU={found}", cwd=REPOSITORY).stdout

    for word in ("with-rocm7", "rocm-torch-standin", "--arch gfx942 gfx1100"):
        assert word in commands("")
        assert word not in commands("gfx1101")
