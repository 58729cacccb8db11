"""Defines the functions of a name table, each with NVIDIA's type."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from typing import NamedTuple

from hipbuild.components import names
from hipbuild.components.model import Component, OptIn
from hipbuild.components.names import TABLES, Row
from hipbuild.toolkit.declarations import unless_defined
from hipbuild.toolkit.enums import Enum

_DEFAULT = re.compile(r" HIPBUILD_DEFAULT\(\w+\)")
_STATUS = re.compile(r"\w+(Error|Status|Return)_t|\w+[rR]esult(_t)?|cublasStatus")
_ONLY_IN_CXX = re.compile("__half|__nv_bfloat16")
_CALLS_ROCM = ("rename", "convert", "adjust", "bind", "wrap")
_MOST_ARGUMENTS = 12  # That HIPBUILD_BY_COUNT tells apart.


class Prototype(NamedTuple):
    result: str
    #: Each type, with its default argument if it has one.
    parameters: list[str]

    @classmethod
    def of(cls, text: str) -> Prototype:
        result, listed = text.removesuffix(")").split(" @(")
        # A comma inside parentheses belongs to a pointer to a function.
        return cls(result, [] if listed == "void" else re.split(r", (?![^(]*\))", listed))

    @property
    def types(self) -> list[str]:
        return [_DEFAULT.sub("", parameter) for parameter in self.parameters]

    @property
    def counts(self) -> range:
        """How many arguments a call may have."""
        needed = sum(not _DEFAULT.search(parameter) for parameter in self.parameters)
        return range(needed, len(self.parameters) + 1)

    def defined(self, name: str, body: str) -> str:
        """The parameters are called a0, a1 and so on."""
        named = (
            f"{type_} a{index}{parameter.removeprefix(type_)}"
            for index, (type_, parameter) in enumerate(
                zip(self.types, self.parameters, strict=True)
            )
        )
        return f"static inline {self.result} {name}({', '.join(named) or 'void'}) {{ {body} }}"


def inner(function: str) -> str:
    """The name of what a wrapper calls, which takes ROCm's enums."""
    return f"hipbuild_rocm_{function}"


class Functions:
    def __init__(self, declared: Container[str], enums: Mapping[str, Enum]) -> None:
        """`declared` has the names in the installed ROCm's headers."""
        self._declared = declared
        self._enums = enums

    def serves(self, row: Row) -> bool:
        return row.treatment not in ("unsupported", "refuse") and not self._is_too_new(row)

    def is_rocms_own(self, row: Row) -> bool:
        """Whether a function is ROCm's symbol, with no code of ours before it."""
        return row.treatment == "bind" and not self._enum_in(row.prototype)

    def of(self, table: str, rows: list[Row]) -> Iterator[str]:
        component, _ = TABLES[table]
        if component.opt_in:
            yield from _on_request(rows, component.opt_in)
        for row in rows:
            name = row.hip if row.is_renamed else row.cuda
            if text := self._definition(row, name, component):
                if row.is_renamed:  # Several of CUDA's names may stand for it.
                    yielding = "HIPBUILD_UNLESS_SUPPLIED " if row.prototype else ""
                    text = f"{yielding}{text}\n#define {name} {name}"
                if _ONLY_IN_CXX.search(text):
                    text = f"#ifdef __cplusplus\n{text}\n#endif"
                yield unless_defined(name, text)
        for row, other in self._changed(table, rows):
            yield unless_defined(row.cuda, "\n".join(self._with_both_forms(row, other, component)))

    def _is_too_new(self, row: Row) -> bool:
        return row.treatment in _CALLS_ROCM and row.hip != "-" and row.hip not in self._declared

    def _definition(self, row: Row, name: str, component: Component) -> str | None:
        if row.treatment == "entry":
            return f"typedef __typeof__(&{row.detail}) {name};"
        if row.treatment == "differs" and component.opt_in:
            return _unavailable(row, name, component, component.opt_in.refusal)
        if row.treatment in ("unsupported", "refuse"):
            return _unavailable(row, name, component, "has no counterpart in ROCm")
        if row.is_function and self._is_too_new(row):
            return _unavailable(row, name, component, f"needs a newer ROCm, one that has {row.hip}")
        if row.treatment == "wrap":
            return f"static inline {row.detail.replace('@', name)}"
        if row.treatment == "convert":
            return self._wrapper(name, row.prototype, row.hip)
        if row.treatment == "adjust":
            given = [] if row.hip == "-" else [row.hip]
            return self._wrapper(name, row.prototype, row.detail.split()[0], given)
        if row.treatment == "enclose":
            return self._wrapper(name, row.prototype, inner(name))
        if row.treatment != "bind":
            return None
        if self.is_rocms_own(row):
            return _binding(name, row.prototype, row.hip)
        plain = re.sub(r"(?:enum )?(\w+)(\*?)", self._plain_type, row.prototype)
        wrapper = self._wrapper(name, row.prototype, inner(name))
        return f"{_binding(inner(name), plain, row.hip)}\n{wrapper}"

    def _plain_type(self, match: re.Match[str]) -> str:
        """For the binding behind a wrapper, which takes any enum."""
        return match[0] if match[1] not in self._enums else "void*" if match[2] else "int"

    def _wrapper(self, name: str, text: str, callee: str, leading: Sequence[str] = ()) -> str:
        """Define a function by one that takes and returns ROCm's enums. Pointers are outputs."""
        prototype = Prototype.of(text)
        arguments, before, after = [*leading], [], []
        for index, type_ in enumerate(prototype.types):
            own, enum = f"a{index}", self._enum_in(type_)
            if not enum:
                arguments.append(own)
            elif type_.endswith("*"):
                before.append(f"{enum.rocm_type} r{index};")
                arguments.append(f"({own} ? &r{index} : NULL)")
                after.append(f"if (!result) *{own} = hipbuild_from_rocm_{enum.name}(r{index});")
            else:
                arguments.append(f"hipbuild_to_rocm_{enum.name}({own})")
        call = f"{callee}({', '.join(arguments)})"
        if status := self._enum_in(prototype.result):
            call = f"hipbuild_from_rocm_{status.name}({call})"
        else:  # A port may have made CUresult a macro for another type.
            call = f"({prototype.result}){call}"
        body = [*before, f"const {prototype.result} result = {call};", *after, "return result;"]
        return prototype.defined(name, " ".join(body) if after else f"return {call};")

    def _enum_in(self, type_: str) -> Enum | None:
        words = re.findall(r"\w+", type_)
        return next((self._enums[word] for word in words if word in self._enums), None)

    def _changed(self, table: str, rows: list[Row]) -> Iterator[tuple[Row, Row]]:
        """The functions that have other parameters in another version, whose types this one has."""
        current = {row.cuda: row for row in rows}
        forms = defaultdict(list)
        for row in names.history(table):
            forms[row.cuda].append(row)
        lacking = forms.keys() - current.keys()
        for row in rows:
            is_ours = row.treatment not in ("rename", "adapt", "enclose")
            if len(forms[row.cuda]) == 1 or not (is_ours and row.prototype):
                continue
            for other in reversed(forms[row.cuda]):
                words = re.findall(r"\w+", other.prototype)
                if other.prototype and _differ(row, other) and lacking.isdisjoint(words):
                    yield row, other
                    break

    def _with_both_forms(self, row: Row, other: Row, component: Component) -> Iterator[str]:
        """Overload under another name, to which a macro sends the calls that may need it.

        The function itself then has one address, and most calls of a member of its name stay so.
        """
        name, either = row.cuda, f"hipbuild_either_{row.cuda}"
        own, second = Prototype.of(row.prototype), Prototype.of(other.prototype)
        yield "#ifdef __cplusplus"
        yield str(self._definition(other, f"hipbuild_other_{name}", component))
        # Where both fit, the one that is no template wins.
        for start, form, callee in (
            ("", own, name),
            ("template <int = 0> ", second, f"hipbuild_other_{name}"),
        ):
            arguments = ", ".join(f"a{index}" for index in range(len(form.parameters)))
            yield start + form.defined(either, f"return {callee}({arguments});")
        choices = (
            either
            if count in second.counts
            and (count not in own.counts or own.types[:count] != second.types[:count])
            else name
            for count in range(_MOST_ARGUMENTS, 0, -1)
        )
        chosen = f"HIPBUILD_BY_COUNT(__VA_ARGS__, {', '.join(choices)}, )"
        yield f"#define {name}(...) {chosen}(__VA_ARGS__)"
        yield "#endif"


def _differ(first: Row, second: Row) -> bool:
    """Whether they take other values. Pointers change only in ways that callers survive."""
    one, other = (
        ["*" if "*" in type_ else type_.split()[-1] for type_ in Prototype.of(row.prototype).types]
        for row in (first, second)
    )
    return one != other


def _unavailable(row: Row, name: str, component: Component, why: str) -> str:
    if row.is_type:
        return f'struct HIPBUILD_UNAVAILABLE("this part of {component.title} {why}") {name} {{}};'
    if not row.prototype:
        return f'HIPBUILD_REFUSE({name}, "this function of {component.title} {why}");'
    prototype = Prototype.of(row.prototype)
    body = f'hipbuild_unsupported("{row.cuda}, of {component.title}, {why}"); '
    if _STATUS.fullmatch(prototype.result):
        body += f"return ({prototype.result}){component.not_supported};"
    elif prototype.result != "void":
        body += f"{prototype.result} none; memset(&none, 0, sizeof none); return none;"
    return prototype.defined(name, body)


def _on_request(rows: list[Row], opt_in: OptIn) -> Iterator[str]:
    yield f"#ifdef {opt_in.macro}"
    for row in sorted(rows, key=lambda row: not row.is_type):
        if row.treatment in ("adapt", "enclose", "differs") and row.hip not in (
            "-",
            *opt_in.unused,
        ):
            is_bound = row.treatment == "differs" and row.prototype
            if is_bound:
                yield unless_defined(row.cuda, _binding(inner(row.cuda), row.prototype, row.hip))
            target = inner(row.cuda) if is_bound else row.hip
            yield unless_defined(row.cuda, f"#define {row.cuda} {target}")
    yield "#endif"


def _binding(name: str, prototype: str, symbol: str) -> str:
    return f"HIPBUILD_EXTERN_C {prototype.replace('@', name)} HIPBUILD_BIND({symbol});"
