import csv
import shlex

import numpy as np
import pytest
from scipy import stats

from evofield.agents import intervals
from evofield.agents.experiments import papers
from evofield.agents.experiments.command import compare_command
from evofield.agents.experiments.comparison import Comparison
from evofield.agents.experiments.curves import median_curve
from evofield.agents.experiments.plan import Plan
from evofield.agents.experiments.plan_file import read_plan, write_plan
from evofield.agents.experiments.tables import write_csv
from evofield.agents.training.history import Record
from evofield.cli.app import run
from evofield.sim.errors import InputError

SMALL = {"population": 8, "generations": 6, "validation_episodes": 8, "test_episodes": 20}


def plan(seeds=2, **overrides):
    return Plan.of(["field-recurrent"], {"hidden": [4, 8]}, SMALL | overrides, seeds)


def timeless(comparison):
    return [(trial.folder, figures | {"seconds": 0}) for trial, figures in comparison.results()]


def test_an_interrupted_comparison_resumes_to_the_same_results(tmp_path):
    whole, broken = Comparison(plan(), tmp_path / "whole"), Comparison(plan(), tmp_path / "broken")
    whole.run()
    broken.run(lambda status: status.share_done > 0.35 and broken.stop())
    assert (broken.finished, len(broken.results())) == (False, 1)
    resumed = Comparison.open(tmp_path / "broken")
    resumed.run()
    assert resumed.finished
    assert timeless(resumed) == timeless(whole)
    with (tmp_path / "broken" / "results.csv").open() as file:
        rows = [(row["variant"], row["seed"]) for row in csv.DictReader(file)]
    assert rows == [("hidden=4", "0"), ("hidden=8", "0"), ("hidden=4", "1"), ("hidden=8", "1")]


def test_a_folder_takes_more_seeds_but_not_another_comparison(tmp_path):
    Comparison(plan(seeds=1), tmp_path).run()
    with pytest.raises(InputError, match="another comparison"):
        Comparison(plan(population=16), tmp_path).run()
    more = Comparison(plan(seeds=2), tmp_path)
    more.run()
    assert len(more.results()) == 4


@pytest.mark.parametrize(
    "words",
    [
        "field-recurrent --vary optimizer=ga,es --vary hidden=8,24 --suite large --set prizes=5",
        "paper-es paper-ga --env Acrobot-v1 --seed 7",
    ],
)
def test_the_copied_command_plans_the_same_comparison(words, tmp_path, monkeypatch):
    def planned(arguments, folder):
        assert run([*arguments, "--out", str(tmp_path / folder)]) == 130
        return read_plan(tmp_path / folder)

    monkeypatch.setattr(Comparison, "run", lambda self, *_: write_plan(self.plan, self.path))
    first = planned(f"compare {words} --seeds 2 --generations 9".split(), "first")
    program, *arguments = shlex.split(compare_command(tmp_path / "first"))
    assert (program, "--out" in arguments) == ("evofield", False)
    assert planned(arguments, "second") == first


def test_a_median_curve_carries_each_runs_last_value_forward():
    def history(*points):
        return [Record(1, 1, seconds, 0, 0, 0, None, champion) for seconds, champion in points]

    runs = [history((1, 0), (3, 6)), history((2, 1), (4, 2)), history((1, 5))]
    curve = median_curve("", runs, "seconds")
    assert np.array(curve[1:]).tolist() == [[2, 3, 4], [1, 5, 5], [0, 1, 2], [5, 6, 6]]


def test_intervals_agree_with_scipy():
    for hits in 0, 37, 100:
        expected = stats.binomtest(hits, 100).proportion_ci(method="wilson")
        assert intervals.rate(hits, 100)[1:] == pytest.approx(expected)
    sample = [1.0, 4.0, 2.5, 8.0]
    assert intervals.mean(sample)[1:] == pytest.approx(
        stats.ttest_1samp(sample, 0).confidence_interval()
    )


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    write_csv(tmp_path / "table.csv", ["name", "score"], [["=1+1", -2.5], ['a,"b"', 1]])
    with (tmp_path / "table.csv").open() as file:
        assert list(csv.reader(file))[1:] == [["'=1+1", "-2.5"], ['a,"b"', "1"]]


@pytest.mark.parametrize("name", papers.EXPERIMENTS)
def test_the_quick_form_says_all_that_it_scales_down(name):
    experiment = papers.EXPERIMENTS[name]
    full, quick = (
        experiment.plan(1, quick).variants["published"].values() for quick in (False, True)
    )
    changed = {key for key in full if full[key] != quick[key]}
    assert changed == {part.split()[0] for part in experiment.scaling_note().split(", ") if part}
