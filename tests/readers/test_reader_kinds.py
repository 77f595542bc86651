"""Records, calls, logs and scripts, whose speakers only the whole file shows."""

import io
import json
import re
import zipfile
from pathlib import Path

import pytest

from spacy_c2.errors import C2Warning
from spacy_c2.readers import FORMATS, read
from spacy_c2.readers.formats import read_file
from spacy_c2.readers.labels import find_turns
from spacy_c2.writers.explanation import explanation

pytestmark = pytest.mark.filterwarnings("error::spacy_c2.errors.C2Warning")


@pytest.fixture
def saved(tmp_path):
    def saved(data):
        data = data if isinstance(data, str | bytes) else json.dumps(data)
        (tmp_path / "talk").write_bytes(data.encode() if isinstance(data, str) else data)
        return tmp_path / "talk"

    return saved


def said(turns):
    return [f"{'+'.join(turn.speakers)}|{' '.join(turn.text.split())}" for turn in turns]


def srt(*cues):
    return "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues, 1)
    )


def page(number, lines):
    body = "".join(f"{n:>3}   {line}\n\n" for n, line in enumerate(lines.split("\n"), 1))
    return f"{'Page':>50} {number}\n{body}   Acme Reporting\n   555-0100\n\f"


def google(*words):
    fields = [{"startOffset": f"{s}s", "word": w, "speakerLabel": who} for s, who, w in words]
    return {"alternatives": [{"transcript": "", "words": fields}]}


def deepgram(*words):
    return {"alternatives": [{"words": [{"start": s, "punctuated_word": w} for s, w in words]}]}


# These are read the same from a file and from bare text.
LABELLED = {
    "verse": (
        "ANA:\nI say to thee,\nsirrah: begone.\n\nTime:\nI wait.\nMark: it is late.\n\n"
        "ANA:\nGo.\n\nBEN:\nNo.",
        [
            "ANA|I say to thee, sirrah: begone.",
            "Time|I wait. Mark: it is late.",
            "ANA|Go.",
            "BEN|No.",
        ],
    ),
    "wrapped": (
        "Ana: We went over the plan and then I told\nBen Roe's team in\nLisbon: stop now.\n\n"
        "Ben: I heard.\nFor example: the tests.\n\nAna: Good.\nFor example: none.\n\nCy: I too.",
        [
            "Ana|We went over the plan and then I told Ben Roe's team in Lisbon: stop now.",
            "Ben|I heard. For example: the tests.",
            "Ana|Good. For example: none.",
            "Cy|I too.",
        ],
    ),
    "notes among turns": (
        "Ana: Hi.\nNote: I was late.\nBen: Hi.\nNote: he was too.\nAna: Go.\nBen: Yes.",
        ["Ana|Hi. Note: I was late.", "Ben|Hi. Note: he was too.", "Ana|Go.", "Ben|Yes."],
    ),
    "hearing": (
        "    The Chairman. We will hear from\nMr. Roe. He has five minutes.\n"
        "    Mr. Roe. Thank you.\n    Senator Van Dyke [presiding]. Who paid?\n"
        "    Mr. Roe. I did.\n    Ms. LEE of Ohio. When?",
        [
            "The Chairman|We will hear from Mr. Roe. He has five minutes.",
            "Mr. Roe|Thank you.",
            "Senator Van Dyke|Who paid?",
            "Mr. Roe|I did.",
            "Ms. LEE of Ohio|When?",
        ],
    ),
    "questions and answers": (
        "Q. Who was it?\nA. John\nA. Roe, I think.\nMR. LEE: Objection.\nQ. Sure?\nA. Yes.",
        ["Q|Who was it?", "A|John A. Roe, I think.", "MR. LEE|Objection.", "Q|Sure?", "A|Yes."],
    ),
    "a title between bars": (
        "Ana: Hi.\nben roe | Sales and Law: I agree.\nCy (laughing): No.",
        ["Ana|Hi.", "ben roe | Sales and Law|I agree.", "Cy|No."],
    ),
    "nicks": ("<ana> ben: hi\n<@ben_> hi\n<|cy|> yo", ["ana|ben: hi", "ben_|hi", "|cy||yo"]),
    "names above": (
        "Operator\n\nGo ahead.\n\nAna Silva -- Acme Inc. -- Analyst\n\nThanks, Ben.\n\n"
        "Good Morning, Ben. My question is on margins.\n\nBen Roe -- CEO\n\nThey rose.",
        [
            "Operator|Go ahead.",
            "Ana Silva|Thanks, Ben. Good Morning, Ben. My question is on margins.",
            "Ben Roe|They rose.",
        ],
    ),
}
KINDS = LABELLED | {
    "deposition": (
        page(1, "IN THE DISTRICT COURT\nAPPEARANCES:\nFOR THE PLAINTIFF:\nMS. LEE\nEXAMINATION")
        + page(2, "BY MS. LEE:\nQ    Did you see\n12 boats?\nA    I did --\n(It was\nmarked.)")
        + page(3, "MR. ROE:  Objection.\n\nQ    Whose?\nA    His."),
        ["Q|Did you see 12 boats?", "A|I did --", "MR. ROE|Objection.", "Q|Whose?", "A|His."],
    ),
    "objections between two examinations": (
        "BY MS. LEE:\nQ. Who?\nMR. ROE: Objection.\nA. Tom.\nBY MS. LEE:\nQ. Why?\nA. For pay.",
        ["Q|Who?", "MR. ROE|Objection.", "A|Tom.", "Q|Why?", "A|For pay."],
    ),
    "deposition on video, with an oath and a certificate": (
        "10:01:01  1  THE CLERK:  We begin.\n10:01:02  2  CY ROE,\n"
        "10:01:03  3  being sworn, testified as follows:\n10:01:04  4  Q.  (By Ms. Lee) Who?\n"
        "5  A.  Tom.      10:01:05\n6  CERTIFICATE\n7  I wrote this down.",
        ["THE CLERK|We begin.", "Q|Who?", "A|Tom."],
    ),
    "a certificate as a topic": (
        "Ana: Go.\nBen: No.\nAna: Next is\nCERTIFICATION\nBen: Good.",
        ["Ana|Go.", "Ben|No.", "Ana|Next is CERTIFICATION", "Ben|Good."],
    ),
    "deepgram's channels, a sentence at a time": (
        {"results": {"channels": [deepgram((0, "Go."), (1, "Why?")), deepgram((0.5, "No."))]}},
        ["ch_0|Go.", "ch_1|No.", "ch_0|Why?"],
    ),
    "appeal": (
        page(1, "THE COURT: We begin.\nORAL ARGUMENT OF ANA ROE\nMS. ROE: I have two\npoints.")
        + page(2, "JUDGE McKAY: But why?\nMS. ROE: It is\nthe law.\nTHE COURT: Thanks."),
        [
            "THE COURT|We begin.",
            "MS. ROE|I have two points.",
            "JUDGE McKAY|But why?",
            "MS. ROE|It is the law.",
            "THE COURT|Thanks.",
        ],
    ),
    "a chair for the day": (
        "  Mr. ROE. I rise.\n  The SPEAKER pro tempore (Mr. Lee). Go on.\n  Mr. ROE. I yield.",
        ["Mr. ROE|I rise.", "The SPEAKER pro tempore|Go on.", "Mr. ROE|I yield."],
    ),
    "hansard": (
        "Ana Roe (Bath) (Lab)\nWhen?\n\nThe Minister for Boats (Cy Lee)\nSoon.\n\n"
        "Mr Speaker\nOrder.\n\nAna Roe\nWhy?\n\nCy Lee\nMoney.",
        ["Ana Roe|When?", "Cy Lee|Soon.", "Mr Speaker|Order.", "Ana Roe|Why?", "Cy Lee|Money."],
    ),
    "older hansard": (
        "Ana Roe (Bath) (Lab): When?\nThe Secretary of State for Boats (Mr. Cy Lee): Soon.\n"
        "Ana Roe: Why?",
        ["Ana Roe|When?", "Mr. Cy Lee|Soon.", "Ana Roe|Why?"],
    ),
    "call with a caller who speaks once": (
        "Operator\n\nGo on.\n\nAna Silva\n\nDid you grow?\n\nOperator\n\nGoodbye.",
        ["Operator|Go on.", "Ana Silva|Did you grow?", "Operator|Goodbye."],
    ),
    "call with numbered speeches": (
        "Operator   [1]\n\nGo on.\n\nBen Roe,  Acme - CEO   [2]\n\nWe grew.\n\n"
        "Ana Silva,   [3]\n\nHow?",
        ["Operator|Go on.", "Ben Roe|We grew.", "Ana Silva|How?"],
    ),
    "call with the names at the end": (
        "Contents:\n\nOperator\n\nGo on.\n\nBen Roe -- CEO\n\nWe grew.\n\nDuration: 9 minutes\n\n"
        "Call participants:\n\nBen Roe -- CEO\n\nMore on Acme",
        ["Operator|Go on.", "Ben Roe|We grew."],
    ),
    "weechat": (
        "2024-03-05 10:00:00\t-->\tana (a@b) has joined\n2024-03-05 10:00:01\t@ana\tben: hi\n"
        "2024-03-05 10:00:02\t *\tben waves\n2024-03-05 10:00:03\tben\thi\n"
        "2024-03-05 10:00:04\t@ana\tbye",
        ["ana|ben: hi", "ben|hi", "ana|bye"],
    ),
    "hexchat": (
        "**** BEGIN LOGGING\nMar 05 10:00:01 <ana>\tben: hi\nMar 05 10:00:03 <ben>\thi",
        ["ana|ben: hi", "ben|hi"],
    ),
    "image tag": ('Ana: See.\n<img src="data:image/png;base64,iV=">', ["Ana|See."]),
    "manner in a caption's bracket": (
        srt("[Ana] Go.", "[Ben] No.", "[Ana, whispering] Why?"),
        ["Ana|Go.", "Ben|No.", "Ana|Why?"],
    ),
    "what R lacks": (
        '"","speaker","text"\n"1","Ana","Go."\n"2",NA,"No."\n"3","Ana",NA',
        ["Ana|Go.", "|No."],
    ),
    "a speaker called NA": ('"speaker","text"\n"NA","Go."', ["NA|Go."]),
    "call with a list of names": (
        "Acme Q3 Earnings Call\n\nCompany Participants\n\nBen Roe - CEO\n\n"
        "Conference Call Participants\n\nAna Silva - Bank\n\nOperator\n\nWelcome.\n\nBen Roe\n\n"
        "We grew.\n\nQuestion-and-Answer Session\n\nOperator\n\nAna, go on.\n\nAna Silva\n\nHow?",
        ["Operator|Welcome.", "Ben Roe|We grew.", "Operator|Ana, go on.", "Ana Silva|How?"],
    ),
    "committee": (
        "# May\n\n## Boats\n\nPresenter: Ana Silva (AS)\n\n- [slides](/a)\n\n"
        "AS: I want one.\n\nBR: Why?\n\n### Speaker's Summary of Key Points\n\nBoats float.\n\n"
        "## Cars\n\nPresenters: Ben Roe (BR), Cy Lee (CL)\n\n- [plan](https://example.org)\n\n"
        "BR: I have:\n\n- a van\n\nAS: Good.\n\n### Conclusion\n\nStage 2: approved",
        ["AS|I want one.", "BR|Why?", "BR|I have: - a van", "AS|Good."],
    ),
    "childes": (
        "@Begin\n*MOT:\t&-um <do you> [/] do you want\n\t(th)em ? \x151500_2000\x15\n"
        "%act:\tpoints\n\tat cups\n*CHI:\t0 [=! cries] .\n*CHI:\tno:o ice+cream@c +...\n@End",
        ["MOT|um do you do you want them ?", "CHI|noo ice cream ..."],
    ),
    "irc": (
        "--- Log opened Tue Mar 05\n10:02 -!- ana [a@b] has joined #c\n10:02 < ana> ben: hi\n"
        "10:03  * ben waves\n10:03 <@ben> hi\n10:04 -!- cy has quit\n10:04 < ana> bye",
        ["ana|ben: hi", "ben|hi", "ana|bye"],
    ),
    "irc with dates": (
        "[2024-03-05 10:00:00] <ana> ben: hi\n[2024-03-05 10:00:09] <ben> ana: hi",
        ["ana|ben: hi", "ben|ana: hi"],
    ),
    "embedded image": (
        "Ana: See ![][image1]\n\nBen: I do.\n\n[image1]: <data:image/png;base64,iVBOR/w0K+Go=>",
        ["Ana|See", "Ben|I do."],
    ),
    "a play with acts and Time": (
        "ACT I\n\nTime: The present.\n\nANA:\nGo,\nPeace: go.\n\nTIME:\nI fly.\n\nANA:\nStay.",
        ["ANA|Go, Peace: go.", "TIME|I fly.", "ANA|Stay."],
    ),
    "sums in captions": (
        srt("Ana: if a <b then she wins and c> d", "Ben (on phone): <b>No</b>."),
        ["Ana|if a <b then she wins and c> d", "Ben|No."],
    ),
    "namesakes in captions": (
        srt("Al: Go.", "Al (Acme): No.", "Al: Why?"),
        ["Al|Go.", "Al (Acme)|No.", "Al|Why?"],
    ),
    "whatever an app calls people": (
        srt("Al: Go.", "Audio shared by Cy De Roe: La.", "di Lee @ acme: No.", "Al: Why?")
        + srt("Audio shared by Cy De Roe: La."),
        [
            "Al|Go.",
            "Audio shared by Cy De Roe|La.",
            "di Lee @ acme|No.",
            "Al|Why?",
            "Audio shared by Cy De Roe|La.",
        ],
    ),
    "a dash and a bracket": (
        srt("-[Ana] Go.\n-[Ben] No.", "[door slams] Oh."),
        ["Ana|Go.", "Ben|No. [door slams] Oh."],
    ),
    "a highlighted line said twice": (
        srt(*["Ana: <u>Go</u> on.", "Ana: Go on.", "Ana: Go <u>on.</u>"] * 2),
        ["Ana|Go on. Go on."],
    ),
    "whatsapp with no mark": (
        "25.03.24 10:00:01 ana: Hi\n25.03.24 10:00:09 ben roe: Hey",
        ["ana|Hi", "ben roe|Hey"],
    ),
    "whatsapp in turkish": (
        "25.03.2024 ÖÖ 11:00 - Ana: Hi\n25.03.2024 ÖS 1:00 - Ben: Hey",
        ["Ana|Hi", "Ben|Hey"],
    ),
    "row names and tabs": (
        '"who"\t"text"\n"1"\t"Ana:"\t"Say \\"go\\"."\n"2"\t"Ben:"\t"R&amp;D"',
        ['Ana|Say "go".', "Ben|R&D"],
    ),
    "labels in the words' column": (
        "start,text\n1,Ana: Go now.\n2,Ben: I am\n3,not ready.\n4,Ana: Why not?",
        ["Ana|Go now.", "Ben|I am not ready.", "Ana|Why not?"],
    ),
    "google, version 2": (
        {"results": [google((0, "1", "Go."), (1, "2", "No.")), google((2, "1", "Go."))]},
        ["1|Go.", "2|No.", "1|Go."],
    ),
    "replies in a ring": (
        [
            {"id": 1, "reply_to": 2, "speaker": "Ana", "text": "Go."},
            {"id": 2, "reply_to": 1, "speaker": "Ben", "text": "No."},
        ],
        ["Ben|No.", "Ana|Go."],
    ),
}


@pytest.mark.parametrize("kind", KINDS)
def test_kinds_of_file(saved, kind):
    data, expected = KINDS[kind]
    assert said(read(saved(data))) == expected


@pytest.mark.parametrize("kind", LABELLED)
def test_bare_text_gets_the_same_decision(kind):
    text, expected = LABELLED[kind]
    found = [(t.speakers, " ".join(text[t.start : t.end].split())) for t in find_turns(text)]
    assert [f"{'+'.join(speakers)}|{words}" for speakers, words in found] == expected


def test_a_slack_export(saved):
    def message(user, time, text, **more):
        return {"type": "message", "user": user, "ts": f"17104068{time}.0", "text": text} | more

    files = {
        "work/users.json": [{"id": "U1", "real_name": "Ana Silva"}, {"id": "U2", "name": "ben"}],
        "work/b/2024-03-14.json": [message("U2", 10, "Bye")],
        "work/a/2024-03-14.json": [
            message("U1", 20, "<@U2> see <https://example.org|this> in <#C1|b>"),
            message("U2", 30, "joined", subtype="channel_join"),
            message("U2", 40, "&lt;3"),
        ],
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, value in files.items():
            archive.writestr(name, json.dumps(value))
    assert said(read(saved(file.getvalue()))) == [
        "Ana Silva|ben see this in b",
        "ben|<3",
        "ben|Bye",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Title: X\n\nINT. HALL\n\nANA\nGo.\n[[why?]]\n\nCy *runs*\nout.\n\n"
        "CUT TO:\n\n# Act\n\nBEN\nNo.",
        "INTERIOR: HALL\n\nANA: Go.\n\n      Cy runs\n   out.\n\nEXTERIOR: YARD\n\nBEN: No.",
        "ACT I\n\nANA. Go.\n\n[_Cy runs out._]\n\nBEN. No.",
        "ANA: Go.\n(Cy runs out.)\nBEN: No.",
    ],
)
def test_action_can_be_kept(saved, text):
    assert said(read(saved(text))) == ["ANA|Go.", "BEN|No."]
    assert said(read(saved(text), keep_action=True)) == ["ANA|Go.", "|Cy runs out.", "BEN|No."]


def test_prose_has_no_labels(saved):
    assert said(read(saved("Ana: Go.\nBen: No."), input_format="prose")) == ["|Ana: Go. Ben: No."]


@pytest.mark.parametrize(
    "text, message",
    [
        ("Ana> Go.\nBen> No.\n" * 2, "Line 1 starts with 'Ana'.*--input-format"),
        (
            "".join(f"{word}: a colour.\n" for word in "Red Blue Tan Grey Pink Teal".split()),
            "6 of 6 speakers speak only once.*line 6.*prose",
        ),
        (
            "Ana: Go.\nBen: No.\n" * 2 + "## Summary\n" + "Boats float well.\n" * 99,
            "left out.*line 5",
        ),
    ],
)
def test_weak_evidence_gets_one_warning(saved, text, message):
    with pytest.warns(C2Warning, match=message) as warnings:
        read(saved(text))
    assert len(warnings) == 1


def test_a_reading_is_explained(saved):
    path = saved("Weekly sync\n\nAna: Go now.\n[A door opens]\nBen: No.\nAna: Go.")
    assert [" ".join(line.split()) for line in explanation(read_file(path, None, None, False))] == [
        *["Format: text", "", "turns words speaker", "2 3 Ana", "1 1 Ben", ""],
        *["Lines left out: 2", "1 Weekly sync", "4 [A door opens]"],
    ]


def test_the_docs_list_every_format():
    docs = (Path(__file__).parents[2] / "docs/formats.md").read_text(encoding="utf-8")
    table = docs.partition("| `--input-format` |")[2].partition("\n\n")[0]
    cells = " ".join(row.split("|")[1] for row in table.splitlines()[2:])
    assert sorted(re.findall(r"`(\w+)`", cells)) == sorted(FORMATS)
