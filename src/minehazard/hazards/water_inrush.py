"""Inrush of confined water through the floor of a coal seam."""

from collections.abc import Iterable, Iterator
from functools import partial
from operator import add, sub
from typing import Any

import numpy as np

from minehazard.arrays import Floats, Mask
from minehazard.hazards.base import (
    Criterion,
    Figure,
    Formula,
    Grade,
    Hazard,
    Remark,
    Setting,
    Suspicion,
    Verdict,
    just_over,
)
from minehazard.hazards.indicator import Derivation, Indicator, Values, scale
from minehazard.hazards.positions import DEPTH
from minehazard.i18n import N_, _

MPA_PER_METRE = 0.00980665  # of water
CRITICAL_LIMIT, INRUSH_LIMIT = 0.06, 0.10  # MPa/m
DAMAGE_DEPTH = 10.0  # m
INRUSH = 2

_PRESSURE = "water pressure|pressure|aquifer pressure|水压|水压力|含水层水压|底板水压|承压水压力"
_SAYS_ELEVATION = "elev|masl|msl|标高|高程"
_YES_OR_NO = scale(
    (N_("no"), "n|false|none|intact|×|无|否|完整|正常|无断层|无构造|无陷落柱"),
    (
        N_("yes"),
        "y|true|fault|faulted|damaged|collapse column|√|有|是|断层|陷落柱|有断层|有构造|有陷落柱",
    ),
    start=0,
)


def _aid(
    name: str, label: str, possible: tuple[float, float], headers: str, **more: Any
) -> Indicator:
    """A length that serves only to derive another."""
    return Indicator(name, label, "", "m", possible, headers=headers, predictor=False, **more)


def _elevation(name: str, label: str, headers: str) -> Indicator:
    depths = f"^(?!.*({_SAYS_ELEVATION})).*(depth|below|深)"
    return _aid(name, label, (-6000, 6000), headers, not_under=depths)


INDICATORS = (
    Indicator(
        "water_pressure",
        N_("water pressure"),
        "H",
        "MPa",
        (0, 30),
        danger=1,
        headers=f"{_PRESSURE}|p|hydraulic pressure|水头压力|底板承受水压|奥灰水压|"
        "隔水层底板承受水压|底板隔水层承受的水压",
        hint="^(?!.*(safe|allow|limit|critical|安全|临界|允许|极限|致裂)).*(水压|water pressure)",
        usual=(0.01, 15),
        example=2,
        controllable=True,
    ),
    Indicator(
        "aquiclude_thickness",
        N_("aquiclude thickness"),
        "M",
        "m",
        (0, 1000),
        danger=-1,
        headers="aquiclude|aquitard thickness|barrier thickness|floor aquiclude thickness|"
        "effective aquiclude thickness|effective thickness|隔水层厚|底板隔水层厚度|"
        "有效隔水层厚度|底板有效隔水层厚度|隔水层有效厚度",
        usual=(0.5, 400),
        example=45,
    ),
    Indicator(
        "floor_damage_depth",
        N_("floor damage depth"),
        "d",
        "m",
        (0, 200),
        danger=1,
        headers="damage depth|floor failure depth|failure depth|cp|破坏深度|底板破坏带深度|"
        "depth of floor failure|底板导水破坏带深度|底板采动导水破坏带深度|矿压破坏带深度|"
        "底板采动破坏深度|底板采动破坏带深度|采动破坏深度|底板扰动深度|底板扰动破坏深度|底板破坏带厚度|"
        "导水破坏带|底板导水破坏带|底板破坏带|底板扰动带|底板扰动带深度|floor fracture depth",
        hint="破坏.*(深|厚|带)|扰动.*(深|厚|带)|底板.*裂隙.*(深|带)|depth.*(damage|failure)|"
        "(damage|failure|disturb|fractur).*(depth|zone(?! height))",
        example=DAMAGE_DEPTH,
    ),
    Indicator(
        "faulted",
        N_("fault or collapse column"),
        danger=1,
        headers="fault|faults|faulting|structure|structurally damaged|断层|构造|有无断层|有无构造|"
        "是否有断层|是否有构造|构造破坏|地质构造",
        levels=_YES_OR_NO,
        example=0,
    ),
    Indicator(
        "collapse_column",
        N_("collapse column"),
        danger=1,
        headers="karst collapse column|karst column|岩溶陷落柱|是否有陷落柱",
        levels=_YES_OR_NO,
        predictor=False,
    ),
    Indicator(
        "aquifer_thickness",
        N_("aquifer thickness"),
        unit="m",
        possible=(0, 3000),
        danger=1,
        headers="含水层厚",
    ),
    DEPTH,
    _aid(
        "water_head",
        N_("head above the aquifer top"),
        (0, 3000),
        f"head|pressure head|水头|水头高度|承压水头|水柱高度|{_PRESSURE}",
    ),
    _elevation(
        "water_level",
        N_("water level elevation"),
        "piezometric level|水位|水位高程|含水层水位|含水层水位标高|奥灰水位|奥灰水位标高",
    ),
    _elevation(
        "aquifer_top",
        N_("aquifer top elevation"),
        "top of aquifer|含水层顶板标高|含水层顶面标高|含水层顶界标高|含水层顶板高程|奥灰顶面标高|"
        "奥灰顶板标高|奥灰顶界标高",
    ),
    _elevation(
        "seam_floor",
        N_("seam floor elevation"),
        "floor elevation|coal floor elevation|底板标高|煤层底板高程|煤底标高",
    ),
    _aid(
        "net_thickness",
        N_("thickness net of floor damage"),
        (0, 1000),
        "net aquiclude thickness|净隔水层厚度|隔水层净厚度",
    ),
    _aid(
        "face_length",
        N_("face length"),
        (1, 1000),
        "l|face width|panel width|工作面斜长|工作面长|斜长|工作面宽度|工作面倾向长度|"
        "working face length|longwall width|longwall face length|工作面倾斜长度|面长|采面斜长",
        hint=r"斜长|面[长宽]|\b(face|longwall).(length|width)|(length|width) of.*\b(face|longwall)",
    ),
    Indicator(
        "dip",
        N_("seam dip"),
        unit="°",
        possible=(0, 90),
        headers="dip angle|α|倾角",
        predictor=False,
    ),
)


_DAMAGE_PER_UNIT = {"face_length": 0.1079, "depth": 0.0085, "dip": 0.1665}


def _damage_depth(names: Iterable[str], *columns: Floats) -> Floats:
    terms = (_DAMAGE_PER_UNIT[name] * column for name, column in zip(names, columns, strict=True))
    return np.maximum(DAMAGE_DEPTH, sum(terms) - 4.3579)


DERIVATIONS = (
    Derivation(
        "faulted",
        ("collapse_column",),
        lambda present: np.where(present == 1, 1, np.nan),  # Its absence rules out no fault.
        prevails=True,
    ),
    Derivation(
        "water_pressure",
        ("water_head",),
        lambda head: head * MPA_PER_METRE,
        N_("H is the pressure of a column of fresh water as high as the head."),
        checks=True,
    ),
    Derivation(
        "water_pressure",
        ("water_level", "aquifer_top"),
        lambda level, top: np.maximum(level - top, 0) * MPA_PER_METRE,
        N_("H is the pressure of fresh water from the water level down to the aquifer top."),
        checks=True,
    ),
    Derivation(
        "aquiclude_thickness",
        ("seam_floor", "aquifer_top"),
        sub,
        N_("M is all the rock between the seam floor and the aquifer top."),
        checks=True,
        fault=N_("The aquifer top is above the seam floor."),
        holds=lambda floor, top: floor >= top,
    ),
    Derivation(
        "floor_damage_depth",
        ("aquiclude_thickness", "net_thickness"),
        sub,
        N_("d is the aquiclude thickness less the net thickness."),
    ),
    Derivation(
        "floor_damage_depth",
        tuple(_DAMAGE_PER_UNIT),
        partial(_damage_depth, _DAMAGE_PER_UNIT),
        N_(
            "d comes from depth, dip and face length by an empirical formula, and is at least 10 m."
        ),
    ),
    *(
        Derivation(
            "floor_damage_depth",
            inputs,
            partial(_damage_depth, inputs),
            N_("Depth or dip is missing, so d is the least that the empirical formula allows."),
        )
        for inputs in [("face_length", "depth"), ("face_length", "dip"), ("face_length",)]
    ),
    Derivation(
        "floor_damage_depth",
        (),
        lambda: DAMAGE_DEPTH,
        N_("d is taken as 10 m, one mine's experience."),
    ),
    Derivation(
        "aquiclude_thickness",
        ("net_thickness", "floor_damage_depth"),
        add,
        N_("M is the net thickness plus d, so Ts does not lose d twice."),
    ),
)

# Read as elevations, depths would leave no pressure at all.
DEPTHS_FOR_ELEVATIONS = Suspicion(
    ("water_level", "aquifer_top"),
    lambda level, top: (top > 0) & (top - level > np.minimum(top / 2, 150)),
    N_(
        "The water level is far below the aquifer top in every row, as if they were depths. "
        "They must be elevations: depths will serve with a minus sign."
    ),
    settled_by=f"{_SAYS_ELEVATION}|seam.?floor",
)

_NEEDS = ("water_pressure", "aquiclude_thickness", "floor_damage_depth")
_RULE = N_(
    "煤矿防治水细则 (2018), articles 73 and 74. The limit of 0.06 for a damaged floor is as "
    "commonly quoted from an appendix that we have not seen."
)
PAPER = N_(
    "Li Yanmin, Zhou Chenyang and Li Fenglian, 基于代价敏感理论的多决策树煤层底板突水预测模型"
)


def barrier(values: Values) -> Floats:
    """The undamaged thickness. Where a net thickness is given as well, the thinner counts."""
    left = values["aquiclude_thickness"] - values["floor_damage_depth"]
    return np.where(
        values.get("net_thickness", np.inf) < left, values.get("net_thickness", 0), left
    )


def _no_barrier(values: Values) -> Mask:
    return barrier(values).round(9) <= 0


def _per_metre(values: Values, thickness: Floats) -> Floats:
    pressure = values["water_pressure"]
    return np.where((thickness.round(9) <= 0) & (pressure >= 0), np.inf, pressure / thickness)


def _ts(values: Values) -> Floats:
    return _per_metre(values, barrier(values))


def _t(values: Values) -> Floats:
    return _per_metre(values, values["aquiclude_thickness"])


def _faulted(values: Values) -> Floats:
    return values.get("faulted", np.full(len(values["water_pressure"]), np.nan))


def _grade(ts: Criterion, regulation: Criterion, values: Values) -> Verdict:
    index, by_ts = ts.apply(values)
    worst = np.maximum(by_ts, regulation.apply(values)[1])
    assessed = np.where(_faulted(values) == 1, worst, by_ts)
    risk = np.log(index.clip(np.where(assessed == INRUSH, ts.limits[-1], 1e-4), 10))
    return Verdict(assessed, assessed, assessed, worst, risk)


def _remarks(regulation: Criterion, intact: Criterion, values: Values) -> Iterator[Remark]:
    fails = regulation.apply(values)[1] == INRUSH
    yield Remark(
        _no_barrier(values),
        _("Floor damage reaches through the aquiclude: no barrier is left."),
    )
    yield Remark(values["water_pressure"] == 0, _("The aquifer has no confined pressure here."))
    yield Remark(
        fails & (_faulted(values) == 1), _("T is over the regulation's limit for a faulted floor.")
    )
    yield Remark(
        fails & (intact.apply(values)[1] == 0),
        _(
            "The structure is not stated. T meets the regulation if the floor is intact and "
            "fails it if the floor is faulted, so the range reaches inrush."
        ),
    )


def _safe_head(limit: float, values: Values) -> Floats:
    """The highest head, in whole decimetres, that leaves Ts under `limit`."""
    head = (limit - 1e-9) * barrier(values) / MPA_PER_METRE
    return np.where(head > 1e-6, np.floor(head * 10) / 10, np.nan)


def _drawdown(limit: float, values: Values) -> Floats:
    excess = values["water_pressure"] / MPA_PER_METRE - _safe_head(limit, values)
    return np.ceil(np.maximum(excess, 0).round(6) * 10) / 10


def _stricter_than(most: float, text: str) -> float:
    if not 0 < float(text) <= most:
        raise ValueError(text)
    return float(text)


def define(critical_limit: float = CRITICAL_LIMIT, inrush_limit: float = INRUSH_LIMIT) -> Hazard:
    safe = min(critical_limit, inrush_limit)
    damaged, whole = (just_over(safe),) * 2, (just_over(inrush_limit),) * 2
    ts = Criterion(
        "ts",
        N_("inrush coefficient"),
        "Ts = H/(M−d)",
        _NEEDS,
        _ts,
        (safe, just_over(inrush_limit)),
        PAPER,
    )
    regulation = Criterion(
        "regulation",
        N_("regulation"),
        "T = H/M",
        _NEEDS[:2],
        _t,
        damaged,
        _RULE,
        exception=("faulted", 0, whole),
    )
    intact = Criterion(
        "regulation_intact",
        N_("regulation (if the unstated structure is intact)"),
        "T = H/M",
        _NEEDS[:2],
        lambda values: np.where(np.isnan(_faulted(values)), _t(values), np.nan),
        whole,
        _RULE,
    )
    how_to_state = N_(
        "“{header}” may already be net of floor damage. To be safe, d is taken off it; "
        "if it is net, say so with --column net_thickness={header}"
    )
    return Hazard(
        "water-inrush",
        N_("floor water inrush"),
        (
            Grade("safe", N_("safe"), "no|no inrush|安全|否|无|不突水|未突水|无突水"),
            Grade("critical", N_("critical"), "临界|威胁"),
            Grade("inrush", N_("inrush"), "yes|water inrush|突水|是|有|危险"),
        ),
        INDICATORS,
        rank=3,
        paper=PAPER,
        method="cost-trees",
        miss_cost=10,
        grade_headers="inrush|water inrush|突水|是否突水|突水情况|突水状态",
        derivations=DERIVATIONS,
        suspicions=(DEPTHS_FOR_ELEVATIONS,),
        criteria=(ts, regulation, intact),
        figures=(
            Figure("safe_head", N_("safe head"), "m", _NEEDS, partial(_safe_head, safe)),
            Figure("drawdown", N_("drawdown to reach it"), "m", _NEEDS, partial(_drawdown, safe)),
        ),
        formula=Formula(
            N_("inrush coefficient"),
            needs=_NEEDS,
            uses=("faulted", "net_thickness"),
            grade=partial(_grade, ts, regulation),
            remarks=partial(_remarks, regulation, intact),
            certain=_no_barrier,
            caveats=(
                N_("The coefficient is a rule of experience. We have no cases to test it on."),
                N_(
                    "Ts decides, and a faulted floor that fails the regulation is inrush. A floor "
                    "whose structure is not stated does not count as intact."
                ),
            ),
        ),
        sources=(_RULE,),
        header_notes={"有效": how_to_state, "effective": how_to_state},
        settings=(
            Setting(
                "critical_limit",
                N_("A mine's stricter limit between safe and critical: at most 0.06 MPa/m."),
                partial(_stricter_than, CRITICAL_LIMIT),
            ),
            Setting(
                "inrush_limit",
                N_("A mine's stricter limit between critical and inrush: at most 0.10 MPa/m."),
                partial(_stricter_than, INRUSH_LIMIT),
            ),
        ),
        configure=define,
    )


HAZARD = define()
