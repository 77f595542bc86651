"""The quirks of real exports, and speech that looks like a title, a heading or a direction."""

import json

import pytest

from spacy_c2.errors import C2Error, C2Warning
from spacy_c2.readers import read

pytestmark = pytest.mark.filterwarnings("error::spacy_c2.errors.C2Warning")

TALK = "Ana: I saw him.\nBen: Did you?\nAna: Yes."
SAID = ["Ana|I saw him.", "Ben|Did you?", "Ana|Yes."]


@pytest.fixture
def read_data(tmp_path):
    def read_data(data):
        text = data if isinstance(data, str) else json.dumps(data)
        (tmp_path / "talk").write_text(text, encoding="utf-8")
        return read(tmp_path / "talk")

    return read_data


def said(turns):
    return [f"{'+'.join(turn.speakers)}|{turn.text}" for turn in turns]


def timed(turns):
    return [f"{words}@{turn.time:g}" for words, turn in zip(said(turns), turns, strict=True)]


def srt(*cues):
    return "".join(
        f"{n}\n00:00:0{n},000 --> 00:00:0{n},900\n{c}\n\n" for n, c in enumerate(cues, 1)
    )


def each(template):
    turns = enumerate((turn.split("|") for turn in SAID), start=1)
    return "".join(template.format(n=n, who=who, say=say) for n, (who, say) in turns)


@pytest.mark.parametrize(
    "line",
    [
        "Host: Ana is here today",
        "Guest: Thanks Ana",
        "Chair: Ben next",
        "Chair: Ben",
        "Author: Ana asked for it",
        "Interview Lead: Good morning",
        "Meeting Host: Over to Ben",
        "Organizer: Can you hear me?",
        "Source: I saw her do it.",
    ],
)
def test_a_first_speaker_with_a_role_is_kept(read_data, line):
    assert said(read_data(f"{line}\n{TALK}")) == [line.replace(": ", "|"), *SAID]


@pytest.mark.parametrize(
    "line", ["Good morning everyone", "Okay so Tom called", "Tom said he quit", "Tom called again"]
)
def test_a_first_line_without_a_label_is_kept(read_data, line):
    assert said(read_data(f"{line}\n{TALK}")) == [f"|{line}", *SAID]


@pytest.mark.parametrize(
    "name",
    ["Cy's iPad", "iPhone de Cy", "Cy d'Or", 'Cy "Bo" Roe', "cy - Acme", "Man in hat", "Subject"],
)
def test_a_speaker_who_speaks_once_is_kept(read_data, name):
    assert said(read_data(f"{TALK}\n{name}: I agree.")) == [*SAID, f"{name}|I agree."]


@pytest.mark.parametrize(
    "line",
    [
        "# of people who came was ten.",
        "[I will not come back]",
        "(He was her brother.)",
        "First: he left.",
        "Then he wrote: never.",
        "The trouble: nobody knows.",
        "Source: the archive",
        "and then he started transcription",
        "Transcript",
    ],
)
def test_a_line_inside_a_turn_is_kept(read_data, line):
    turns = read_data(f"Cy: Do you see?\n{line}\n{TALK}")
    assert said(turns) == [f"Cy|Do you see?\n{line}", *SAID]


@pytest.mark.parametrize(
    "text",
    [
        f"Weekly sync\n\n{TALK}",
        f"Episode 12: Why is it hard for you?\n\n{TALK}",
        f"Nov 2, 2024\nDemo: Acme, Leeds - Transcript\n{TALK}",
        f"Host: Ana Silva (Acme)\nProducer: Cy Lee\nRelease Date: 2024-01-02\n\n{TALK}",
        f"Interviewer: Cy Lee\nInterviewee: Di Roe\nPlace: Leeds\n\n{TALK}",
        f'[Scene: a hall. Ana shouts "you there".]\n{TALK}\n[She leaves.]',
        f"{TALK}\n\n## Links\n\n- [Site](https://example.org)\n- Mastodon: @ana",
        each("### {who}: {say}\n"),
        each("## {who}:\n{say}\n\n"),
        each("{n}. {who}: {say}\n"),
        each("{who} - {say}\n"),
        each("{who}：{say}\n"),
        each("[{who}] {say}\n"),
    ],
)
def test_only_the_speech_is_read(read_data, text):
    assert said(read_data(text)) == SAID


@pytest.mark.parametrize(
    "text",
    [
        each("[00:0{n}] <{who}> {say}\n"),
        each("**{who}:** [00:0{n}](https://example.org/?t={n}) {say}\n\n"),
        each("> **{who}** (00:0{n}): {say}\n\n"),
        each("{who}   0:0{n} {say}\n"),
        each("{who}   0:0{n}\n{say}\nBen left the meeting\n\n"),
        each("2024-03-05 00:00:0{n} From {who} to Everyone:\n\t{say}\n"),
        "AI-generated content may be incorrect\n"
        + each("AB\n\n{who}\n0 minutes {n} seconds0:0{n}\n{who} 0 minutes {n} seconds\n{say}\n"),
        "WEBVTT\n\n" + each('{n} "{who}" (12)\n00:00:0{n}.000 --> 00:00:09.000\n{say}\n\n'),
        each("0:00:0{n}.000,0:00:09.000\n{who}: {say}\n\n"),
        srt("[Ana] I saw him.", "[Ben] Did you?", "[Ana] Yes.", "[a door\nslams]"),
        "speaker,start,text\n" + each("{who},00:00:0{n}:12,{say}\n"),
        "line,speaker,start_time,end_time,words\n" + each("{n},{who},{n}000,{n}900,{say}\n"),
    ],
)
def test_timed_layouts(read_data, text):
    assert timed(read_data(text)) == [f"{turn}@{n}" for n, turn in enumerate(SAID, start=1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ana: (and he told me so) Tom left.", ["Ana|(and he told me so) Tom left."]),
        ("Ana  0:01\nSee you at  10:30\n\nBen  0:09\nOk", ["Ana|See you at 10:30", "Ben|Ok"]),
        (each("[10:0{n} AM] {who}\n{say}\n"), SAID),
        (srt("Ana: Hi.", "Ana: So.", "Cy's phone: Hey."), ["Ana|Hi. So.", "Cy's phone|Hey."]),
        (srt("Ana: No.", "Ana: No.", "Ana: No."), ["Ana|No. No. No."]),
        (srt(">> Host: WHO? >> TOM."), ["Host|WHO?", "|TOM."]),
        ("[00:00.000 --> 00:02.000]  (speaker 0) Hi.", ["speaker 0|Hi."]),
        ('speaker,text\n0,"He said \\"no\\"."', ['0|He said "no".']),
        (
            "25.11.24, 18:01 - Ana: My plan.pdf (Datei angehängt)\nLook\n"
            "25.11.24, 18:01 - Ben: Diese Nachricht wurde gelöscht\n"
            "25.11.24, 18:02 - Cy: ok <Diese Nachricht wurde bearbeitet.>\n"
            "25.11.24, 18:03 - Di: POLL:\nLunch?\nOPTION: Yes (1 vote)",
            ["Ana|Look", "Cy|ok", "Di|Lunch?"],
        ),
        (
            "\u200e[25.11.24, 18:01:00] Ana: plan.pdf • \u200e1 page \u200edocument omitted\n"
            "\u200e[25.11.24, 18:02:00] Ben: See example.org \u200eBild weggelassen",
            ["Ben|See example.org"],
        ),
        (
            "INT. HALL - DAY\n\nANA      *\nHi.      *\n\nANA'S POV\nA road.\n\nBEN\nNo.",
            ["ANA|Hi.", "BEN|No."],
        ),
        (
            "ACT I\n\nANA.\n_[rising]_. Go.\n\n_[Enter BEN. He\n\nwaits.]_\n\nBEN.\nNo.",
            ["ANA|Go.", "BEN|No."],
        ),
        (
            "ACT 1\n=====\n\nANA, [aside]  Go.\n\nBEN\nNo.\n\nANA/BEN  We will.",
            ["ANA|Go.", "BEN|No.", "ANA+BEN|We will."],
        ),
        (
            "ACT I.\n  Ana. Go.\n  Ben. No.\n  Ana. Well,\n    Farewell. Go.\n  1. Cook. Who?\n"
            "  Ben. I.      Exit Cook.\n  Ana. Good.",
            [
                "Ana|Go.",
                "Ben|No.",
                "Ana|Well, Farewell. Go.",
                "1. Cook|Who?",
                "Ben|I.",
                "Ana|Good.",
            ],
        ),
        (
            "ACT I\n\nANA\tGo.\n\nFirst Cook\tWho?\n\nANA\tYou.",
            ["ANA|Go.", "First Cook|Who?", "ANA|You."],
        ),
    ],
)
def test_speech_and_speakers(read_data, text, expected):
    assert said(read_data(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "WEBVTT\nKind: captions\nLanguage: en\n\n"
            "00:01.000 --> 00:02.000 align:start position:0%\n \nTom<00:01.500><c> left</c>\n\n"
            "00:02.000 --> 00:02.010\nTom left\n \n\n"
            "00:03.000 --> 00:04.000\nTom left\n&gt;&gt; No.\n\n"
            "00:04.000 --> 00:04.010\n&gt;&gt; No.\n \n\n"
            "00:05.000 --> 00:06.000\n&gt;&gt; No.\nhe<00:05.500><c> ran</c>\n",
            ["|Tom left@1", "|No. he ran@3"],
        ),
        (srt("Tom left", "Tom left\nand he", "and he", "and he\nran"), ["|Tom left and he ran@1"]),
        (srt("Okay\nTom left", "Okay\nhe ran"), ["|Okay Tom left Okay he ran@1"]),
        ("0:01\nso\n0:03\nOkay\n0:05\nhe left\n0:07\nfine", ["|so Okay he left fine@1"]),
        ("0:01 so we look\n0:03 at Tom\n0:05 he left", ["|so we look at Tom he left@1"]),
    ],
)
def test_captions_without_names(read_data, text, expected):
    with pytest.warns(C2Warning, match="no speakers"):
        assert timed(read_data(text)) == expected


def cpp(start, text, **fields):
    return {"timestamps": {}, "offsets": {"from": start, "to": start + 9}, "text": text} | fields


def test_whisper_cpp_marks_changes_of_speaker(read_data):
    parts = [
        cpp(500, " Who? [SPEAKER_TURN]", speaker_turn_next=True),
        cpp(2000, " Tom."),
        cpp(3000, " [BLANK_AUDIO]"),
    ]
    with pytest.warns(C2Warning, match="no speakers"):
        assert timed(read_data({"transcription": parts})) == ["|Who?@0.5", "|Tom.@2"]


def aws_channel(label, start, word):
    items = [
        {"start_time": start, "type": "pronunciation", "alternatives": [{"content": word}]},
        {"type": "punctuation", "alternatives": [{"content": "."}]},
    ]
    return {"channel_label": label, "items": items}


def aws_segments(key):
    return [
        {"transcript": "Go.", "start_time": "1.0", key: "ch_1"},
        {"transcript": "No.", "start_time": "2.0", key: "ch_0"},
    ]


CHANNELS = {"channels": [aws_channel("ch_0", "2.0", "No"), aws_channel("ch_1", "1.0", "Go")]}
ROWS = [(1, "ch_1", "Go."), (2, "ch_0", "No.")]


@pytest.mark.parametrize(
    "value",
    [
        {"transcription": [cpp(s * 1000, f" {say}", speaker=who) for s, who, say in ROWS]},
        {"results": {"channel_labels": CHANNELS}},
        {"results": {"channel_labels": CHANNELS, "audio_segments": aws_segments("id")}},
        {"results": {"audio_segments": aws_segments("speaker_label")}},
        {"results": {"audio_segments": aws_segments("channel_label")[::-1]}},
        {
            "Transcript": [
                {"BeginOffsetMillis": s * 1000, "ParticipantRole": who, "Content": say}
                for s, who, say in ROWS
            ]
        },
        {
            "audio_url": "call.mp3",
            "words": [{"start": s * 1000, "channel": who[-1], "text": w} for s, who, w in ROWS],
        },
        {
            "chunks": [{"timestamp": [s, 9], "text": say} for s, _, say in ROWS],
            "speakers": [{"timestamp": [s, 9], "speaker": who, "text": w} for s, who, w in ROWS],
        },
        {
            "text": "Go. No.",
            "result": {"segments": [{"start": s, "speaker": n, "text": w} for s, n, w in ROWS]},
        },
        [{"messages": [{"time": s, "role": who, "content": say}]} for s, who, say in ROWS],
    ],
)
def test_recognisers(read_data, value):
    assert timed(read_data(value)) == ["ch_1|Go.@1", "ch_0|No.@2"]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("name,time,text\nAna,45356.4166666667,A\nBen,45356.4173611111,B", [0, 60]),
        ("name,date,text\nAna,45356,A\nBen,45357,B", [0, 86_400]),
        ("name,time,text\nAna,0.000694444,A\nBen,0.001388889,B", [60, 120]),
        ("name,time,text\nAna,0.1,A\nBen,0.6,B", [0.1, 0.6]),
        ("Date,Time,Sender,Message\n25/03/2024,23:59,Ana,A\n26/03/2024,00:01,Ben,B", [0, 120]),
        ('[{"start": 3, "end": 5, "speaker": "A", "text": "Hi"}]', [3]),
        ("24.11.24, 11:59 vormittags - A: x\n24.11.24, 1:00 nachmittags - B: y", [0, 3660]),
        ("24/11/2024 11:59 da noite - A: x\n25/11/2024 12:01 da noite - B: y", [0, 120]),
        ("٢٥/٣/٢٠٢٤، ١١:٥٩ ص - Ana: x\n٢٥/٣/٢٠٢٤، ١:٠٠ م - Ben: y", [0, 3660]),
        ("[10:15, 25/03/2024] Ana: x\n[10:16, 25/03/2024] Ben: y", [0, 60]),
    ],
)
def test_times(read_data, text, times):
    assert [turn.time for turn in read_data(text)] == times


def test_times_that_may_be_spreadsheet_dates_are_a_warning(read_data):
    with pytest.warns(C2Warning, match="seconds or a spreadsheet's dates"):
        assert read_data("name,time,text\nAna,45356.5,A\nBen,45358,B")[1].time == 45358


@pytest.mark.parametrize(
    ("text", "kind"), [("{\\rtf1\n\\f0 Ana: Hi}", "RTF"), ("<html>\nAna: Hi</html>", "HTML")]
)
def test_markup_is_refused(read_data, text, kind):
    with pytest.raises(C2Error, match=kind):
        read_data(text)
