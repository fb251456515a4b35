"""What a question says in words: its answer, its cautions, and its errors."""

import pytest

import logs
from harness import ORDERS

ORDER, SHIP, CHECK, PAID = "Receive order", "Ship goods", "Check credit", "Receive payment"
HOURS = ("--hours", "Mon-Fri 09:00-17:00")


def said(casemill, *args):
    done = casemill.run("mine", *args, "-o", casemill.path())
    return " ".join((done.stdout + done.stderr).split())


def log_of(casemill, cases, columns=()):
    """Each case is its further cells, and then its events as "activity@day of January"."""
    lines = [
        (n, event.split("@")[0], f"2024-01-{int(event.split('@')[1]):02}", *case[: len(columns)])
        for n, case in enumerate(cases)
        for event in case[len(columns) :]
    ]
    return casemill.file(logs.csv_of([("case", "activity", "timestamp", *columns), *lines]))


def test_a_milestone_owns_up_to_the_cases_that_never_reached_it(casemill):
    log = log_of(casemill, [("a@1", "b@2"), ("a@1", "b@3"), ("a@1", "b@9"), ("a@1",), ("a@8",), ("b@1",)])
    text = said(casemill, log, "--between", "a", "b", "--within", "48h")
    assert 'From "a" to "b" takes a median of 2 days; 1 of 3 cases (33.3%) took longer than 2 days.' in text
    assert '2 of the 5 cases with "a" (40%) never reached "b"' in text
    assert "For 1 of those, the 2 days had run out" in text
    assert 'No case has "a" after "b".' in said(casemill, log, "--between", "b", "a")


def test_a_trend_leaves_out_the_periods_whose_slow_cases_are_open(casemill):
    early, later, last = [("a@1", "b@2")] * 20, [("a@8", "b@12")] * 20, [("a@29", "b@29")] * 60
    text = said(casemill, log_of(casemill, early + later + last), "--period", "week")
    assert "Cases got slower: a mean of 4 days for those that started from 2024-01-08 on, against 24 h before." in text
    assert "The weeks from 2024-01-22 on look faster than they are" in text
    assert "Too few years" in said(casemill, log_of(casemill, early + later), "--period", "year")


def test_a_group_of_a_few_cases_does_not_lead(casemill):
    cases = [("big", "a@1", "b@2")] * 30 + [("slow", "a@1", "b@4")] * 10 + [("tiny", "a@1", "b@30")] * 2
    text = said(casemill, log_of(casemill, cases, ["Team"]), "--by", "Team", "--compare", "big", "tiny", "--drivers")
    assert 'By "Team", "slow" is slowest: a mean of 3 days in 10 cases' in text
    assert "That leaves out 1 of the 3 groups" in text
    assert '"tiny" has only 2 cases, so any difference may be chance.' in text
    assert 'the 2 cases with "Team" = "tiny", against 36 h in the others. These are so few cases' in text
    assert "associations, not causes" in text


def test_what_merely_restates_the_outcome_is_named_and_passed_over(casemill):
    lost, won = ("a@1", "decline@2", "letter@3"), ("a@1", "accept@2")
    cases = [("lost", "web", *lost)] * 30 + [("lost", "desk", *lost)] * 10
    cases += [("won", "web", *won)] * 20 + [("won", "desk", *won)] * 40
    log = log_of(casemill, cases, ["Status", "Channel"])
    text = said(casemill, log, "--drivers", "--outcome", "decline", "--by", "Status", "--by", "Channel")
    assert 'Of the 50 cases with "Channel" = "web", 60% have "decline", against 20% of the others.' in text
    assert 'may merely restate it, and is passed over here: "Status", "letter".' in text
    assert text.count("tells almost without fail") == text.count('"Status" tells almost without fail') == 1


def test_working_time_is_announced_and_shown_in_hours(casemill):
    holidays = casemill.file("2023-12-25\n")
    text = said(casemill, ORDERS, *HOURS, "--holidays", holidays, "--timezone", "Europe/Berlin", "--slowest", 1)
    assert text.count("Mon-Fri 09:00-17:00 in Europe/Berlin, without 1 holiday") == 2
    assert "warning: the log has events in 2024, but" in text
    assert "days" not in text.replace("holidays", "")


def test_values_that_fit_no_band_are_told_of(casemill):
    log = log_of(casemill, [(amount, "a@1") for amount in ("5", "1,250", "n/a", "€ 7", "")], ["Amount"])
    text = said(casemill, log, "--by", "Amount", "--bands", "3")
    assert 'in 2 cases, column "Amount" holds no plain number but a text such as "n/a"' in text
    assert 'takes the comma in "1,250" for a decimal point' in text


def test_an_activity_that_only_the_filter_removed_is_no_slip(casemill):
    text = said(casemill, ORDERS, "--where", f"Activity!={SHIP}", "--where", "Region!~Nrth*", "--between", ORDER, SHIP)
    assert "No case has" in text
    assert 'never matches, as a whole, the pattern "Nrth*"' in text


def test_only_slowest_puts_case_ids_into_the_report(casemill):
    others = ["--by", "Region", "--drivers", "--period", "week", "--between", ORDER, SHIP, "--case-table"]
    assert "O1030" not in (casemill.mine(ORDERS, *others) / "report.html").read_text()
    assert "O1030" in (casemill.mine(ORDERS, "--slowest", 3) / "report.html").read_text()


NEAREST = f'did you mean "{SHIP}"?'


@pytest.mark.parametrize(
    "options, status, saying",
    [
        (["--between", ORDER, "Ship good"], 1, ["--between", NEAREST]),
        (["--trim", "ship goods", PAID], 1, ["--trim", NEAREST]),
        (["--directly-follows", ORDER, "Shipp goods", "--invert"], 1, ["--directly-follows", NEAREST]),
        (["--same-resource", ORDER, "Ship", "--invert"], 1, ["--same-resource", NEAREST]),
        (["--variant", '["Ship goosd"]'], 1, ["--variant", NEAREST]),
        (["--drivers", "--outcome", "Ship god"], 1, ["--outcome", NEAREST]),
        (["--by", "Regoin"], 1, ['did you mean "Region"?']),
        (["--case-table", "--keep", "Amout"], 1, ["--keep", 'did you mean "Amount"?']),
        (["--by", "Region", "--compare", "North", "south"], 1, ['did you mean "South"?']),
        (["--by", "Region", "--compare", "Mars", "South"], 1, ['"Mars"', '"East"']),
        (["--by", "Region", "--bands", "5"], 1, ["plain numbers", '"East"']),
        (["--by", "Amount", "--bands", "500,100"], 2, ["ascending", "5000,25000"]),
        (["--by", "Amount", "--bands", "500", "--compare", "<500", ">500"], 2, ["'>=500'"]),
        (["--variant", "[Ship goods]"], 2, ['\'["Order","Pay"]\'']),
        (["--events-until", "June"], 2, ["--events-until", "2024-01-20"]),
        (["--events-since", "2024-02-01", "--events-until", "2024-02-01"], 2, ["not before"]),
        (["--hours", "Mon-Fry 9-17"], 2, ["Mon-Fri 09:00-17:00"]),
        ([*HOURS, "--between", ORDER, SHIP, "--within", "2d"], 2, ["--within", "in hours"]),
        (["--within", "2d"], 2, ["--between"]),
        (["--late"], 2, ["--within"]),
        (["--invert"], 2, ["filter of cases"]),
        (["--period", "fortnight"], 2, ["month"]),
        (["--no-time", "--period", "day"], 2, ["--period"]),
        (["--same-resource", ORDER, SHIP], 1, ["--same-resource", "leaves no events"]),
    ],
)
def test_a_slip_gets_the_nearest_name_or_an_example(casemill, options, status, saying):
    casemill.refuses(ORDERS, *options, saying=saying, status=status, ranks=1 + ("--compare" in options))


@pytest.mark.parametrize(
    "content, saying",
    [
        ("Date\n2024-01-01\n2024-13-01\n", ["line 3", "2024-13-01"]),
        ("03/04/2024\n", ["--day-first"]),
        ("13/04/2024\n04/13/2024\n", ["mixes"]),
        ("Name,Date\nEaster,2024-03-31\n", ["first column"]),
        ("", ["no date"]),
    ],
)
def test_a_wrong_file_of_holidays_names_the_cause(casemill, content, saying):
    casemill.refuses(ORDERS, "--holidays", casemill.file(content), saying=saying, ranks=2)


def test_a_log_that_lacks_what_a_question_needs(casemill):
    bare = log_of(casemill, [("a@1", "b@2")])
    casemill.refuses(bare, "--same-resource", "a", "b", "--invert", saying=["no event has a resource"])
    untimed = casemill.write("convert", bare, "--no-time", name="untimed.csv")
    casemill.refuses(untimed, "--slowest", 1, saying=["--slowest needs times"], status=2)
    assert '1 case went from "a" to "b".' in said(casemill, untimed, "--between", "a", "b")
    stray = casemill.file("case,activity,timestamp\n1,a,0001-01-01\n1,b,2024-01-01\n")
    casemill.refuses(stray, "--period", "day", saying=["0001-01-01", "--events-since"])
    assert "Trend" in said(casemill, stray, "--period", "week", "--timezone", "America/Lima")
