import pytest

from spacy_c2.errors import C2Error
from spacy_c2.readers import cast_for, check_shared_cast, is_cast_file, read_cast

CAST = [{"name": "Ana Silva", "aliases": ["Annie", "SPEAKER_00"]}, {"name": "No"}]


def write(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.json", '[{"name": "Ana Silva", "aliases": ["Annie", "SPEAKER_00"]}, "No"]'),
        ("c.json", '{"cast": {"Ana Silva": ["Annie", "SPEAKER_00"], "No": null}}'),
        ("c.yml", "- name: Ana Silva\n  aliases: [Annie, SPEAKER_00]\n- No\n"),
        ("c.yml", "- name: Ana Silva\n  aliases: Annie, SPEAKER_00\n- No\n"),
        ("c.yml", "- Ana Silva: [Annie, SPEAKER_00]\n- No\n"),
        ("c.yaml", "Ana Silva:\n  aliases: [Annie]\nNo:\nSPEAKER_00: Ana Silva\n"),
        ("c.csv", "Our cast\nName,Aliases,Team\nAna Silva,Annie; SPEAKER_00,Red\n,,\nNo,,Red\n"),
        ("c.csv", 'name;aliases\nAna Silva;"Annie, SPEAKER_00"\nNo\n'),
        ("c.txt", "# Hosts: two\nAna Silva, Annie, SPEAKER_00\n\nNo\n"),
        ("c.txt", "Ana Silva: Annie, SPEAKER_00\nNo\n"),
    ],
)
def test_every_kind_of_cast_file(tmp_path, name, text):
    assert sorted(read_cast(write(tmp_path, name, text)), key=lambda entry: entry["name"]) == CAST


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.yml", "Ana: [Al]\nAlan: [al]", "both called"),
        ("c.yml", "SPEAKER_00: Ana\nSPEAKER_00: Ben", "twice"),
        ("c.yml", "- name: Ana\n  aliases: [Al\n", "line 3"),
        ("c.yml", "- &a [x]\n- *a", "reference"),
        ("c.json", '[{"name": "Ana", "age": 3}]', "unknown field"),
        ("c.json", "[]", "no names"),
        ("c.csv", "name,id\n,7", "Line 2"),
    ],
)
def test_a_bad_cast_names_its_file(tmp_path, name, text, message):
    with pytest.raises(C2Error, match=f"{name}: .*{message}"):
        read_cast(write(tmp_path, name, text))


def test_a_cast_beside_a_transcript_extends_the_shared_one(tmp_path):
    shared = [{"name": "Ana Silva", "id": "a1", "aliases": ["Annie"], "pronouns": "she"}]
    own = write(tmp_path, "v1.2.cast.yml", "SPEAKER_00: Annie\nSPEAKER_01: Ben\nSPEAKER_02: Ben")
    assert is_cast_file(own) and not is_cast_file(tmp_path / "podcast.json")
    assert cast_for(tmp_path / "v1.2.vtt", shared) == [
        shared[0] | {"aliases": ["Annie", "SPEAKER_00"]},
        {"name": "Ben", "aliases": ["SPEAKER_01", "SPEAKER_02"]},
    ]
    assert cast_for(tmp_path / "other.vtt", shared) == cast_for("-", shared) == shared
    assert shared[0]["aliases"] == ["Annie"]


def test_a_label_that_two_casts_give_to_two_people_is_reported(tmp_path):
    write(tmp_path, "talk.cast.json", '{"SPEAKER_00": "Ben"}')
    with pytest.raises(C2Error, match="talk.cast.json: .*both called"):
        cast_for(tmp_path / "talk.vtt", CAST)


def test_one_cast_cannot_map_labels_in_several_files():
    check_shared_cast(CAST, 1)
    check_shared_cast([{"name": "Q"}, {"name": "Ana", "aliases": ["Annie"]}], 2)
    with pytest.raises(C2Error, match="SPEAKER_00 is Ana Silva"):
        check_shared_cast(CAST, 2)


@pytest.mark.parametrize("entry", ["- name: P{}\n", "P{}: [Al]\n"])
def test_a_huge_yaml_cast_is_refused_before_its_end(tmp_path, entry):
    path = tmp_path / "cast.yml"
    path.write_text("".join(map(entry.format, range(10_002))) + "[broken")
    with pytest.raises(C2Error, match="over 10,000 people"):
        read_cast(path)
