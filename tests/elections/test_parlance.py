"""A jury's pages speak of judges, and leave what people wrote as it is."""

from elections import log, visibility
from elections.lifecycle import amendments
from tests.elections.steps import words


def test_a_jurys_log_has_its_own_words_round_unchanged_names(make_jury, owner, organiser):
    name = "Voter {words.voter} votes"
    jury = make_jury(names=[name, "Ash", "Birch"])
    amendments.withdraw(jury, 1, name, owner)
    page = words(organiser.get(f"/v/{jury.pk}/log/"))
    assert "Opened judging to a roll of 3 judges." in page
    assert f"Withdrew {name} from" in page
    created = log.read(jury, visibility.Reader()).lines[0]
    assert (created.text, created.entry.text) == ("Created the jury.", "Created the election.")


def test_the_api_does_not_say_that_a_jurys_results_are_hidden_from_everyone(jury, script):
    answer = script.get(f"/api/v1/elections/{jury.pk}/results/")
    why = "The results are hidden until judging closes. Organisers can see the standings."
    assert (answer.status_code, answer.json()) == (403, {"detail": why})
