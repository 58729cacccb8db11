"""The PTX that is translated. `forms.Form` explains the notation.

A new instruction is a row here, an `op_` function under hipbuild/ptx/ and a model in the tests.
"""

from __future__ import annotations

from functools import lru_cache

from hipbuild.translate.ptx.forms import Form, Match, match

_LOAD_HINTS = "{.KEEP1}{.KEEP2}{.L2::cache_hint}{.FETCH}"
_STORE_HINTS = "{.KEEP1}{.KEEP2}{.L2::cache_hint}"
_ATOMIC = "{.ORDER}{.SCOPE}{.global|shared}{.L2::cache_hint}"
_ARRIVAL = "{.noComplete}{.release|relaxed}{.cta}{.shared}.b64"
_WAIT = "{.acquire|relaxed}{.cta}{.shared}.b64"
_MMA = "mma.sync.aligned"

INSTRUCTIONS = {
    "Integer arithmetic": [
        Form("add.INT", "T = T T"),
        Form("add.sat.s32", "T = T T"),
        Form("sub.INT", "T = T T"),
        Form("sub.sat.s32", "T = T T"),
        Form("mul.hi|lo.INT", "T = T T"),
        Form("mul.wide.s16|u16|I32", "W = T T", "mul_wide"),
        Form("mad.hi|lo.INT", "T = T T T"),
        Form("mad.hi.sat.s32", "T = T T T"),
        Form("mad.wide.s16|u16|I32", "W = T T W", "mul_wide"),
        Form("mul24.hi|lo.I32", "T = T T", "mad24"),
        Form("mad24.hi|lo.I32", "T = T T T"),
        Form("mad24.hi.sat.s32", "T = T T T"),
        Form("sad.INT", "T = T T T"),
        Form("div.INT", "T = T T"),
        Form("rem.INT", "T = T T"),
        Form("abs.s16|s32|s64", "T = T"),
        Form("neg.s16|s32|s64", "T = T"),
        Form("min.INT", "T = T T"),
        Form("min.relu.s32", "T = T T"),
        Form("max.INT", "T = T T"),
        Form("max.relu.s32", "T = T T"),
        Form("dp4a.I32.I32", "b32 = T U b32"),
        Form("dp2a.hi|lo.I32.I32", "b32 = T U b32"),
    ],
    "Carry chains": [
        Form("add.cc.I32|s64|u64", "T = T T"),
        Form("addc{.cc}.I32|s64|u64", "T = T T"),
        Form("sub.cc.I32|s64|u64", "T = T T"),
        Form("subc{.cc}.I32|s64|u64", "T = T T"),
        Form("mad.hi|lo.cc.I32|s64|u64", "T = T T T"),
        Form("madc.hi|lo{.cc}.I32|s64|u64", "T = T T T"),
    ],
    "Bits": [
        Form("and.pred|BITS", "T = T T"),
        Form("or.pred|BITS", "T = T T"),
        Form("xor.pred|BITS", "T = T T"),
        Form("not.pred|BITS", "T = T"),
        Form("cnot.BITS", "T = T"),
        Form("lop3.b32", "T = T T T u32"),
        Form("shl.BITS", "T = T u32"),
        Form("shr.BITS|INT", "T = T u32"),
        Form("shf.l|r.clamp|wrap.b32", "T = T T u32"),
        Form("popc.b32|b64", "u32 = T"),
        Form("clz.b32|b64", "u32 = T"),
        Form("bfind{.shiftamt}.I32|s64|u64", "u32 = T"),
        Form("fns.b32", "T = T u32 s32"),
        Form("brev.b32|b64", "T = T"),
        Form("bfe.I32|s64|u64", "T = T u32 u32"),
        Form("bfi.b32|b64", "T = T T u32 u32"),
        Form("szext.clamp|wrap.I32", "T = T u32"),
        Form("bmsk.clamp|wrap.b32", "T = u32 u32"),
        Form("prmt.b32{.f4e|b4e|rc8|ecl|ecr|rc16}", "T = T T T"),
    ],
    "Floating point": [
        Form("add{.RND}{.ftz}{.sat}.f32", "T = T T", "fadd"),
        Form("add{.RND}.f64", "T = T T", "fadd"),
        Form("sub{.RND}{.ftz}{.sat}.f32", "T = T T", "fsub"),
        Form("sub{.RND}.f64", "T = T T", "fsub"),
        Form("mul{.RND}{.ftz}{.sat}.f32", "T = T T", "fmul"),
        Form("mul{.RND}.f64", "T = T T", "fmul"),
        Form("fma.RND{.ftz}{.sat}.f32", "T = T T T"),
        Form("fma.RND.f64", "T = T T T"),
        Form("mad.RND{.ftz}{.sat}.f32", "T = T T T", "fma"),
        Form("mad.RND.f64", "T = T T T", "fma"),
        Form("div.RND|approx|full{.ftz}.f32", "T = T T", "fdiv"),
        Form("div.RND.f64", "T = T T", "fdiv"),
        Form("abs{.ftz}.f32", "T = T", "fabs"),
        Form("abs.f64", "T = T", "fabs"),
        Form("neg{.ftz}.f32", "T = T", "fneg"),
        Form("neg.f64", "T = T", "fneg"),
        Form("min{.ftz}{.NaN}.f32", "T = T T", "fmin"),
        Form("min{.ftz}{.NaN}.xorsign.abs.f32", "T = T T", "fmin"),
        Form("min.f64", "T = T T", "fmin"),
        Form("max{.ftz}{.NaN}.f32", "T = T T", "fmax"),
        Form("max{.ftz}{.NaN}.xorsign.abs.f32", "T = T T", "fmax"),
        Form("max.f64", "T = T T", "fmax"),
        Form("copysign.f32|f64", "T = T T"),
        Form("testp.finite|infinite|number|notanumber|normal|subnormal.f32|f64", "pred = T"),
        Form("rcp.RND|approx{.ftz}.f32", "T = T"),
        Form("rcp.RND.f64", "T = T"),
        Form("rcp.approx.ftz.f64", "T = T"),
        Form("sqrt.RND|approx{.ftz}.f32", "T = T"),
        Form("sqrt.RND.f64", "T = T"),
        Form("rsqrt.approx{.ftz}.f32|f64", "T = T"),
        Form("sin.approx{.ftz}.f32", "T = T"),
        Form("cos.approx{.ftz}.f32", "T = T"),
        Form("lg2.approx{.ftz}.f32", "T = T"),
        Form("ex2.approx{.ftz}.f32", "T = T"),
        Form("tanh.approx.f32", "T = T"),
    ],
    "Half and bfloat16": [
        Form("add{.rn}{.ftz}{.sat}.HALF", "T = T T", "fadd"),
        Form("add{.rn}.BFLOAT", "T = T T", "fadd"),
        Form("sub{.rn}{.ftz}{.sat}.HALF", "T = T T", "fsub"),
        Form("sub{.rn}.BFLOAT", "T = T T", "fsub"),
        Form("mul{.rn}{.ftz}{.sat}.HALF", "T = T T", "fmul"),
        Form("mul{.rn}.BFLOAT", "T = T T", "fmul"),
        Form("fma.rn{.ftz}{.sat|relu}.HALF", "T = T T T"),
        Form("fma.rn{.relu}.BFLOAT", "T = T T T"),
        Form("abs{.ftz}.HALF", "T = T", "fabs"),
        Form("abs.BFLOAT", "T = T", "fabs"),
        Form("neg{.ftz}.HALF", "T = T", "fneg"),
        Form("neg.BFLOAT", "T = T", "fneg"),
        Form("min{.ftz}{.NaN}.HALF", "T = T T", "fmin"),
        Form("min{.NaN}.BFLOAT", "T = T T", "fmin"),
        Form("min{.NaN}.xorsign.abs.HALF|BFLOAT", "T = T T", "fmin"),
        Form("max{.ftz}{.NaN}.HALF", "T = T T", "fmax"),
        Form("max{.NaN}.BFLOAT", "T = T T", "fmax"),
        Form("max{.NaN}.xorsign.abs.HALF|BFLOAT", "T = T T", "fmax"),
        Form("ex2.approx.HALF", "T = T"),
        Form("ex2.approx.ftz.BFLOAT", "T = T"),
        Form("tanh.approx.HALF|BFLOAT", "T = T"),
    ],
    "Comparison and selection": [
        Form("setp.CMP{.BOOL}.INT", "pred|pred = T T pred?"),
        Form("setp.UCMP{.BOOL}.u16|u32|u64", "pred|pred = T T pred?"),
        Form("setp.eq|ne{.BOOL}.BITS", "pred|pred = T T pred?"),
        Form("setp.CMP|FCMP{.BOOL}{.ftz}.f32|HALF", "pred|pred = T T pred?"),
        Form("setp.CMP|FCMP{.BOOL}.f64|BFLOAT", "pred|pred = T T pred?"),
        Form("set.CMP{.BOOL}.I32|f32|f16|bf16.INT", "T = U U pred?"),
        Form("set.UCMP{.BOOL}.I32|f32.u16|u32|u64", "T = U U pred?"),
        Form("set.eq|ne{.BOOL}.I32|f32|f16|bf16.BITS", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}{.ftz}.I32|f32|f16.f32", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}.I32|f32|f16|bf16.f64", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}{.ftz}.s16|u16|I32|f16.f16", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}.s16|u16|I32|bf16.bf16", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}.bf16.f16|f32", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}{.ftz}.I32|f16x2.f16x2", "T = U U pred?"),
        Form("set.CMP|FCMP{.BOOL}.I32|bf16x2.bf16x2", "T = U U pred?"),
        Form("selp.ANY", "T = T T pred"),
        Form("slct.ANY.s32", "T = T T U"),
        Form("slct{.ftz}.ANY.f32", "T = T T U"),
    ],
    "Moves and conversions": [
        Form("mov.pred|ANY", "T = T"),
        Form("mov.v2|v4.b16|b32|I32|f32", "T[n] = T[n]", "mov_vector"),
        Form("mov.b16", "T = b8[2]", "pack"),
        Form("mov.b32", "T = b16[2]", "pack"),
        Form("mov.b32", "T = b8[4]", "pack"),
        Form("mov.b64", "T = b32[2]", "pack"),
        Form("mov.b64", "T = b16[4]", "pack"),
        Form("mov.b16", "b8[2] = T", "halves"),
        Form("mov.b32", "b16[2] = T", "halves"),
        Form("mov.b32", "b8[4] = T", "quarters"),
        Form("mov.b64", "b32[2] = T", "halves"),
        Form("mov.b64", "b16[4] = T", "quarters"),
        Form("cvt{.sat}.s8|u8|INT.s8|u8|INT", "T = U", "cvt_integer"),
        Form("cvt.IRND{.ftz}{.sat}.s8|u8|INT.FLOAT", "T = U", "cvt_to_integer"),
        Form("cvt.RND{.ftz}{.sat}.FLOAT.s8|u8|INT", "T = U", "cvt_from_integer"),
        Form("cvt{.RND|IRND}{.ftz}{.sat}.FLOAT.FLOAT", "T = U"),
        Form("cvt.rn|rz{.relu}{.satfinite}.f16|bf16|tf32.f32", "T = U"),
        Form("cvt.rna{.satfinite}.tf32.f32", "T = U"),
        Form("cvt.rn|rz{.relu}{.satfinite}.f16x2|bf16x2.f32", "T = U U", "cvt_two"),
        Form("cvt.rn.satfinite{.relu}.e4m3x2|e5m2x2.f32", "T = U U", "cvt_two"),
        Form("cvt.rn.satfinite{.relu}.e4m3x2|e5m2x2.f16x2", "T = U", "cvt_pair"),
        Form("cvt.rn{.relu}.f16x2.e4m3x2|e5m2x2", "T = U", "cvt_pair"),
        Form("cvt.pack.sat.s16|u16.s32", "b32 = U U", "cvt_pack"),
        Form("cvt.pack.sat.s8|u8|s4|u4|s2|u2.s32.b32", "b32 = U U V", "cvt_pack_into"),
    ],
    "Video": [
        *(
            Form(f"{op}.I32.I32.I32{{.sat}}{{.add|min|max}}", "b32/part = U/part V/part T?")
            for op in ("vadd", "vsub", "vabsdiff", "vmin", "vmax")
        ),
        *(
            Form(
                f"{op}.I32.I32.u32{{.sat}}.clamp|wrap{{.add|min|max}}",
                "b32/part = U/part V/part T?",
            )
            for op in ("vshl", "vshr")
        ),
        Form("vmad.I32.I32.I32{.po}{.sat}{.shr7|shr15}", "b32 = U/signed V/signed b32/signed"),
        Form("vset.I32.I32.CMP{.add|min|max}", "b32/part = T/part U/part b32?"),
        *(
            Form(f"{op}{count}.I32.I32.I32{{.sat|add}}", f"b32/{unit} = U/{unit} V/{unit} b32")
            for count, unit in ((2, "h"), (4, "b"))
            for op in ("vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax")
        ),
        Form("vset2.I32.I32.CMP{.add}", "b32/h = T/h U/h b32"),
        Form("vset4.I32.I32.CMP{.add}", "b32/b = T/b U/b b32"),
    ],
    "Warps": [
        Form("shfl.sync.up|down|bfly|idx.b32", "T|pred = T u32 u32 mask"),
        Form("shfl.up|down|bfly|idx.b32", "T|pred = T u32 u32"),
        Form("vote.sync.all|any|uni.pred", "T = T mask"),
        Form("vote.all|any|uni.pred", "T = T"),
        Form("vote.sync.ballot.b32", "mask = pred mask", "ballot"),
        Form("vote.ballot.b32", "mask = pred", "ballot"),
        Form("match.any.sync.b32|b64", "mask = T mask", "match_any"),
        Form("match.all.sync.b32|b64", "mask|pred = T mask", "match_all"),
        Form("redux.sync.add|min|max.I32", "T = T mask"),
        Form("redux.sync.BOOL.b32", "T = T mask"),
        Form("activemask.b32", "mask ="),
        Form("elect.sync", "u32|pred = mask"),
    ],
    "Barriers and fences": [
        *(
            form
            for op in ("bar{.cta}", "barrier{.cta}{.aligned}")
            for form in (
                Form(f"{op}.sync", "u32 u32?", "bar_sync"),
                Form(f"{op}.arrive", "u32 u32", "bar_arrive"),
                Form(f"{op}.red.popc.u32", "T = u32 pred", "bar_red"),
                Form(f"{op}.red.and|or.pred", "T = u32 pred", "bar_red"),
            )
        ),
        Form("bar.warp.sync", "mask", "bar_warp"),
        Form("membar.cta|gl|sys", "", "fence"),
        Form("fence{.sc|acq_rel|acquire|release}.SCOPE"),
        Form("mbarrier.init{.shared}.b64", "address u32", "mbarrier_init"),
        Form("mbarrier.inval{.shared}.b64", "address", "mbarrier_inval"),
        Form(f"mbarrier.arrive{_ARRIVAL}", "T = address u32?", "mbarrier_arrive"),
        Form(f"mbarrier.arrive_drop{_ARRIVAL}", "T = address u32?", "mbarrier_arrive_drop"),
        Form(f"mbarrier.test_wait|try_wait{_WAIT}", "pred = address T u32?", "mbarrier_wait"),
        Form(
            f"mbarrier.test_wait|try_wait.parity{_WAIT}",
            "pred = address u32 u32?",
            "mbarrier_wait_parity",
        ),
        Form("mbarrier.pending_count.b64", "u32 = T", "mbarrier_pending_count"),
    ],
    "Memory": [
        Form(
            f"ld{{.weak}}{{.SPACE}}{{.ca|cg|cs|lu|cv}}{{.nc}}{_LOAD_HINTS}{{.v2|v4}}.DATA",
            "T[n] = address b64?",
        ),
        Form("ld.volatile{.global|shared}{.FETCH}{.v2|v4}.DATA", "T[n] = address"),
        Form(
            f"ld{{.mmio}}.relaxed|acquire.SCOPE{{.global|shared}}{_LOAD_HINTS}{{.v2|v4}}.DATA",
            "T[n] = address b64?",
        ),
        Form("ldu{.global}{.v2|v4}.DATA", "T[n] = address", "ld"),
        Form(
            f"st{{.weak}}{{.global|shared|local}}{{.wb|cg|cs|wt}}{_STORE_HINTS}{{.v2|v4}}.DATA",
            "address T[n] b64?",
        ),
        Form("st.volatile{.global|shared}{.v2|v4}.DATA", "address T[n]"),
        Form(
            f"st{{.mmio}}.relaxed|release.SCOPE{{.global|shared}}{_STORE_HINTS}{{.v2|v4}}.DATA",
            "address T[n] b64?",
        ),
        *(
            Form(f"{op}{_ATOMIC}.{rest}", f"{result} address T[n] b64?", "atom")
            for op, result in (("atom", "T[n] ="), ("red", ""))
            for rest in (
                "BOOL.b32|b64",
                "add.I32|u64|f32|f64",
                "inc|dec.u32",
                "min|max.I32|s64|u64",
                "add.noftz.HALF|BFLOAT",
                "add.v2|v4.f32",
                "add|min|max.noftz.v2|v4.HALF|BFLOAT",
            )
        ),
        Form(f"atom{_ATOMIC}.exch.b32|b64", "T[n] = address T[n] b64?"),
        Form("atom{.ORDER}{.SCOPE}{.global|shared}.cas.BITS", "T = address T T", "atom_cas"),
        Form("cvta.SPACE.u64", "T = T"),
        Form("cvta.to.SPACE.u64", "T = T", "cvta_to"),
        Form("isspacep.global|shared|local", "pred = u64"),
        Form(
            "cp.async.ca|cg.shared.global{.FETCH}",
            "address address u32 filled?",
            "cp_async",
        ),
        Form(
            "cp.async.ca|cg.shared.global.L2::cache_hint{.FETCH}",
            "address address u32 b64",
            "cp_async_hinted",
        ),
        Form(
            "cp.async.ca|cg.shared.global.L2::cache_hint{.FETCH}",
            "address address u32 filled b64",
            "cp_async",
        ),
        Form("cp.async.mbarrier.arrive{.noinc}{.shared}.b64", "address", "cp_async_arrive"),
        Form("cp.async.commit_group", "", "hint"),
        Form("cp.async.wait_group", "u32", "cp_async_wait"),
        Form("cp.async.wait_all", "", "cp_async_wait"),
    ],
    "Hints, which do nothing": [
        Form("prefetch{.global|local}.L1|L2", "address", "hint"),
        Form("prefetch.global.L2::evict_last|L2::evict_normal", "address", "hint"),
        Form("prefetchu.L1", "address", "hint"),
        Form("applypriority{.global}.L2::evict_normal", "address u32", "hint"),
        Form("discard{.global}.L2", "address u32", "hint"),
        Form("createpolicy.fractional.KEEP2{.L2::evict_first|L2::evict_unchanged}.b64", "T = f32?"),
        Form(
            "createpolicy.range{.global}.KEEP2{.L2::evict_first|L2::evict_unchanged}.b64",
            "T = address u32 u32",
        ),
        Form("createpolicy.cvt.L2.b64", "T = T"),
        Form("griddepcontrol.launch_dependents|wait", "", "hint"),
        Form("pmevent", "u32", "hint"),
    ],
    "Control": [
        Form("bra{.uni}", "label"),
        Form("nanosleep.u32", "T"),
        Form("exit"),
        Form("trap"),
        Form("brkpt", "", "trap"),
    ],
    "Matrices": [
        Form("ldmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared}.b16", "b32[n] = address"),
        Form("stmatrix.sync.aligned.m8n8.x1|x2|x4{.trans}{.shared}.b16", "address b32[n]"),
        Form("movmatrix.sync.aligned.m8n8.trans.b16", "b32 = b32"),
        *(
            Form(f"{_MMA}.{shape}.row.col{types}", f"{sums} = b32[{a}] b32[{b}] {sums}")
            for types, sums, shapes in (
                (".f16.f16.f16.f16", "f16x2[2]", ("m16n8k8", "m16n8k16")),
                (".f32.f16.f16.f32", "f32[4]", ("m16n8k8", "m16n8k16")),
                (".f32.bf16.bf16.f32", "f32[4]", ("m16n8k8", "m16n8k16")),
                (".f32.tf32.tf32.f32", "f32[4]", ("m16n8k4", "m16n8k8")),
                (".f32.e4m3|e5m2.e4m3|e5m2.f32", "f32[4]", ("m16n8k16", "m16n8k32")),
                (".f16.e4m3|e5m2.e4m3|e5m2.f16", "f16x2[2]", ("m16n8k16", "m16n8k32")),
                ("{.satfinite}.s32.s8|u8.s8|u8.s32", "s32[4]", ("m16n8k16", "m16n8k32")),
                ("{.satfinite}.s32.s4|u4.s4|u4.s32", "s32[4]", ("m16n8k32", "m16n8k64")),
                (".s32.b1.b1.s32.and|xor.popc", "s32[4]", ("m16n8k128", "m16n8k256")),
            )
            for shape, a, b in zip(shapes, (2, 4), (1, 2), strict=True)
        ),
        *(
            Form(f"{_MMA}.{rest}", "s32[2] = b32[1] b32[1] s32[2]")
            for rest in (
                "m8n8k16.row.col{.satfinite}.s32.s8|u8.s8|u8.s32",
                "m8n8k32.row.col{.satfinite}.s32.s4|u4.s4|u4.s32",
                "m8n8k128.row.col.s32.b1.b1.s32.and|xor.popc",
            )
        ),
        *(
            Form(f"{_MMA}.{shape}.row.col{{.rn}}.f64.f64.f64.f64", operands)
            for shape, operands in (
                ("m8n8k4", "T[2] = T[1] T[1] T[2]"),
                ("m16n8k4", "T[4] = T[2] T[1] T[4]"),
                ("m16n8k8", "T[4] = T[4] T[2] T[4]"),
                ("m16n8k16", "T[4] = T[8] T[4] T[4]"),
            )
        ),
    ],
}

SPECIAL_REGISTERS = (
    *(f"%{name}.{axis}" for name in ("tid", "ntid", "ctaid", "nctaid") for axis in "xyz"),
    *("%laneid", "%warpid", "%nwarpid", "WARP_SZ"),
    *(f"%lanemask_{relation}" for relation in ("eq", "lt", "le", "gt", "ge")),
    *("%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"),
    *("%dynamic_smem_size", "%total_smem_size"),
)

# The other opcodes of the manual, by which a statement is still known to be PTX.
WITHOUT_EQUIVALENT = frozenset(
    "alloca brx call clusterlaunchcontrol getctarank istypep mapa multimem ret"  # noqa: SIM905
    " setmaxnreg stackrestore stacksave suld suq sured sust tcgen05 tensormap tex tld4 txq wgmma"
    " wmma".split()
)

FORMS: dict[str, list[Form]] = {}
for _group in INSTRUCTIONS.values():
    for _form in _group:
        FORMS.setdefault(_form.opcode, []).append(_form)


@lru_cache(maxsize=1024)
def lookup(opcode: str, modifiers: tuple[str, ...]) -> tuple[Match, ...]:
    """Return the rows that have this mnemonic; they differ in their operands."""
    return tuple(filter(None, (match(form, modifiers) for form in FORMS.get(opcode, ()))))
