"""Trains a PyTorch model to match a clustering whose clusters are named anew in every batch."""

import torch

import clustcmp

CLUSTERS, FEATURES, BATCH = 5, 16, 256


def pairing_loss(p: torch.Tensor, q: torch.Tensor) -> torch.Tensor:
    """The share of items outside the paired cells. `p` and `q` hold each item's cluster probabilities."""
    table = p.T @ q
    # The pairs stay the same under a small change of the table, so the gradient flows through their cells alone.
    rows, columns = clustcmp.pair(table, method="smbp")
    return 1 - table[rows, columns].sum() / len(p)


def train(steps: int = 200) -> list[float]:
    torch.manual_seed(0)
    centres = torch.randn(CLUSTERS, FEATURES)
    model = torch.nn.Linear(FEATURES, CLUSTERS)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.02)
    losses = []
    for _ in range(steps):
        clusters = torch.randint(CLUSTERS, (BATCH,))
        points = centres[clusters] + torch.randn(BATCH, FEATURES)
        reference = torch.eye(CLUSTERS)[torch.randperm(CLUSTERS)[clusters]]
        loss = pairing_loss(reference, model(points).softmax(dim=1))
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        losses.append(loss.item())
    return losses


if __name__ == "__main__":
    print("loss every 20 steps:", *(f"{loss:.3f}" for loss in train()[::20]))
