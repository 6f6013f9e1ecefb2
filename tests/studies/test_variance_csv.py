import pytest

from tests.support.commands import run

# By hand: the mean squares are 128, 10 and 0.5, so the components are 29.5, 4.75 and 0.5.
NUMBERS = ["0.5", "1.5", "2.5", "3.5", "7.5", "8.5", "11.5", "12.5"]
SHARES = [29.5 / 34.75, 4.75 / 34.75, 0.5 / 34.75]


def table(numbers=NUMBERS, delimiter=",", header=("purpose", "wording", "response")):
    labels = [(purpose, wording) for purpose in ("café", "shop") for wording in "1122"]
    rows = [header, *((*label, number) for label, number in zip(labels, numbers, strict=True))]
    return "".join(delimiter.join(row) + "\n" for row in rows)


CLEAN = table()
EUROPEAN = table([number.replace(".", ",") for number in NUMBERS], ";")


def spelled(pattern, scale=1, swap=False):
    texts = [pattern.format(float(number) * scale) for number in NUMBERS]
    return table([text.translate(str.maketrans(",.", ".,")) if swap else text for text in texts], ";")


@pytest.fixture
def analysed(tmp_path):
    def analyse(content, *options):
        path = tmp_path / "responses.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("variance", path, *options)

    return analyse


SAVED = {
    "clean": CLEAN,
    "semicolons and decimal commas": EUROPEAN,
    "quoted decimal commas": table([f'"{number}"'.replace(".", ",") for number in NUMBERS]),
    "tabs in UTF-16": table(delimiter="\t").encode("utf-16"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": 'sep=;\n"Purpose, wording, and so on;;\n;;\n' + EUROPEAN,
    "letter case": CLEAN.replace("purpose,wording,response", "PURPOSE, Wording ,Response").replace(
        "shop,1", " Shop ,1", 1
    ),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "other columns": "".join(f"x,{line},\n" for line in CLEAN.splitlines()),
    "joined files": CLEAN.replace("shop", "purpose,wording,response\nshop", 1),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "thousands": spelled("{:,.2f}", 1000),
    "European thousands": spelled("{:,.2f} €", 1000, swap=True),
    "three decimals": spelled("{:.3f}", swap=True),
    "spaces in thousands": spelled("{:,.0f}", 1e6).replace(",", "\u202f"),
    "per cent": spelled("{:.1f} %"),
    "exponents": spelled("{:.2E}"),
    "minus signs": spelled("\u2212{}"),
    "brackets": spelled("(${})"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_file_as_people_save_it_gives_the_same_shares(analysed, name):
    found = analysed(SAVED[name], "--json").json
    assert [found["purpose"], found["articulation"], found["noise"]] == pytest.approx(SHARES)
    assert found["counts"] == {"purposes": 2, "wordings": 4, "responses": 8}


REFUSED = {
    "no column 'response'": CLEAN.replace("response", "price"),
    "The file is empty": "",
    "Two columns": CLEAN.replace("response", "response,Response"),
    "line 3: 'lots' is not a number": CLEAN.replace("1.5", "lots", 1),
    "line 2: 'inf' is not a number": CLEAN.replace("0.5", "inf"),
    "line 2: '1e999' is not a number": CLEAN.replace("0.5", "1e999"),
    "line 4: '2.5' is not a number": EUROPEAN.replace("2,5", "2.5", 1),
    "line 2: The row has more cells": CLEAN.replace(".", ","),
    "line 10: The row has no wording": CLEAN + "Total,,48\n",
    "line 2: The row cannot be read": CLEAN.replace("0.5", '"0.5'),
    "line 3: The mark in '1,500'": spelled("{:,.0f}", 1000),
    "second currency": CLEAN.replace("0.5", "$0.5").replace("3.5", "€3.5"),
    "UTF-8": CLEAN.encode("cp1252"),
    "Too few purposes": CLEAN.replace("shop", "café"),
    "Too few wordings": CLEAN.replace(",2,", ",1,"),
    "Too few samples": "\n".join(CLEAN.splitlines()[::2]),
    "responses: 0": "purpose,wording,response\n",
    "all the same": table(["0.1"] * 8),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_a_file_that_cannot_be_used_is_refused_with_the_cause(analysed, cause):
    finished = analysed(REFUSED[cause])
    assert finished.status == 2
    assert cause in finished.err
    assert "responses.csv" in finished.err


def test_options_name_the_column_and_the_decimal_mark(analysed):
    content = spelled("{:,.0f}", 1000).replace("response", "Price (€)")
    found = analysed(content, "--response", "price", "--decimal", "point", "--json").json
    assert found["variances"]["noise"] == pytest.approx(0.5e6)


def test_missing_responses_are_left_out_and_counted(analysed):
    content = CLEAN + "shop,2,\nshop,3,NA\n"
    found = analysed(content, "--json").json
    assert (found["purpose"], found["dropped"]) == (pytest.approx(SHARES[0]), {"missing": 2})
    assert all(part in analysed(content).out for part in ("0.849 (", "2 missing"))


def test_a_label_that_stands_alone_is_pointed_out(analysed):
    assert analysed(CLEAN, "--json").json["notes"] == []
    assert "Only line 10 has the purpose 'shopp'" in analysed(CLEAN + "shopp,1,8\n").out
