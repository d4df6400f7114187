from dataclasses import replace

import pytest

from minehazard.reporting.render.drawing import chart_svg


@pytest.fixture
def drawn():
    """Render a chart, and give back its Matplotlib figure."""

    def render(chart):
        figures = []

        def draw(figure):
            figures.append(figure)
            chart.draw(figure)

        chart_svg(replace(chart, draw=draw))
        return figures[0]

    return render
