"""The features of the pages. A form's time runs from sending it until the next page has come."""

import re
from collections.abc import Mapping
from typing import Any

from benchmarks.features import scenes
from benchmarks.features.inputs import Inputs
from benchmarks.features.rows import Row, Stopwatch
from benchmarks.features.tab import Tab
from benchmarks.trials.client import require, until
from benchmarks.trials.installation import ORGANISER, Installation
from benchmarks.trials.polls import Poll


def use(site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
    visit = _Visit(site, inputs, timing)
    for part in (visit.files, visit.election, visit.voting, visit.judging):
        part()
        site.settle()


class _Visit:
    def __init__(self, site: Installation, inputs: Inputs, timing: Stopwatch) -> None:
        self._site, self._inputs, self._timing = site, inputs, timing
        session = site.run("benchmarks.trials.stuffing", "session", ORGANISER)
        self._tab = Tab(site.port, sessionid=session)

    def _view(self, feature: Row, *paths: str) -> None:
        with self._timing(feature):
            for path in paths:
                self._tab.visit(path)

    def _fill(self, feature: Row, path: str, files: Mapping[str, bytes] = {}, **typed: Any) -> None:
        form = self._tab.visit(path).form(next(iter([*files, *typed]), ""))
        with self._timing(feature):
            self._tab.send(form, files, **typed)

    def _confirm(self, feature: Row, after: Row, wait_for: str = "", **typed: Any) -> None:
        """Accept a preview, and perhaps wait for a part of the result."""
        form = self._tab.form()
        with self._timing(feature, after=after):
            self._tab.send(form, confirm="", **typed)
            if wait_for:
                self._await(wait_for)
        self._site.settle()

    def _await(self, key: str) -> None:
        """Wait until the results page that is open has that part, and load it again."""
        scenes.result(self._site, self._id, key)
        self._tab.visit("")

    @property
    def _id(self) -> str:
        return self._tab.url.split("/")[4]

    def files(self) -> None:
        inputs, upload = self._inputs, "/elections/upload/"
        self._fill(Row.READ_TABLE, upload, {"file": inputs.table.read_bytes()})
        self._fill(Row.LOG, upload, {"file": inputs.log.read_bytes()})
        self._confirm(Row.LOG, Row.LOG, "elected")
        for feature, part, typed in (
            (Row.SEATS, "elected", {"seats": 3}),
            (Row.EXPLAIN, "analysis", {}),
            (Row.COUNT, "elected", {}),
        ):
            self._fill(Row.READ_BLT, upload, {"file": inputs.blt.read_bytes()})
            self._confirm(feature, Row.READ_BLT, part, **typed)
        self._view(Row.URNS, f"/urns/?seed=1&steps={inputs.size.steps}")

    def election(self) -> None:
        inputs, site, tab, timing = self._inputs, self._site, self._tab, self._timing
        names = "\n".join(inputs.names)
        self._fill(
            Row.CREATE, "/elections/new/?kind=election", title="Chair", candidates=names, rule="fb1"
        )
        own, public = f"/elections/{self._id}/", f"/v/{self._id}/"
        contest = re.findall(rf"{own}contests/\d+/", tab.text)[0]
        self._fill(Row.DESCRIBE, f"{contest}import/", text=inputs.statements)
        first = f"{contest}describe/one/?name={inputs.names[0]}"
        self._fill(Row.PICTURE, first, {"picture": inputs.picture})
        roll = "\n".join(["Name", *inputs.voters]).encode()
        self._fill(Row.ROLL, f"{own}voters/add/", {"file": roll})
        self._confirm(Row.ROLL, Row.ROLL)
        self._fill(Row.CODES, f"{own}codes/", shape="csv")
        form = tab.visit(f"{own}delete/").form()  # Any form has the token.
        form.action = f"{own}open/"
        with timing(Row.OPEN):
            tab.send(form)
        scenes.stuff(site, self._id)
        for feature, path in (Row.DASHBOARD, "/"), (Row.MANAGE, own), (Row.VOTERS, f"{own}voters/"):
            self._view(feature, path)
        self._close(Row.WINNER, own, "elected")
        with timing(Row.CONFIDENCE, after=Row.WINNER):
            self._await("confidence")
        with timing(Row.ANALYSES, after=Row.CONFIDENCE):
            self._await("analysis")
        self._results(public)
        form = tab.visit(f"{own}decline/").form()
        winners = scenes.result(site, self._id, "elected")
        with timing(Row.DECLINE):
            tab.send(form, candidate=f"1:{winners[0]}")
            until(lambda: scenes.result(site, self._id, "elected") != winners)
            tab.visit("")
        self._fill(Row.COPY, f"{own}copy/", with_roll="on")
        self._fill(Row.DELETE, f"{own}delete/")
        self._close(Row.CAPPED, f"/elections/{scenes.capped(site, inputs).id}/", "selection")

    def _close(self, feature: Row, own: str, key: str) -> None:
        self._fill(feature, f"{own}close/")
        with self._timing(feature, after=feature):
            self._await(key)

    def _results(self, public: str) -> None:
        contest = f"{public}results/1/"
        files = f"{contest}downloads/"
        self._view(Row.RESULTS, f"{public}results/")
        self._view(
            Row.EVIDENCE, f"{public}results/sheet/", f"{contest}matrix/", f"{contest}candidates/"
        )
        self._view(Row.RECORD, f"{public}record/")
        self._view(Row.EXPORT, f"{files}ballots.csv")
        self._view(Row.FIGURES, f"{files}results.csv", f"{files}graph.svg")
        form = self._tab.visit(f"{public}results/").form("phi")
        with self._timing(Row.PHI):
            self._tab.send(form, phi="0.83")
            until(lambda: "data-refresh" not in self._tab.visit("").text)

    def voting(self) -> None:
        site, inputs = self._site, self._inputs
        self._fill(Row.SUGGEST, f"/v/{scenes.collecting(site, inputs).id}/suggest/", name="Another")
        self._view(Row.BALLOT, f"/v/{scenes.long_ballot(site, inputs).id}/")
        poll = Poll(site.client, 0, inputs.names).open(scenes.CASTS)
        with self._timing(Row.CAST, scenes.CASTS):
            for voter in poll.voters:
                tab = self._enter(poll, voter.code)
                boxes = re.findall(r'type="number" name="([^"]+)"', tab.text)
                tab.send(tab.form("mark"), **{box: rank for rank, box in enumerate(boxes, 1)})
                tab.send(tab.form("mark"), step="send")
        require(poll.get()["turnout"] == scenes.CASTS, "A ballot was not cast.")

    def _enter(self, poll: Poll, code: str) -> Tab:
        tab = Tab(self._site.port).visit(f"/v/{poll.id}/")
        return tab.send(tab.form("key"), key=code)

    def judging(self) -> None:
        site, inputs, looks = self._site, self._inputs, self._inputs.size.looks
        jury, poll = scenes.jury(site, inputs), scenes.pairs(site, inputs)
        judges = [self._enter(jury, voter.code) for voter in jury.voters]
        with self._timing(Row.LOOK, looks):
            for look in range(looks):
                _press(judges[look % len(judges)], "place", look)
        self._view(Row.STANDINGS, f"/elections/{jury.id}/standings/")
        self._close(Row.VERDICT, f"/elections/{jury.id}/", "elected")
        site.settle()
        voters = [_press(Tab(site.port).visit(f"/v/{poll.id}/"), "next") for _ in judges]
        with self._timing(Row.PAIR, looks):
            for look in range(looks):
                _press(voters[look % len(voters)], "left")


def _press(tab: Tab, verb: str, which: int = 0) -> Tab:
    """Press one of the buttons of a desk that take such a step."""
    form = tab.form("mark")
    steps = [step for step in form.buttons if step.startswith(verb)]
    return tab.send(form, step=steps[which % len(steps)])
