"""Rockburst in hard rock."""

from operator import mul, truediv

from minehazard.hazards.base import Criterion, Grade, Hazard
from minehazard.hazards.indicator import Derivation, Indicator
from minehazard.i18n import N_

INDICATORS = (
    Indicator(
        "sigma_theta",
        N_("tangential stress"),
        "σθ",
        "MPa",
        (0.01, 1000),
        danger=1,
        headers="maximum tangential stress|max tangential stress|mts|σθmax|δθ|hoop stress|"
        "maximum hoop stress|最大切向应力|切应力|最大切应力|洞壁最大主应力|洞壁最大切向应力|"
        "洞壁切向应力|硐壁最大切向应力|环向应力",
        usual=(0.5, 500),
        example=50,
        controllable=True,
    ),
    Indicator(
        "sigma_c",
        N_("uniaxial compressive strength"),
        "σc",
        "MPa",
        (0.1, 600),
        danger=-1,
        headers="ucs|compressive strength|unconfined compressive strength|σci|δc|rc|rb|"
        "抗压强度|饱和单轴抗压强度|单轴饱和抗压强度|单轴压缩强度",
        usual=(2, 600),
        example=120,
    ),
    Indicator(
        "sigma_t",
        N_("tensile strength"),
        "σt",
        "MPa",
        (0.01, 60),
        headers="uts|bts|uniaxial tensile strength|brazilian tensile strength|δt|rt|"
        "单轴抗拉强度|劈裂抗拉强度|单轴拉伸强度",
        usual=(0.1, 60),
        example=7,
    ),
    Indicator(
        "wet",
        N_("elastic energy index"),
        "Wet",
        possible=(0.01, 100),
        danger=1,
        headers="eei|elastic strain energy index|strain energy storage index|energy index|"
        "弹性能指数|弹性能量指标|弹性应变能指数|弹性变形能指数|弹性应变能储存指数|岩爆倾向性指数",
        not_under="densit|weight|密度|[容比]重",
        example=4,
    ),
    Indicator(
        "stress_ratio",
        N_("stress ratio"),
        "σθ/σc",
        possible=(0.0001, 20),
        danger=1,
        headers="stress coefficient|stress concentration factor|scf|mts/ucs|δθ/δc|σθ/rc|"
        "应力系数|应力强度比|应力集中系数",
        example=0.4,
        controllable=True,
    ),
    Indicator(
        "brittleness",
        N_("brittleness"),
        "σc/σt",
        possible=(1, 1000),
        headers="brittleness index|brittleness coefficient|brittleness ratio|b1|ucs/uts|δc/δt|"
        "脆性系数|脆性指数|脆性指标|压拉比",
        example=17,
    ),
    Indicator(
        "sigma_1",
        N_("major in-situ stress"),
        "σ1",
        "MPa",
        (0.01, 330),
        danger=1,
        headers="major principal stress|maximum principal stress|δ1|最大主应力|最大地应力",
        usual=(0.5, 200),
        example=20,
        predictor=False,
    ),
    Indicator(
        "sigma_3",
        N_("minor in-situ stress"),
        "σ3",
        "MPa",
        (0, 330),
        danger=-1,
        headers="minor principal stress|minimum principal stress|δ3|最小主应力|最小地应力",
        usual=(0.1, 200),
        example=10,
        predictor=False,
    ),
)

DERIVATIONS = (
    Derivation(
        "sigma_theta", ("stress_ratio", "sigma_c"), mul, N_("σθ is the given σθ/σc times σc.")
    ),
    Derivation(
        "sigma_theta",
        ("sigma_1", "sigma_3"),
        lambda major, minor: 3 * major - minor,
        N_("σθ = 3σ1 − σ3, which assumes a circular opening in elastic rock."),
        fault=N_("σ3 is greater than σ1."),
        holds=lambda major, minor: major >= minor,
    ),
    Derivation(
        "sigma_c", ("sigma_theta", "stress_ratio"), truediv, N_("σc is σθ over the given σθ/σc.")
    ),
    Derivation(
        "sigma_t", ("sigma_c", "brittleness"), truediv, N_("σt is σc over the given σc/σt.")
    ),
    Derivation("stress_ratio", ("sigma_theta", "sigma_c"), truediv, definition=True),
    Derivation("brittleness", ("sigma_c", "sigma_t"), truediv, definition=True),
)

_QUOTED = N_("As commonly quoted; we have not seen the original.")


def _on(
    name: str, label: str, indicator: str, limits: tuple[float, ...], leading: bool
) -> Criterion:
    symbol = next(each.symbol for each in INDICATORS if each.name == indicator)
    return Criterion(
        name, label, symbol, (indicator,), lambda v: v[indicator], limits, _QUOTED, leading
    )


CRITERIA = (
    _on("russenes", N_("Russenes"), "stress_ratio", (0.2, 0.3, 0.55), leading=True),
    _on("hoek", N_("Hoek"), "stress_ratio", (0.42, 0.56, 0.70), leading=False),
    _on("wet", N_("elastic energy index"), "wet", (2, 3.5, 5), leading=True),
    _on("brittleness", N_("brittleness (Wang 1998)"), "brittleness", (40, 26.7, 14.5), False),
    Criterion(
        "tao",
        N_("Tao"),
        "σc/σ1",
        ("sigma_c", "sigma_1"),
        lambda v: v["sigma_c"] / v["sigma_1"],
        (14.5, 5.5, 2.5),
        _QUOTED,
    ),
)

HAZARD = Hazard(
    "rockburst",
    N_("rockburst"),
    (
        Grade("I", N_("none"), "no|no rockburst|no burst|无|无岩爆"),
        Grade("II", N_("light"), "slight|weak|low|minor|轻微|弱|轻度|轻微岩爆|弱岩爆"),
        Grade("III", N_("moderate"), "medium|中|中等|中度|中等岩爆|中岩爆"),
        Grade(
            "IV",
            N_("strong"),
            "intense|high|heavy|severe|violent|强|强烈|严重|强烈岩爆|强岩爆",
        ),
    ),
    INDICATORS,
    rank=1,
    scope=N_("This is rockburst in hard rock, not coal burst."),
    paper=N_(
        "Zheng Longfei, Zhou Zonghong, Liu Jian, Luo Zhengliang and Zhao Liang, "
        "基于熵权法-LGBM算法的岩爆等级预测模型研究"
    ),
    method="entropy-lightgbm",
    grade_headers="rockburst|rockburst intensity|intensity|岩爆|岩爆烈度|烈度",
    derivations=DERIVATIONS,
    criteria=CRITERIA,
    sources=(
        N_(
            "Cases behind the built-in model: Zhou, Li and Mitri 2016, "
            "doi 10.1061/(ASCE)CP.1943-5487.0000553, Table S1"
        ),
    ),
)
