import pytest

from spacy_c2.readers.labels import Label, split_label


@pytest.mark.parametrize(
    "label, parts",
    [
        ("Luis Pinto | Acme", Label("Luis Pinto", ("Acme",))),
        ("luis pinto |acme || CFO", Label("luis pinto", ("acme", "CFO"))),
        ("Tomas Reyl - Acme (he/him)", Label("Tomas Reyl", ("Acme",), "he/him")),
        ("Ana (Acme, She / Her)", Label("Ana", ("Acme",), "she/her")),
        ("Ana [Acme]", Label("Ana", ("Acme",))),
        ("AB (Annie) Silva", Label("AB Silva", ("Annie",))),
        ("Dr. Ana Silva, CFO", Label("Dr. Ana Silva", ("CFO",))),
        ("Ana Silva--Acme -- Analyst", Label("Ana Silva", ("Acme", "Analyst"))),
        ("Ana Silva AM", Label("Ana Silva", ("AM",))),
        ("ana@acme", Label("ana", ("acme",))),
        ("ana.silva@example.org", Label("ana silva", ("example.org",))),
        ("Ana’s iPhone 12", Label("Ana", ("iPhone 12",))),
        ("iPad de Ana", Label("Ana", ("iPad",))),
        ("ANA (V.O.)", Label("ANA", manner="V.O.")),
        ("Ana (shouting) [00:01:02]", Label("Ana", manner="shouting", time="00:01:02")),
        ("Ana 🚗", Label("Ana")),
    ],
)
def test_trimmings_are_split_from_the_name(label, parts):
    assert split_label(label) == parts


@pytest.mark.parametrize(
    "label", ["Jo-Anne O'Neil", "SPEAKER_00", "Speaker A", "Ana B. St. Clair", "iPhone", "|", ""]
)
def test_a_plain_label_is_all_name(label):
    assert split_label(label) == Label(label)
