"""Collapse of a goaf, the void that mining leaves."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from minehazard.arrays import Floats, Mask
from minehazard.hazards.base import Criterion, Formula, Grade, Hazard, Remark, Setting, Verdict
from minehazard.hazards.indicator import Indicator, Values, scale
from minehazard.hazards.positions import DEPTH
from minehazard.i18n import N_, _


def _score(
    name: str, label: str, headers: str, *levels: tuple[str, str], controllable: bool = False
) -> Indicator:
    return Indicator(
        name,
        label,
        danger=1,
        headers=headers,
        levels=scale(*levels),
        example=2,
        controllable=controllable,
    )


def _size(
    name: str, label: str, unit: str, most: float, headers: str, example: float, hint: str = ""
) -> Indicator:
    return Indicator(
        name, label, "", unit, (0.1, most), 1, headers, hint, example=example, controllable=True
    )


INDICATORS = (
    Indicator(
        "rqd",
        N_("rock quality designation"),
        "RQD",
        "%",
        (0, 100),
        danger=-1,
        headers="岩石质量指标|岩体质量指标",
        usual=(1.001, 100),
        example=50,
    ),
    _score(
        "pillars",
        N_("pillars"),
        "pillar|pillar condition|pillar size and layout|"
        "矿柱|矿柱尺寸及布置|矿柱尺寸与布置|矿柱布置",
        (N_("to standard"), "standard|规范|符合规范|符合标准"),
        (N_("not to standard"), "non-standard|不规范|不符合规范|不符合标准"),
        (N_("starting to fail"), "failing|开始破坏"),
        (N_("badly damaged"), "severely damaged|严重破坏|破坏严重|严重受损"),
        controllable=True,
    ),
    _score(
        "rock_structure",
        N_("rock structure"),
        "rock mass structure|岩体结构",
        (N_("intact"), "massive|完整|完整结构|完整块状|完整块状结构"),
        (N_("layered"), "bedded|层状|层状结构"),
        (N_("fractured"), "碎裂|碎裂结构"),
        (N_("loose"), "松散|松散结构|散体结构"),
    ),
    _size("height", N_("height"), "m", 500, "goaf height|高度|采空区高度|空区高度", 10),
    _score(
        "geological_structure",
        N_("geological structure"),
        "geology|地质构造",
        (N_("no faults or folds"), "none|无|无断层褶皱|无断层和褶皱"),
        (N_("folds of small effect"), "褶皱影响小|褶皱影响较小"),
        (N_("folds of large effect"), "褶皱影响大|褶皱影响较大"),
        (N_("faults cut the surrounding rock"), "faults|faulted|断层贯穿围岩|断层切割围岩"),
    ),
    _score(
        "layout",
        N_("layout"),
        "engineering layout|工程布置",
        (N_("sound"), "reasonable|合理"),
        (N_("mostly sound"), "较合理|比较合理|基本合理"),
        (N_("partly sound"), "部分合理"),
        (N_("unsound"), "unreasonable|不合理"),
        controllable=True,
    ),
    _score(
        "groundwater",
        N_("groundwater"),
        "visible water|underground water|地下水|地下可见水",
        (N_("none"), "dry|无|无水|无淋水"),
        (N_("a little after rain"), "雨后少量|雨后有少量水"),
        (N_("after heavy rain"), "大雨后有水|大雨后"),
        (N_("all through the rainy season"), "雨季有水|雨季持续有水|雨季有淋水"),
        controllable=True,
    ),
    _size(
        "span",
        N_("span"),
        "m",
        3000,
        "goaf span|跨度|采空区跨度|空区跨度",
        60,
        "跨度|span|(?<!柱)宽度|(?<!pillar )width",
    ),
    _score(
        "nearby_mining",
        N_("nearby mining"),
        "adjacent mining|周围开采影响|周边开采影响|周围的开采影响|周边开采的影响",
        (N_("no effect"), "none|无|无影响"),
        (N_("small effect"), "影响小|影响较小"),
        (N_("large effect"), "影响大|影响较大"),
        (N_("very large effect"), "影响很大|影响极大"),
    ),
    _size(
        "exposed_area",
        N_("exposed area"),
        "m²",
        1e7,
        "area|roof area|exposed roof area|面积|暴露面积|顶板面积|顶板暴露面积|采空区面积",
        1000,
        "面积|(exposed|roof).*area|exposure",
    ),
    _score(
        "goaf_shape",
        N_("goaf shape"),
        "shape|采空区规格|采空区形状",
        (N_("favourable"), ""),
        (N_("fairly favourable"), ""),
        (N_("unfavourable"), ""),
        (N_("very unfavourable"), ""),
    ),
    DEPTH,
)

SCORES = ("pillars", "rock_structure", "geological_structure", "layout", "groundwater")
COEFFICIENTS = np.array([1.2932, 1.0073, 1.8736, 0.9134, 1.6021])  # X3 to X7
LIMITS = (0.264, 0.633, 0.868)
LEVEL_4 = {"rqd": 40, "height": 30, "span": 120, "exposed_area": 2700} | {
    indicator.name: 4 for indicator in INDICATORS if indicator.levels
}
SAFEGUARD_GRADE = 2
PAPER = N_("Huang Xindian and Chu Fujiao 2019, 基于逻辑回归-聚类算法的采空区危险等级评价模型")

Order = tuple[str, ...] | None


def _logit(values: Values, order: Order, worst: bool) -> Floats:
    """Y in the stated order; with none, the highest or lowest Y over all 120 orders."""
    scores, coefficients = np.column_stack([values[name] for name in order or SCORES]), COEFFICIENTS
    if not order:
        scores, coefficients = np.sort(scores), np.sort(coefficients)[:: 1 if worst else -1]
    return -0.2273 * values["rqd"] + 0.0045 * values["height"] + scores @ coefficients - 4.5821


def _equation(name: str, label: str, order: Order, worst: bool) -> Criterion:
    def probability(values: Values) -> Floats:
        return 1 / (1 + np.exp(-_logit(values, order, worst)))

    return Criterion(name, label, "P", ("rqd", "height", *SCORES), probability, LIMITS, PAPER)


def _at_level_4(values: Values) -> Iterator[tuple[Indicator, Mask]]:
    for indicator in INDICATORS:
        if indicator.name in LEVEL_4 and indicator.name in values:
            beyond = indicator.danger * (values[indicator.name] - LEVEL_4[indicator.name])
            yield indicator, beyond.round(9) >= 0


def _grade(order: Order, highest: Criterion, lowest: Criterion, values: Values) -> Verdict:
    likely = highest.apply(values)[1]
    alarms = np.sum([rows for _indicator, rows in _at_level_4(values)], axis=0)
    assessed = np.maximum(likely, np.where(alarms, SAFEGUARD_GRADE, 0))
    risk = _logit(values, order, worst=True) + 10 * alarms
    return Verdict(assessed, likely, lowest.apply(values)[1], assessed, risk)


def _remarks(highest: Criterion, lowest: Criterion, values: Values) -> Iterator[Remark]:
    yield Remark(
        highest.apply(values)[1] != lowest.apply(values)[1],
        _(
            "The grade depends on which score is which of X3 to X7, and that order is not known, "
            "so the worst is taken. If you have the paper, state it with --set order=..."
        ),
    )
    for indicator, rows in _at_level_4(values):
        text = _(
            "At level 4: {indicator}. Our own safeguard makes that III or worse.",
            indicator=indicator.words,
        )
        yield Remark(rows, text)


def _parse_order(text: str) -> tuple[str, ...]:
    order = tuple(re.findall(r"\w+", text.lower()))
    if sorted(order) != sorted(SCORES):
        raise ValueError(text)
    return order


def define(order: Order = None) -> Hazard:
    highest = _equation("equation", N_("published equation"), order, worst=True)
    lowest = _equation("equation_low", N_("published equation (mildest order)"), order, worst=False)
    return Hazard(
        "goaf",
        N_("goaf collapse"),
        (
            Grade("I", N_("stable"), "稳固|稳定"),
            Grade("II", N_("fairly stable"), "较稳|较稳固|较稳定"),
            Grade("III", N_("unstable"), "不稳|不稳固|不稳定"),
            Grade("IV", N_("dangerous"), "危险"),
        ),
        INDICATORS,
        rank=2,
        scope=N_(
            "Numbering the four levels of each score 1 to 4 is our reading. The words for nearby "
            "mining and goaf shape are our own."
        ),
        paper=PAPER,
        method="logistic-kmeans",
        grade_headers="hazard|risk|stability|危险|危险性|稳定性",
        criteria=(highest,) if order else (highest, lowest),
        formula=Formula(
            N_("published equation"),
            needs=highest.inputs,
            uses=tuple(name for name in LEVEL_4 if name not in highest.inputs),
            grade=partial(_grade, order, highest, lowest),
            remarks=partial(_remarks, highest, lowest),
            caveats=(
                N_("We have no cases to test this equation on, so its accuracy is unknown."),
                N_("X3 to X7 are in the order that you stated.")
                if order
                else N_(
                    "Which score is which of X3 to X7 is not known. The assessed grade is the "
                    "worst over all 120 orders, and the range spans them."
                ),
                N_(
                    "A high RQD swamps the equation. Our own safeguard puts a goaf with any "
                    "indicator at level 4 at III or worse."
                ),
            ),
        ),
        sources=(
            N_("Scores: Geofluids 2017, article 3271246, Table 1"),
            N_("Levels of measurements: Advances in Civil Engineering 2022, 9600909, Table 1"),
        ),
        area="exposed_area",
        settings=(
            Setting(
                "order",
                N_(
                    "X3 to X7 of the equation: pillars, rock_structure, geological_structure, "
                    "layout and groundwater, in the paper's order, with commas between."
                ),
                _parse_order,
            ),
        ),
        configure=define,
    )


HAZARD = define()
