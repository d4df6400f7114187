import pandas as pd

import minehazard as mh


def rows(check, kind):
    return {row for found in check.findings if found.kind == kind for row in found.rows}


def columns(check, kind):
    return [found.column for found in check.findings if found.kind == kind]


def test_the_published_rockburst_faults(shared):
    check = mh.check(shared / "rockburst_246.csv", hazard="rockburst", group="source")

    def ids(*kinds):
        return {row - 1 for kind in kinds for row in rows(check, kind)}

    assert ids("contradiction", "impossible") == {20, 21, 24, 96, 97, 98, 244, 245, 246}
    assert ids("twins") >= {5, 82, 198, 201}
    assert len(ids("duplicates")) == 4
    assert columns(check, "spelling") == ["source"]
    assert "“<768”" in repr(check) and "“N/A”" in repr(check)
    assert len(check.cases.y) == 246


def test_the_column_that_defines_squeezing_and_its_id(shared):
    check = mh.check(shared / "squeezing_117.csv", target="Class", grades=[1, 2, 3])
    assert (columns(check, "gives_away"), columns(check, "id")) == (["ε (%)"], ["No"])
    assert check.cases.X.shape == (117, 4)


def test_stope_duplicates_and_conflicts(shared):
    table = pd.read_csv(shared / "stope_426.csv")
    check = mh.check(table, target="Stability", grades=[0, 1])
    assert rows(check, "duplicates") == set(table.index[table.duplicated(keep=False)] + 1)
    outcomes = table.groupby(list(table.columns[:-1])).Stability.transform("nunique")
    assert rows(check, "twins") >= set(table.index[outcomes > 1] + 1) != set()
    assert check.cases.X.shape == (426, 8)


def test_the_other_published_tables_lose_only_what_they_should(shared):
    seismic = mh.check(shared / "seismic-bumps.arff", hazard="seismic")
    assert columns(seismic, "constant") == ["nbumps6", "nbumps7", "nbumps89"]
    grades = ["None", "Slight", "Moderate", "Intense"]
    micro = mh.check(shared / "microseismic_rockburst_91.csv", target="grade", grades=grades)
    assert micro.cases.X.shape == (91, 7) and micro.cases.counts.all()
    goaf = mh.check(shared / "goaf_167.csv", target="Hazard level", grades=[0, 1])
    assert goaf.cases.X.shape == (167, 20) and columns(goaf, "blanks")


def test_planted_faults(pillars, task):
    pillars.loc[[9, 19], "stress (MPa)"] *= 1000
    pillars.loc[30, "state"] = "gone"
    check = mh.check(pillars, target="state", grades=[*task["grades"], "gone", "flooded"])
    assert rows(check, "mixed_units") == {10, 20}
    assert rows(check, "rare_grade") == {31} and "No case has grade flooded" in repr(check)
    assert columns(check, "groups") == ["mine"]


def test_a_sound_table_has_no_fault(pillars, task):
    assert not any(found.is_fault for found in mh.check(pillars, **task, group="mine").findings)


def test_the_command_names_rows_as_the_file_does(pillars, run, tmp_path):
    pd.concat([pillars, pillars.iloc[[3]].assign(No=73)]).to_csv(tmp_path / "a.csv", index=False)
    task = "--target", "state", "--grades", "stable,unstable,failed"
    status, text = run("check", tmp_path / "a.csv", *task, "-o", tmp_path / "b.csv")
    assert status == 0 and "rows 5, 74 (No 4, 73)" in text
    assert pd.read_csv(tmp_path / "b.csv").query("kind == 'duplicates'").row.tolist() == [5, 74]


def test_a_scale_listed_backwards(shared):
    cases = pd.read_csv(shared / "rockburst_246.csv").head(60)
    assert columns(mh.check(cases, hazard="rockburst", grades="IV,III,II,I"), "reversed")
    assert not columns(mh.check(cases, hazard="rockburst"), "reversed")


def test_cases_of_only_a_few_kinds(pillars, task):
    coded = pillars[["mine", "rock", "state"]]
    assert "only 2 different sets" in repr(mh.check(coded, **task))
    assert "different sets" not in repr(mh.check(coded, **task, group="mine"))
