from spacy_c2.jobs.folder import Linker

SCRIPT = "INT. HALL\n\nŁukasz waits.\n\nANA\nHe is here.\n"


def test_reading_options_reach_the_reader_and_the_record(tmp_path):
    path = tmp_path / "hall.fountain"
    path.write_bytes(SCRIPT.encode("cp1250"))
    turns, _ = Linker(model="fast", encoding="cp1250", keep_action=True).read(path)
    assert [turn.text for turn in turns] == ["Łukasz waits.", "He is here."]
    options = [{}, {"encoding": "cp1250"}, {"keep_action": True}, {"input_format": "prose"}]
    assert len({Linker(model="fast", **one).fingerprint(path) for one in options}) == len(options)
