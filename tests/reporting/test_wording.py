from minehazard import hazards, language
from minehazard.reporting.document import Grid
from minehazard.reporting.layout import fit
from minehazard.reporting.scores import rule_name


def test_a_constant_rule_names_its_grade_in_the_readers_language():
    with language("zh"):
        assert "平静" in rule_name("majority", "quiet", hazards.get("seismic"))


def test_a_table_that_is_cut_says_that_it_continues():
    grid = Grid(["name", "a" * 12, "b" * 12], [["x", "1", "2"]], "Table 1")
    with language("en"):
        captions = [piece.caption for piece, _widths in fit(grid, 24, 2)]
    assert captions == ["Table 1", "Table 1 (continued)"]
