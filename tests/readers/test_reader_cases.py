"""What is speech and who says it, where a format leaves room for doubt."""

import io
import json
import subprocess
import sys
import zipfile

import pytest

from spacy_c2.errors import C2Error, C2Warning
from spacy_c2.readers import read
from spacy_c2.readers.source import MAX_BYTES
from spacy_c2.turns import Turn

pytestmark = pytest.mark.filterwarnings("error::spacy_c2.errors.C2Warning")


@pytest.fixture
def read_data(tmp_path):
    def read_data(data, name="talk", **options):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return read(tmp_path / name, **options)

    return read_data


def srt(*cues):
    return "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues, 1)
    )


def said(turns):
    return [f"{'+'.join(turn.speakers)}|{turn.text}" for turn in turns]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana: hi", ["Ana|hi"]),
        ("\x1b[32mZoe\u0308\x1b[0m: hi", ["Zoë|hi"]),
        ("0:00\nHi\n\nAna  0:02\nHello.", ["|Hi", "Ana|Hello."]),
        (srt("Tip Roe: Hi.", "Al | Sales and Law: Hi."), ["Tip Roe|Hi.", "Al | Sales and Law|Hi."]),
        ("[1/3/24, 10:00:00] Ana: \u200e<attached: 1.jpg>\nMy cat", ["Ana|My cat"]),
        ("Ana: hi\nAna: again", ["Ana|hi", "Ana|again"]),
        ("Ana and Raj: hi\nthere", ["Ana+Raj|hi\nthere"]),
        ("Can you hear me?\nAna: Yes.", ["|Can you hear me?", "Ana|Yes."]),
        ("Host: Welcome\nGuest: Thanks", ["Host|Welcome", "Guest|Thanks"]),
        ("Ana: When?\nBen: 10:30", ["Ana|When?", "Ben|10:30"]),
        ("Ana: When?\n10:30 suits me.", ["Ana|When?\n10:30 suits me."]),
        ("Ana: I was [00:01:02] out.", ["Ana|I was out."]),
        ("Ana: name, text\nBen: yes, no", ["Ana|name, text", "Ben|yes, no"]),
        ("Ana: Ben left the meeting", ["Ana|Ben left the meeting"]),
        ("Ana: Well,\nhe left the meeting", ["Ana|Well,\nhe left the meeting"]),
        (
            "Ana: Hi.\nAct 2 was long.\nBen: Yes (sadly).",
            ["Ana|Hi.\nAct 2 was long.", "Ben|Yes (sadly)."],
        ),
        ("BRAM: A.\nBram: B.\nBRAM (CONT'D): C.", ["BRAM|A.", "BRAM|B.", "BRAM|C."]),
        ("Al (Sales): A.\nAl (Legal): B.", ["Al (Sales)|A.", "Al (Legal)|B."]),
        (
            "Ana  0:01\nSee you at 10:30\nAna: that is me.",
            ["Ana|See you at 10:30 Ana: that is me."],
        ),
        ("Unknown  0:01\nHi.\n\nUnknown  0:02\nHello.", ["Unknown|Hi.", "Unknown|Hello."]),
        (
            srt("Ana: Hi.", "Remember: be kind.", "Ben: I am"),
            ["Ana|Hi. Remember: be kind.", "Ben|I am"],
        ),
        (srt("Ana: I need", "two things: a pen"), ["Ana|I need two things: a pen"]),
        (srt("Ana: How many?", "3", "Ben: Yes."), ["Ana|How many? 3", "Ben|Yes."]),
        (srt("Ana: One.\n\nTwo."), ["Ana|One. Two."]),
        (srt("- ANA: Hi.\n- Hello.", "[music]"), ["ANA|Hi.", "|Hello."]),
        (srt("Ana's iPhone: Hi.", "Ben: x < y &amp; z"), ["Ana's iPhone|Hi.", "Ben|x < y & z"]),
        (
            srt("<v Silva, Ana>Hi.</v> <v Ben>Ana: hello.</v>"),
            ["Silva, Ana|Hi.", "Ben|Ana: hello."],
        ),
        ("25/03/24, 10:00 - +44 7700 900123: A\nBen: B", ["+44 7700 900123|A\nBen: B"]),
        ("25/03/24, 10:00 - Ana: <3 you all>", ["Ana|<3 you all>"]),
        ('speaker\ttext\nAna\t"Hi," he said\n', ['Ana|"Hi," he said']),
        ('speaker,text\nAna,"He said ""no"" , twice"', ['Ana|He said "no" , twice']),
        ("speaker,text\nAna,A\nBen,B\nAna & Ben,C", ["Ana|A", "Ben|B", "Ana+Ben|C"]),
        ('{"speaker": 0, "text": "Hi"}', ["0|Hi"]),
        (
            '{"user": "Ana", "root": 1, "text": "A"}\n{"user": "Ana", "root": 2, "text": "B"}',
            ["Ana|A", "Ana|B"],
        ),
        ("INT. A\n\nANA\nOne.\n  \nTwo.\n\nEXT. B\n\nANA\nThree.", ["ANA|One. Two.", "ANA|Three."]),
        ("ANA\nAre you in?\n\nBEN\nI am.", ["ANA|Are you in?", "BEN|I am."]),
        (
            "Ana. Hi.\n\nMrs. Roe. Go.\n\n[Ana goes.] At last!\n\nYes. Good.\n\nAna. Bye.",
            ["Ana|Hi.", "Mrs. Roe|Go. At last! Yes. Good.", "Ana|Bye."],
        ),
    ],
)
def test_speech_and_speakers(read_data, text, expected):
    assert said(read_data(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tom was out.\n\nHe came back late.", ["|Tom was out.\n\nHe came back late."]),
        ("ONE\nTom left.\n\nTWO\nHe ran.", ["|ONE\nTom left.\n\nTWO\nHe ran."]),
        (srt("Tom was out.", "Careful: he bites."), ["|Tom was out. Careful: he bites."]),
        (
            '{"text": " Tom left.", "segments": [{"start": 0, "text": " Tom left."}]}',
            ["|Tom left."],
        ),
        ('{"text": "Tom left."}', ["|Tom left."]),
        ("[00:00.000 --> 00:02.000]  Tom\n[00:02.000 --> 00:03.000]  left.", ["|Tom left."]),
        ('{"results": {"transcripts": [{"transcript": "Tom left."}]}}', ["|Tom left."]),
    ],
)
def test_no_speakers_is_a_warning(read_data, text, expected):
    with pytest.warns(C2Warning, match="talk: .*no speakers"):
        assert said(read_data(text)) == expected


def test_deepgram_channels_are_speakers_in_time_order(read_data):
    def channel(*words):
        return {"alternatives": [{"words": [{"word": w, "start": s} for s, w in words]}]}

    text = json.dumps({"results": {"channels": [channel((0, "a"), (2, "c")), channel((1, "b"))]}})
    assert said(read_data(text)) == ["ch_0|a", "ch_1|b", "ch_0|c"]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("0:0:2.90 --> 0:0:4.480\nAna\nHi.", [2.09]),
        ("1/31/24, 11:59 PM - Ana: A\n2/1/24, 12:01 AM - Ben: B", [0, 120]),
        ("31/1/24, 23:59 - Ana: A\n1/2/24, 00:01 - Ben: B", [0, 120]),
        ("name,time,text\nAna,2024-03-05T10:00:00Z,A\nBen,2024-03-05T11:00:09+01:00,B", [0, 9]),
        ("name,time,text\nAna,1709632800000,A\nBen,1709632801500,B", [0, 1.5]),
        ("name,start_ms,text\nAna,1500,A\nBen,,B", [1.5, None]),
    ],
)
def test_times(read_data, text, times):
    assert [turn.time for turn in read_data(text)] == times


def test_doubtful_dates_are_a_warning(read_data):
    with pytest.warns(C2Warning, match="day first or month first"):
        turns = read_data("01/02/24, 10:00 - Ana: A\n02/02/24, 10:00 - Ben: B")
    assert turns[1].time == 24 * 3600


def zipped(name, data):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \n", "empty"),
        (bytes(range(256)), "binary"),
        (b"%PDF-1.7", "PDF"),
        ("WEBVTT\n", "no speech"),
        (srt("Ana: A", "Ben: B").replace("02,000", "0x,000"), "Line 6"),
        ('{"text": "A"}\n{"text": \n', "line 3"),
        ('{"a": ' * 5000, "nests"),
        ('[{"who": "Ana", "noise": "A"}]', "who, noise"),
        ('[{"text": "A"}, 3]', "item 2"),
        ('{"text": "A"}\n{"message": "B"}', "Record 2"),
        ('{"status": "error", "text": null}', "status"),
        ("speaker,text,Text\nAna,A,B", "could both be"),
        ("speaker,text\nAna,A\nBen,B, and C", "Line 3"),
        ('speaker,text\nAna,"A\nBen,B', "line 2"),
        (zipped("word/document.xml", "<"), "not a whole"),
        (zipped("word/document.xml", "<a/>")[:40], "not a whole"),
        (zipped("xl/workbook.xml", ""), "CSV"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 15 else "",
)
def test_a_bad_file_gets_one_line(read_data, data, message):
    with pytest.raises(C2Error, match=f"talk: .*{message}") as error:
        read_data(data)
    assert "\n" not in str(error.value)


def test_bad_paths_and_names(tmp_path, read_data):
    with pytest.raises(C2Error, match="no such file"):
        read(tmp_path / "absent")
    with pytest.raises(C2Error, match="folder"):
        read(tmp_path)
    with pytest.raises(C2Error, match="no format 'pdf'"):
        read_data("Ana: hi", input_format="pdf")
    with pytest.raises(C2Error, match="Add a header"):
        read_data("Ana,hi\nBen,hello", name="talk.csv")


def test_size_limits(tmp_path, read_data, monkeypatch):
    with open(tmp_path / "big", "wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(C2Error, match="limit of 256 MB"):
        read(tmp_path / "big")
    monkeypatch.setattr("spacy_c2.readers.archives.MAX_BYTES", 1000)
    with pytest.raises(C2Error, match="Unpacked"):
        read_data(zipped("word/document.xml", " " * 1001))


def test_readers_import_neither_spacy_nor_torch():
    code = "import sys, spacy_c2.readers; assert not {'spacy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_file_that_is_not_unicode_is_a_warning_unless_its_encoding_is_named(read_data):
    data = "Łukasz: I saw him.".encode("cp1250")
    with pytest.warns(C2Warning, match="not Unicode.*'£ukasz'.*--encoding"):
        read_data(data)
    assert said(read_data(data, encoding="cp1250")) == ["Łukasz|I saw him."]
    assert said(read_data(zipped("chat.txt", data), encoding="cp1250")) == ["Łukasz|I saw him."]
    for encoding in ("utf-8", "no-such-encoding", "hex"):
        with pytest.raises(C2Error, match="encoding is wrong|no encoding"):
            read_data(data, encoding=encoding)


def test_a_turn_takes_one_name_or_several():
    assert Turn("Maya", "Hi") == Turn(["Maya"], "Hi") == Turn(("Maya",), "Hi")
    assert Turn("", "Hi").speakers == ()


@pytest.mark.parametrize(
    "fields", [(None, "Hi"), ([1], "Hi"), ("Al", None), ("Al", "Hi", "0:01"), ("Al", "Hi", 1, [2])]
)
def test_a_turn_refuses_wrong_types(fields):
    with pytest.raises(C2Error, match="A Turn's"):
        Turn(*fields)
