"""One short conversation, in every layout that the readers know."""

import io
import json
import sys
import warnings
import zipfile
from contextlib import nullcontext

import docx
import pytest

from spacy_c2.errors import C2Warning
from spacy_c2.readers import FORMATS, read, turn_to_json
from spacy_c2.readers.source import decode
from spacy_c2.turns import Cue, Turn

pytestmark = pytest.mark.filterwarnings("error::spacy_c2.errors.C2Warning")

A1, A2, B, A3 = "Did you call Zoë?", "She’s late.", "I tried, twice.", "Thank you."
CUES = [("Ana", 1, A1), ("Ana", 5, A2), ("Bram", 7, B), ("Ana", 65, A3)]
TURNS = [("ana", f"{A1} {A2}"), ("bram", B), ("ana", A3)]


def each(template, cues=CUES):
    return "".join(
        template.format(
            n=n, who=who, WHO=who.upper(), s=s, ms=s * 1000, t=f"{s // 60:02}:{s % 60:02}", say=say
        )
        for n, (who, s, say) in enumerate(cues, start=1)
    )


def speeches(template):
    return each(template, [("Ana", 1, f"{A1} {A2}"), *CUES[2:]])


def records(build):
    return [build(who, s, say) for who, s, say in CUES]


def words(build):
    return [build(who, s + n, w) for who, s, say in CUES for n, w in enumerate(say.split())]


def json_lines(items):
    return "".join(json.dumps(item) + "\n" for item in items)


def aws_items(labelled):
    items = []
    for who, s, word in words(lambda *fields: fields):
        bare = word.rstrip(".,?")
        item = {"start_time": str(s), "type": "pronunciation", "alternatives": [{"content": bare}]}
        items.append(item | ({"speaker_label": who} if labelled else {}))
        if bare != word:
            items.append({"type": "punctuation", "alternatives": [{"content": word[-1]}]})
    return items


AWS_SEGMENTS = records(lambda who, s, say: {"speaker_label": who, "start_time": str(s)})
DEEPGRAM_WORDS = words(lambda who, s, w: {"punctuated_word": w, "start": s, "speaker": who})

TIMED = {
    "zoom vtt": "WEBVTT\n\n" + each("{n}\n00:{t}.000 --> 00:{t}.900\n{who}: {say}\n\n"),
    "teams vtt": "WEBVTT\n\nNOTE made up\n\nSTYLE\n::cue { color: red }\n\n"
    + each("7f-a/{n}-0\n00:{t}.000 --> 00:{t}.900 align:start\n<v {who}>{say}</v>\n\nNOTE x\n\n"),
    "vtt with inner times and empty cues": "WEBVTT\n\n"
    + each("{t}.000 --> {t}.500\n<v.loud {who}><{t}.100><c>{say}</c>\n\n{t}.500 --> {t}.900\n\n"),
    "srt": each("{n}\n00:{t},000 --> 00:{t},900\n{who}: <i>{say}</i>\n\n"),
    "srt without blank lines": each("{n}\n00:{t},000 --> 00:{t},900\n{who}: {say}\n"),
    "srt double-spaced": each("{n}\n\n00:{t},000 --> 00:{t},900\n\n{who}: {say}\n\n\n"),
    "srt named once": each("{n}\n00:{t},000 --> 00:{t},900\n{who}: {say}\n\n").replace(
        f"Ana: {A2}", A2
    ),
    "whisperx srt": each("{n}\n00:{t},000 --> 00:{t},900\n[{who}]: {say}\n\n"),
    "older teams": each("0:{t}.0 --> 0:{t}.900\n{who}\n{say}\n").replace(":00:", ":0:"),
    "newer teams": "Sync-20240305_100000-Meeting Recording\nMarch 5, 2024, 10:00AM\n1m 9s\n\n"
    "Ana started transcription\n" + each("\n{who}   {t}\n{say}\n") + "Ana stopped transcription\n",
    "otter": "Sync\nTue, Mar 5, 2024 10:00AM • 1:09\n\nSUMMARY KEYWORDS\ncall, late, tried\n\n"
    "SPEAKERS\nAna, Bram\n\n" + each("{who}  {t}\n{say}\n\n") + "Transcribed by https://otter.ai\n",
    "otter markdown": each("**{who}**  {t}  \n{say}\n\n"),
    "one space before the time": each("{who} {t}\n{say}\n\n"),
    "zoom captions": each("[{who}] 00:{t}\n{say}\n\n"),
    "time then name": each("{t} - {who}\n  {say}\n\n"),
    "name above time": each("{who}\n{t}\n{say}\n\n"),
    "time above name": each("{t}\n{who}\n{say}\n\n"),
    "rev": each("{who} ({t}):\n{say}\n\n"),
    "rev, older": each("{who}: ({t})\n{say}\n\n"),
    "descript": each("[00:{t}] **{who}:** {say}\n\n"),
    "bracketed after the name": each("{who} [00:{t}]: {say}\n"),
    "zoom chat": each("00:{t}\t From {who} to Everyone:\n\t{say}\n"),
    "meet": "Sync - 2024/03/05 10:00 CET - Transcript\nAttendees\nAna, Bram\nTranscript\n"
    + each("00:{t}\n\n{who}: {say}\n")
    + "Meeting ended after 00:01:09 👋\nThis editable transcript was computer generated.\n",
    "meet with notes": "# Notes\n\nSummary\n\nAna asked about a call.\n\n**Next Steps:** none\n\n"
    "# 📖 Transcript\n\n" + each("### 00:{t} {{#00:{t}}}\n\n**{who}:** {say}  \n"),
    "csv": "speaker,start,text\n" + each('{who},{s},"{say}"\n'),
    "csv with a title": "Sync;;\n\nSpeaker Name;Start Time;Message\n"
    + each("{who};{s},0;{say}\n;;\n"),
    "tsv": "start\tend\tspeaker\ttext\n" + each("{ms}\t{ms}9\t{who}\t{say}\n"),
    "markdown table": "| Time | Name | Text |\n|---|---|---|\n" + each("| {t} | {who} | {say} |\n"),
    "json lines": json_lines(records(lambda who, s, say: {"name": who, "time": s, "text": say})),
    "whisperx": json.dumps(
        {"segments": records(lambda who, s, say: {"start": s, "text": f" {say}", "speaker": who})}
    ),
    "whisperx words": json.dumps(
        {"word_segments": words(lambda who, s, w: {"word": w, "start": s, "speaker": who})}
    ),
    "podcast json": json.dumps(
        {"segments": records(lambda who, s, say: {"speaker": who, "startTime": s, "body": say})}
    ),
    "aws": json.dumps({"results": {"items": aws_items(labelled=True)}}),
    "older aws": json.dumps(
        {
            "results": {
                "items": aws_items(labelled=False),
                "speaker_labels": {"segments": AWS_SEGMENTS},
            }
        }
    ),
    "deepgram words": json.dumps(
        {"results": {"channels": [{"alternatives": [{"words": DEEPGRAM_WORDS}]}]}}
    ),
    "assemblyai words": json.dumps(
        {
            "audio_url": "sync.mp3",
            "utterances": None,
            "words": words(lambda who, s, w: {"text": w, "start": s * 1000, "speaker": who}),
        }
    ),
}

UNTIMED = {
    "text": speeches("{who}: {say}\n"),
    "text with front matter": "Weekly Sync\nDate: 5 March 2024\nAttendees: Ana, Bram\n"
    "Host: Ana Silva\n\n" + speeches("{who}: {say}\n[A door opens]\n"),
    "markdown": "---\ntitle: Sync\n---\n# Episode 4: Calls\n\n"
    + speeches("**{who}**: {say}\n\n## Part {n}\n\n**Break:** \\[20:02\\]\n\n"),
    "whisperx text": speeches("[{who}]: {say}\n"),
    "bold names alone": speeches("**{who}** {say}\n\n"),
    "names as headings": speeches("## {who}\n\n{say}\n\n"),
    "fan transcript": "[Scene: a hall.]\n" + speeches("{who} (to Cleo): (rising) {say}\n(Sits.)\n"),
    "fenced json": "```json\n// saved\n"
    + json.dumps(records(lambda who, s, say: {"name": who, "text": say}))
    + "\n```",
    "play with centred names": "ACT I\n\n" + each(" " * 30 + "{WHO}\n{say}\n\nBram turns.\n\n"),
    "bulleted": speeches("- *{who}:* {say}\n"),
    "convokit": json_lines(
        {"id": n, "conversation_id": "c", "text": say, "speaker": who, "timestamp": None}
        for n, (who, _, say) in enumerate([("TRANSCRIPT_NOTE", 0, ""), *CUES])
    ),
    "whatsapp ios": "[25.03.24, 09:00:00] Sync: \u200eMessages are end-to-end encrypted.\n"
    + each("[25.03.24, 10:{t}] {who}: {say}\n")
    + "\u200e[25.03.24, 11:00:00] Cleo: \u200eBild weggelassen\n",
    "whatsapp android": '3/25/24, 9:00 AM - Ana changed the subject to "Sync: two"\n'
    + each("3/25/24, 1:0{n}\u202fPM - {who}: {say}\n")
    + "3/25/24, 2:00 PM - Cleo: <Media omitted>\n",
    "whatsapp finnish": each("25.3.2024 klo 10.0{n} - {who}: {say}\n"),
    "whatsapp spanish": each("25/3/24, 1:0{n} p. m. - {who}: {say}\n"),
    "whatsapp japanese": each("[2024/03/25 10:{t}] {who}: {say}\n"),
    "fountain": "Title: Late\nAuthor: Nobody\n\nINT. HALL - DAY\n\n# Act\n\nAna waits.\n\n"
    f"ANA (V.O.)\n(softly)\n*{A1}* [[cut this?]]\n\nShe sits.\n\nANA (CONT'D)\n{A2}\n\n"
    f"/*\nCLEO\nGone.\n*/\n\n@Bram ^\n{B}\n\nBANG!\nA door shuts.\n\nAna\n{A3}\n\nCUT TO:\n",
    "indented screenplay": f"{'LATE':>34}\n{'by Nobody':>36}\n\n1    INT. HALL - DAY    1\n\n"
    "     THE DOOR\n     swings open.\n\n"
    + each(" " * 27 + "{WHO}\n" + " " * 21 + "(low)\n" + " " * 15 + "{say}\n     A pause.\n\n")
    + f"{'(CONTINUED)':>60}\n{'2.':>70}\n",
    "double-spaced screenplay": "INT. HALL - DAY\n\n"
    + each(" " * 22 + "{WHO}\n\n" + " " * 10 + "{say}\n\nA pause.\n\n"),
    "play with full stops": "LATE\n\nPERSONS\n\nAna. A clerk.\n\nBram. A cook.\n\nACT I\n\n"
    "Lisbon. A hall.\n\n" + speeches("{who}.  [Rising\nslowly.]  {say}  [Sits.]\n\n") + "CURTAIN\n",
    "play in italics": "ACT I\n\n" + speeches("_{who}_ (_rising_). {say} (Sits.)\n\n"),
    "play in capitals": speeches("{WHO} [rising] {say}\n\nBRAM crosses to the door.\n\n"),
    "play with names above": "SCENE I. A hall.\n\nEnter Ana and Bram.\n\n"
    + speeches("{WHO}.\n{say}\n\n [_Exit._]\n\n"),
    "play with bare names": "ACT I\n" + speeches("{WHO}\n{say}\nExit Cleo\n"),
    "play with names apart": "ACT I\n\n" + speeches("{WHO}\n\n{say}\n\n"),
    "play with colons": "CHARACTERS\nANA: a clerk\nCLEO: a cook\n\nACT ONE\n\n"
    + speeches("{WHO} (rising): {say} (Sits.)\n\n"),
    "play without blank lines": "ACT I.\n" + speeches("  {who}. {say}\n"),
    "play with tabs": speeches("{WHO}\t{say}\n\n"),
}
LAYOUTS = TIMED | UNTIMED


@pytest.fixture
def read_data(tmp_path):
    def read_data(data, **options):
        (tmp_path / "talk").write_bytes(data.encode() if isinstance(data, str) else data)
        return read(tmp_path / "talk", **options)

    return read_data


def said(turns):
    return [("+".join(turn.speakers).lower(), " ".join(turn.text.split())) for turn in turns]


def word_file(text):
    document = docx.Document()
    for paragraph in text.split("\n\n"):
        document.add_paragraph(paragraph + "\n")
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_turns(read_data, layout):
    turns = read_data(LAYOUTS[layout])
    assert said(turns) == TURNS
    assert turns[0].speakers == turns[2].speakers


@pytest.mark.parametrize("layout", TIMED)
def test_each_cue_keeps_its_time(read_data, layout):
    turns = read_data(TIMED[layout])
    assert [turn.time for turn in turns] == [1, 7, 65]
    assert {Cue(0, 1), Cue(len(A1) + 1, 5)} <= set(turns[0].cues)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_encodings_and_line_ends_change_nothing(read_data, layout):
    text = LAYOUTS[layout]
    clean = read_data(text)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32"):
        assert read_data(text.replace("\n", "\r\n").encode(encoding)) == clean
    if text == text.encode("cp1252", "replace").decode("cp1252"):
        with nullcontext() if text.isascii() else pytest.warns(C2Warning, match="not Unicode"):
            assert read_data(text.replace("\n", "\r").encode("cp1252")) == clean


@pytest.mark.parametrize("layout", LAYOUTS)
def test_printed_turns_read_back(read_data, layout):
    turns = read_data(LAYOUTS[layout])
    assert read_data(json_lines(map(turn_to_json, turns))) == turns


@pytest.mark.parametrize("layout", ["older teams", "newer teams", "otter", "meet", "text"])
def test_word_documents(read_data, layout):
    assert read_data(word_file(LAYOUTS[layout])) == read_data(LAYOUTS[layout])


def test_a_table_in_a_word_document(read_data):
    document = docx.Document()
    table = document.add_table(0, 3)
    for row in [("Speaker", "Time", "Text"), *CUES]:
        for cell, value in zip(table.add_row().cells, row, strict=True):
            cell.text = str(value)
    document.save(file := io.BytesIO())
    assert said(read_data(file.getvalue())) == TURNS


def test_a_zipped_chat(read_data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("_chat.txt", LAYOUTS["whatsapp ios"])
        archive.writestr("photo.jpg", b"\xff\xd8")
    assert said(read_data(file.getvalue())) == TURNS


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Ana: hi".encode("utf-16"))))
    assert read("-") == [Turn(("Ana",), "hi")]


def test_a_named_format_overrides_the_content(read_data):
    assert "play" in FORMATS
    assert said(read_data("Ana. Hi.\n\nBram. Bye.", input_format="play")) == [
        ("ana", "Hi."),
        ("bram", "Bye."),
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["Zoë", "Ana", "Zoë\nAna\n", "José,Müller\n"])
def test_a_text_without_spaces_keeps_its_letters(text, encoding):
    with warnings.catch_warnings(action="ignore"):
        assert decode(text.encode(encoding)) == text
