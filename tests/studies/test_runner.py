import csv
import json
from dataclasses import replace
from html.parser import HTMLParser

import pytest
from samples import document
from tiny import DOCUMENTS

from rhetorica import InputError
from rhetorica.analysis.report import Precise, Report, Section, Table, write_report
from rhetorica.studies.runner import Job, Runner


class Counting:
    """A job's work that notes what it is asked, and may be killed."""

    def __init__(self, folder):
        self.runner, self.asked, self.fatal = Runner(folder, lambda text, share: None), [], None

    def work(self, doc):
        if doc.id == self.fatal:
            raise KeyboardInterrupt
        self.asked.append(doc.id)
        return len(doc.edus)

    def run(self, name="count", settings=None, documents=DOCUMENTS):
        self.asked = []
        return self.runner.run(Job(name, settings or {"size": 1}, documents, self.work, int))


def test_a_killed_job_goes_on_and_a_finished_one_is_not_repeated(tmp_path):
    job = Counting(tmp_path)
    job.fatal = "bus"
    with pytest.raises(KeyboardInterrupt):
        job.run()
    job.fatal = None
    assert (job.run(), job.asked) == ([2, 4, 4], ["bus"])
    assert (job.run("../renamed"), job.asked) == ([2, 4, 4], [])


def test_other_settings_or_data_make_another_job(tmp_path):
    job, rain = Counting(tmp_path), DOCUMENTS[0]
    job.run(documents=[rain])
    job.run(settings={"size": 2}, documents=[rain])
    job.run(documents=[replace(rain, tree=document("(N 1 S:cause 2)").tree)])
    job.run(documents=[replace(rain, sentence_starts=(0,))])
    assert len(list(tmp_path.glob("count-*.json"))) == 4


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":2', '"format_version":3', "format 3.*Upgrade"),
        ("\n]}", "", "is damaged"),
        ('["shop",4],\n', "", "lost some documents"),
    ],
)
def test_unusable_results_are_never_overwritten(tmp_path, old, new, message):
    Counting(tmp_path).run()
    (path,) = tmp_path.iterdir()
    path.write_text(changed := path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        Counting(tmp_path).run()
    assert path.read_text() == changed


def test_names_stay_text_in_every_file(tmp_path):
    name = '=1+1,"<script>x</script>'
    table = Table(f"../{name}", ["System", name, "p"], [[name, -1.234, Precise(0.000123456)]])
    write_report(Report(name, name, [Section(name, name, [table])], {name: name}), tmp_path)
    tags, page = [], HTMLParser()
    page.handle_starttag = lambda tag, attributes: tags.append(tag)
    page.feed((tmp_path / "report.html").read_text())
    assert "script" not in tags and tags.count("td") == 3
    (path,) = (tmp_path / "tables").iterdir()
    assert list(csv.reader(path.read_text().splitlines()))[1] == [f"'{name}", "-1.23", "0.0001235"]
    assert json.loads((tmp_path / "results.json").read_text())["tables"][0]["rows"][0][0] == name


def test_a_report_replaces_its_own_files_and_no_others(save, tmp_path):
    def write(title):
        table = Table(title, ["System"], [["One"]])
        write_report(Report("Title", "", [Section("Section", "", [table])]), tmp_path)

    save("tables/01-mine.csv", "mine")
    write("First")
    write("Second")
    assert {path.name for path in tmp_path.glob("tables/*")} == {"01-mine.csv", "01-second.csv"}
    save("results.json", '{"mine": 1}')
    with pytest.raises(InputError, match=r"would overwrite .*results\.json"):
        write("Third")
