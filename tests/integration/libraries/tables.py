"""The rows of the libraries' name tables."""

import re
from functools import cache

from hipbuild.components import names
from hipbuild.settings import Settings

WITH_HANDLES = ("cublas", "cublas_v2", "cufft", "cusparse", "cusolver", "curand")
LEGACY = ("cublas_legacy",)


@cache
def rows(tables=WITH_HANDLES):
    return [row for table in tables for row in names.rows(table, Settings().cuda_version_macro)]


def is_function(row):
    is_synonym = re.fullmatch(r"#define @ cu\w+_?[A-Z]\w+", row.detail) and row.cuda.endswith("_v2")
    return bool(row.prototype or is_synonym)


def is_constant(row):
    return row.cuda.isupper() and not row.is_type and not row.detail.startswith("#define @(")


@cache
def members():
    """The enum and CUDA's number for each constant that ROCm numbers otherwise."""
    details = {row.cuda: row.detail.split() for row in rows() if row.treatment == "member"}
    return {name: (detail[0], int(detail[1])) for name, detail in details.items()}


def unexercised(table, used):
    """Return the rows that change arguments and that `used` has no sign of. See calls.USED."""
    names = {name for _, name in used}
    called = [row for row in table if row.cuda in names and is_function(row)]
    helpers = {row.detail.split()[0] for row in called if row.treatment == "adjust"}
    prototypes = " ".join(row.detail for row in called)

    def is_exercised(row):
        if row.treatment in ("adapt", "wrap", "bind", "differs") and is_function(row):
            return row.cuda in names
        if row.treatment == "adjust":
            return row.detail.split()[0] in helpers
        if row.treatment == "handle":
            return row.cuda in prototypes
        if row.treatment == "enum" and "Status" in row.cuda:
            return any(n in names for n, of in members().items() if of[0] == row.cuda and of[1])
        if row.treatment == "member" and row.hip != "-" and "_STATUS_" not in row.cuda:
            apis = {"port", "port-by-number"} | (set() if is_refused(row.cuda) else {"plain"})
            return used >= {(api, row.cuda) for api in apis}
        return True

    return [row.cuda for row in table if not is_exercised(row)]


def is_refused(name):
    """These generators stop a program that has not asked for hipRAND."""
    return bool(re.match("CURAND_RNG.*_(MT|SCRAMBLED)", name))
