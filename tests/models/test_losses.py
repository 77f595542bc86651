"""Each loss and score against a value worked out from the paper's formula."""

from math import e, log

import pytest
import torch

from spacy_c2.models.layers.losses import coreference_loss, joint_loss, linking_loss, marginal_loss
from spacy_c2.models.paper.network import PaperNetwork


def test_coreference_loss_sums_over_all_gold_antecedents():
    scores = torch.tensor([[0.0, 1.0, 2.0], [0.0, 1.0, 2.0], [0.0, -1.0, 3.0]])
    same = torch.tensor([[True, True], [False, False], [True, False]])
    total = 1 + e + e**2
    wanted = -log((e + e**2) / total) - log(1 / total) - log(e**-1 / (1 + e**-1 + e**3))
    assert coreference_loss(scores, same).item() == pytest.approx(wanted)


def test_linking_loss_is_the_summed_negative_log_likelihood():
    scores = torch.tensor([[2.0, 0.0], [1.0, 1.0]])
    wanted = -log(1 / (e**2 + 1)) - log(1 / 2)
    assert linking_loss(scores, torch.tensor([1, 0])).item() == pytest.approx(wanted)


def test_joint_loss_is_the_mean():
    assert joint_loss(torch.tensor(3.0), torch.tensor(1.0)).item() == 2


def test_a_row_without_an_answer_costs_nothing():
    is_gold = torch.tensor([[False, False], [True, False]])
    assert marginal_loss(torch.zeros(2, 2), is_gold).item() == pytest.approx(log(2))


@pytest.fixture
def network():
    torch.manual_seed(0)
    return PaperNetwork(8, speakers=2, classes=3, hidden=5, mlsa_layers=0, dropout=0.0)


def test_a_mention_is_its_two_ends_plus_its_speaker(network):
    tokens = torch.randn(4, 8)
    (mention,) = network.represent(tokens, torch.tensor([[1, 4]]), torch.tensor([1]))
    torch.testing.assert_close(mention, tokens[1] + tokens[3] + network.speakers.weight[1])


def test_antecedent_scores_follow_equations_4_to_6(network):
    mentions = torch.randn(3, 8)
    scores = network.score_antecedents(mentions)
    for i, j in ((1, 0), (2, 0), (2, 1)):
        pair = network.pair_scorer(torch.cat([mentions[i], mentions[j]]))
        wanted = network.mention_scorer(mentions[i]) + network.mention_scorer(mentions[j]) + pair
        torch.testing.assert_close(scores[i, i - j], wanted[0])
    assert scores[0].softmax(-1).tolist() == [1, 0, 0]
