"""Where a row is. These columns place it in summaries and charts, and never grade it."""

from minehazard.hazards.indicator import Indicator
from minehazard.i18n import N_

ID_HEADERS = (
    "id|no|number|name|site|site id|site name|borehole|hole|hole id|sample|station|location|face|"
    "goaf|stope|block|block id|case|编号|序号|名称|测点|测点编号|钻孔|孔号|钻孔编号|样本|样本编号|"
    "位置|工作面|采空区|采空区编号|采场"
)


def _length(name: str, label: str, headers: str) -> Indicator:
    return Indicator(name, label, unit="m", headers=headers, predictor=False)


DEPTH_HEADERS = "burial depth|mining depth|cover depth|overburden|埋深|深度|采深|开采深度|埋藏深度"

POSITIONS = (
    _length(
        "chainage",
        N_("chainage"),
        "chainage from|from chainage|start chainage|chainage start|stationing|mileage|"
        "里程|桩号|里程桩号|里程段|起止里程|起始里程|起点里程|起始桩号|起点桩号",
    ),
    _length(
        "chainage_to",
        N_("end chainage"),
        "to chainage|chainage end|终止里程|终点里程|结束里程|终止桩号|终点桩号",
    ),
    _length("depth", N_("depth"), f"{DEPTH_HEADERS}|depth interval|孔深|深度范围"),
    _length("depth_from", N_("start depth"), "from|from depth|起始深度|自"),
    _length("depth_to", N_("end depth"), "to|to depth|终止深度|至"),
    _length("x", N_("x coordinate"), "easting|east|x坐标|坐标x|东坐标"),
    _length("y", N_("y coordinate"), "northing|north|y坐标|坐标y|北坐标"),
)

DEPTH = Indicator(
    "depth", N_("depth"), "", "m", (0, 6000), headers=DEPTH_HEADERS, usual=(3, 6000), example=400
)
"""Depth as an indicator, for the hazards that learn from it."""
