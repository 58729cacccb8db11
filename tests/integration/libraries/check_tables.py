"""What the name tables say. This file runs last, since it asks what the others used."""

import ctypes

import pytest
import tables
from calls import PLAIN as cu
from calls import PORT, USED

from hipbuild.components.names import Row

pytestmark = pytest.mark.no_kernel


def test_numbers():
    wanted = {name: number for name, (_, number) in tables.members().items() if cu.has(name)}
    assert {name: cu.constant(name) for name in wanted} == wanted
    assert len(wanted) > 100


@pytest.mark.amd_only
def test_a_port_has_rocms_numbers():
    names = "CUBLAS_OP_N", "CUBLAS_STATUS_NOT_SUPPORTED", "CUSOLVER_EIG_MODE_VECTOR"
    assert [PORT.constant(name) for name in names] == [111, 7, 202]


@pytest.mark.parametrize("library", ["cublas", "cufft", "cusparse", "cusolver", "curand"])
def test_versions(library, blas, sparse):
    handle = {"cublas": [blas], "cusparse": [sparse]}.get(library, [])
    version = cu.get(f"{library}GetVersion", *handle)
    parts = "MAJOR_VERSION", "MINOR_VERSION", "PATCH_LEVEL"
    major, minor, patch = (cu.get(f"{library}GetProperty", part) for part in parts)
    assert version == major * (10000 if library == "cublas" else 1000) + minor * 100 + patch
    assert version == cu.constant(f"{library.upper()}_VERSION")
    if library == "cublas":
        assert cu.get("cublasGetVersion_v2", blas) == version
        assert cu.cublasGetCudartVersion() == cu.constant("CUDART_VERSION")


def test_the_names_of_statuses():
    for row in tables.rows():
        library = row.cuda.partition("_STATUS_")[0]
        naming = {"CUBLAS": "cublasGetStatusName", "CUSPARSE": "cusparseGetErrorName"}.get(library)
        if naming and library != row.cuda:
            assert ctypes.string_at(cu.call(naming, row.cuda)).decode() == row.cuda
    texts = (cu.cublasGetStatusString(f"CUBLAS_STATUS_{n}") for n in ("SUCCESS", "INVALID_VALUE"))
    assert [b"success" in ctypes.string_at(text).lower() for text in texts] == [True, False]


@pytest.mark.amd_only
def test_each_of_rocms_statuses_becomes_cudas():
    statuses = [r for r in tables.rows() if r.treatment == "member" and "_STATUS_" in r.cuda]
    for row in statuses:
        enum, number = tables.members()[row.cuda]
        if row.hip != "-":
            assert cu.call(f"from_rocm_{enum}", PORT.constant(row.cuda)) == number, row.cuda
    assert statuses


@pytest.mark.amd_only
@pytest.mark.parametrize("table", [tables.WITH_HANDLES, tables.LEGACY], ids=["handles", "legacy"])
def test_every_adapter_was_exercised(table):
    used = {(api, name) for api, name in USED if (api == "legacy") == (table == tables.LEGACY)}
    assert tables.unexercised(tables.rows(table), used) == []


@pytest.mark.amd_only
def test_a_new_adapter_would_be_missed():
    new = [
        *(
            Row(f"cublas{kind}", kind, "-", "int @()")
            for kind in ("adapt", "wrap", "bind", "differs")
        ),
        Row("cublasAdjusted", "adjust", "-", "HIPBUILD_NEW int @()"),
        Row("cublasPlan", "handle"),
        Row("CUBLAS_OP_NEW", "member", "HIPBLAS_OP_NEW", "cublasOperation_t 9"),
    ]
    missed = tables.unexercised(tables.rows() + new, USED)
    assert missed[-len(new) :] == [row.cuda for row in new]
