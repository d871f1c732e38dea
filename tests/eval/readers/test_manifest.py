import os
import subprocess
import sys
import unicodedata

import pytest

from gazekey.common.errors import BadInputError
from gazekey_eval.readers.manifest import Entry, read_manifest, select

HEADER = "person,visit,task,file\n"
CLEAN = HEADER + "001,r1,dots,a/1.csv\n1,r2,reading,a/2.csv\n"
SAVED_AS = [
    CLEAN,
    CLEAN.replace(",", ";"),
    CLEAN.replace(",", "\t"),
    CLEAN.replace(",", " , "),
    CLEAN.replace("/", "\\"),
    "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "Files by person, visit and task\n\n" + CLEAN.replace(HEADER, HEADER.upper()),
    CLEAN.replace("\n", "\n,,,\n\n# note\n"),
    CLEAN.replace("1,r2", HEADER + "1,r2"),
    'file,note,task,visit,person\na/1.csv,"two\nlines",dots,r1,001\na/2.csv,,reading,r2,1',
]


@pytest.mark.parametrize("text", SAVED_AS)
def test_manifests_as_people_save_them(save, tmp_path, text):
    assert read_manifest(save(text)) == [
        Entry("001", "r1", "dots", tmp_path / "a/1.csv"),
        Entry("1", "r2", "reading", tmp_path / "a/2.csv"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (HEADER, "lists no files"),
        ("a,b\n1,2\n", "needs the header"),
        (CLEAN.replace("task", "job"), "line 1: there is no column 'task'"),
        (CLEAN + "\n2,r1,dots\n", "line 5: 4 cells"),
        (CLEAN + "Doe, Jo,r1,dots,b.csv\n", "line 4: 4 cells"),
        (CLEAN + ",r1,dots,b.csv\n", "line 4: person is empty"),
        (CLEAN + '2,r1,dots,"b.csv\n3,r1,dots,c.csv\n', "line 4: file holds a line break"),
        (CLEAN + "001,r1,dots,a/1.csv\n", "line 4: it repeats line 2"),
        (CLEAN + "Jo,r1,dots,b\njo,r2,dots,c\n", "line 5: person 'jo' may be the 'Jo' of line 4"),
        (CLEAN + "1.0,r1,dots,b\n", "line 4: person '1.0' may be the '1'"),
        (CLEAN + "2,r1,dots.,b\n", "line 4: task 'dots.' may be"),
        ((CLEAN + "Zoë,r1,dots,b\n").encode("latin-1"), "not UTF-8"),
    ],
)
def test_bad_manifests(save, content, message):
    with pytest.raises(BadInputError, match=message):
        read_manifest(save(content))


def test_select(save):
    entries = read_manifest(save(CLEAN + "2,R1,Reading,b\n"))
    assert [entry.person for entry in select(entries, "r1")] == ["001", "2"]
    assert [entry.person for entry in select(entries, "r1:reading")] == ["2"]
    with pytest.raises(BadInputError, match=r"no 'r3'.*r2:reading"):
        select(entries, "r3")


@pytest.mark.parametrize(("listed", "stored"), [("NFC", "NFD"), ("NFD", "NFC")])
def test_an_accent_is_found_in_either_form(save, listed, stored):
    file = save("", unicodedata.normalize(stored, "zoë.csv"))
    (entry,) = read_manifest(save(HEADER + unicodedata.normalize(listed, "1,r1,,zoë.csv")))
    assert entry.file == file


def test_an_accent_is_found_under_an_ascii_locale(save):
    save("found", "zoë.csv")
    script = f"import sys, {read_manifest.__module__} as m\n"
    script += "print(m.read_manifest(sys.argv[1])[0].file.read_text())"
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-c", script, save(HEADER + "1,r1,,zoë.csv")]
    assert subprocess.check_output(command, env=ascii_only) == b"found\n"


def test_a_name_is_one_person_in_either_form_of_its_accent(save):
    entries = read_manifest(save(HEADER + "Zo\u00eb,r1,,a\nZoe\u0308,r2,,b\n"))
    assert [entry.person for entry in entries] == ["Zoë", "Zoë"]


def test_a_visit_with_an_accent_is_selected_under_an_ascii_locale(save):
    entries = read_manifest(save(HEADER + "1,zwölf,,a\n"))
    assert select(entries, "zwölf".encode().decode("ascii", "surrogateescape")) == entries
