"""How well the top coal of a steep seam caves. No public cases exist, so a mine brings its own."""

from minehazard.hazards.base import Grade, Hazard
from minehazard.hazards.indicator import Indicator, scale
from minehazard.hazards.positions import DEPTH
from minehazard.i18n import N_

INDICATORS = (
    Indicator(
        "main_roof",
        N_("main roof class"),
        headers="basic roof|基本顶|老顶|基本顶级别|基本顶类别",
        levels=scale(
            (N_("class I"), ""), (N_("class II"), ""), (N_("class III"), ""), (N_("class IV"), "")
        ),
        example=2,
    ),
    Indicator(
        "immediate_roof",
        N_("immediate roof"),
        headers="直接顶类别|直接顶稳定性",
        levels=scale(
            (N_("unstable roof"), "unstable"),
            (N_("fairly stable roof"), "fairly stable|中等稳定"),
            (N_("stable roof"), "stable"),
            (N_("hard"), "hard roof"),
        ),
        example=2,
    ),
    Indicator(
        "floor_flatness",
        N_("floor flatness"),
        danger=1,
        headers="底板平整程度",
        levels=scale(
            (N_("flat"), ""), (N_("fairly flat"), ""), (N_("uneven"), ""), (N_("very uneven"), "")
        ),
        example=2,
    ),
    Indicator(
        "gas_content",
        N_("gas content"),
        possible=(0, 1000),
        headers="gas|瓦斯|煤层瓦斯含量",
        levels=scale((N_("low"), "低|低瓦斯"), (N_("high"), "高|高瓦斯"), start=0),
        or_number=True,
        example=0,
    ),
    DEPTH,
    Indicator(
        "dip",
        N_("seam dip"),
        "",
        "°",
        (0, 90),
        headers="dip angle|α|倾角",
        usual=(2, 90),
        example=65,
    ),
    Indicator(
        "thickness",
        N_("seam thickness"),
        unit="m",
        possible=(0.1, 300),
        headers="coal thickness|煤厚|厚度",
        usual=(0.5, 100),
        example=5,
    ),
    Indicator(
        "firmness",
        N_("Protodyakonov firmness"),
        "f",
        possible=(0.01, 20),
        danger=1,
        headers="firmness coefficient|坚固性系数|煤层坚固性系数|普氏系数|硬度系数",
        example=1,
        controllable=True,
    ),
    Indicator(
        "parting_ratio",
        N_("parting ratio"),
        unit="m/m",
        possible=(0, 1),
        usual=(0, 1),
        danger=1,
        headers="parting|夹矸程度|夹矸率|夹矸系数",
        example=0.05,
    ),
)

HAZARD = Hazard(
    "cavability",
    N_("top-coal cavability"),
    (
        Grade("A", N_("good"), "好"),
        Grade("B", N_("fairly good"), "较好"),
        Grade("C", N_("fair"), "average|一般"),
        Grade("D", N_("poor"), "bad|差"),
    ),
    INDICATORS,
    rank=4,
    scope=N_("For steep seams. The paper's dipped 54° to 89° and were 2.0 to 7.9 m thick."),
    paper=N_("Li Wei and Chen Haibo 2016, 急倾斜煤层顶煤可放性随机森林模型分类预测及应用"),
    grade_headers="cavability|可放性|顶煤可放性",
)
