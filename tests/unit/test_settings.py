"""Where settings come from, and what is said about bad ones."""

import pytest

from hipbuild import HipBuildError, settings


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_precedence(project, monkeypatch):
    assert settings.load().arch == ()
    monkeypatch.setenv("GPU_TARGETS", "gfx906")
    assert settings.load().arch == ("gfx906",)
    monkeypatch.setenv("PYTORCH_ROCM_ARCH", "gfx908")
    assert settings.load().arch == ("gfx908",)
    (project / "pyproject.toml").write_text('[tool.hipbuild]\narch = ["gfx90a:xnack-"]')
    assert settings.load().arch == ("gfx90a:xnack-",)
    monkeypatch.setenv("HIPBUILD_ARCH", "gfx942; gfx1100,gfx942 gfx1201")
    assert settings.load().arch == ("gfx942", "gfx1100", "gfx1201")
    chosen, origins = settings.load_with_origins({"arch": "gfx950"})
    assert (chosen.arch, origins["arch"]) == (("gfx950",), "the argument arch")


def test_a_nested_build_gets_the_same_settings(project, monkeypatch):
    (project / "pyproject.toml").write_bytes(
        b"\xef\xbb\xbf[tool.hipbuild]\r\n"
        b'exclude = ["third party/*", "*.inl"]\r\nrename = {a = "b"}\r\npch = false\r\n'
        b'cuda-version = 11.8\r\ncache-size = "1.5G"\r\njobs = 3\r\ncache-dir = "c"\r\n'
    )
    outer = settings.load()
    assert outer.exclude == (f"{project}/third party/*", "*.inl")
    assert (outer.cuda_version, outer.cache_size, outer.pch) == ("11.8", 3 << 29, False)
    monkeypatch.chdir("/")
    for name, value in outer.as_environment().items():
        monkeypatch.setenv(name, value)
    assert settings.load() == outer


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ('archs = "gfx942"', "no setting called archs\n  Did you mean arch?"),
        ('warp = "nativ"', "Did you mean native?"),
        ("jobs = 0", "a whole number from 1 up"),
        ('compute-capability = "80"', "such as 8.0"),
        ('rename = {"a b" = "c"}', "pairs of identifiers"),
        ("arch = true", "Expected a string"),
        ("arch = ", "not valid TOML"),
    ],
)
def test_bad_values_name_the_file(project, table, message):
    (project / "pyproject.toml").write_text(f"[tool.hipbuild]\n{table}")
    with pytest.raises(HipBuildError) as caught:
        settings.load()
    assert message in str(caught.value)
    assert "pyproject.toml" in str(caught.value)


def test_a_mistyped_variable_is_pointed_out(monkeypatch, capsys):
    monkeypatch.setenv("HIPBUILD_ARCHS", "gfx942")
    monkeypatch.setenv("HIPBUILD_SIMULATOR_ARCH", "gfx942")
    settings.load()
    expected = "hipbuild: warning: HIPBUILD_ARCHS is not a setting\n  Did you mean HIPBUILD_ARCH?\n"
    assert capsys.readouterr().err == expected
