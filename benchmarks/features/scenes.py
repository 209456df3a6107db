"""Elections that the API sets up, so that either it or the pages can be timed on them."""

from typing import Any

from benchmarks.features.inputs import Inputs
from benchmarks.trials.client import until
from benchmarks.trials.installation import Installation
from benchmarks.trials.polls import Poll

JUDGES = 10
CASTS = 20


def result(site: Installation, election_id: str, key: str) -> Any:
    """Wait for a part of the first contest's result."""

    def part() -> Any:
        answer = site.client.api("GET", f"{election_id}/results/").expect(200, 202)
        return answer.status == 200 and answer.json["contests"][0][key]

    return until(part)


def stuff(site: Installation, election_id: str) -> None:
    """Have the whole roll vote."""
    site.run("benchmarks.trials.stuffing", "ballots", election_id)
    site.settle()


def long_ballot(site: Installation, inputs: Inputs) -> Poll:
    names = [f"Candidate {number}" for number in range(inputs.size.names_in_each)]
    contests = [{"title": f"Post {n}", "candidates": names} for n in range(inputs.size.contests)]
    return _opened(Poll(site.client, 0, access="open", contests=contests))


def capped(site: Installation, inputs: Inputs) -> Poll:
    """Three seats, with one at most for each of three employers, and all votes in."""
    employers = {
        name: f"Employer {n * 3 // len(inputs.names)}" for n, name in enumerate(inputs.names)
    }
    contest = {"title": "Board", "candidates": inputs.names, "seats": 3, "rule": "fb1"}
    limits = {"cap": 1, "affiliations": employers, "none_of_the_above": True}
    poll = Poll(site.client, 0, contests=[contest | limits]).open(inputs.size.ballots)
    stuff(site, poll.id)
    return poll


def collecting(site: Installation, inputs: Inputs) -> Poll:
    contest = {"title": "Name", "candidates": inputs.names, "takes_suggestions": True}
    return Poll(site.client, 0, access="open", contests=[contest])


def jury(site: Installation, inputs: Inputs) -> Poll:
    contest = {"title": "Prize", "kind": "jury", "seats": 3, "candidates": inputs.entries}
    return Poll(site.client, 0, contests=[contest]).open(JUDGES)


def pairs(site: Installation, inputs: Inputs) -> Poll:
    contest = {"title": "Best", "kind": "pairs", "candidates": inputs.entries}
    return _opened(Poll(site.client, 0, access="open", contests=[contest]))


def _opened(poll: Poll) -> Poll:
    poll.do("open")
    return poll
