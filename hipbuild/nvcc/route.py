"""The route that a command line asks for. compiler/routes.py has the last word."""

from __future__ import annotations

from hipbuild.nvcc.request import Request, macro_name
from hipbuild.settings import Settings
from hipbuild.translate import vendor

_OFF = ("0", "OFF", "false")


def asked(request: Request, settings: Settings, with_framework: bool) -> str:
    if request.route:
        return request.route
    has_port = with_framework or bool(_switches(request))
    if settings.route == "cuda":
        return "back" if has_port else "cuda"
    has_hip = any(source.language == "hip" for source in request.sources)
    is_set = settings.route == "port" or settings.warp == "native"
    return "port" if has_port or has_hip or is_set or request.names_hipbuild else "cuda"


def without_switches(request: Request) -> Request:
    switches = _switches(request)
    return request._replace(
        macros=tuple(m for m in request.macros if macro_name(m) not in switches)
    )


def _switches(request: Request) -> set[str]:
    """Return the switches for AMD that are on. Only the last word on each counts."""
    last = {macro_name(macro): macro for macro in request.macros}
    return {
        name
        for name, macro in last.items()
        if vendor.is_switch(name) and macro[1] == "D" and macro.partition("=")[2] not in _OFF
    }
