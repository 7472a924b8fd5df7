"""Runs where PyTorch or TensorFlow is installed."""

import runpy
from pathlib import Path

import numpy as np
import pytest

import clustcmp

EXAMPLES = Path(__file__).parents[2] / "python/examples"


class PyTorch:
    example = "train_pytorch.py"

    def __init__(self):
        self.torch = pytest.importorskip("torch")

    def tensor(self, values, dtype):
        dtype = getattr(self.torch, dtype)
        return self.torch.tensor(values).to(dtype).requires_grad_(dtype.is_floating_point)

    def loss_and_gradient(self, loss_of, p, logits):
        logits = self.tensor(logits, "float64")
        loss = loss_of(self.tensor(p, "float64"), logits.softmax(dim=1))
        loss.backward()
        return loss.item(), logits.grad.numpy()


class TensorFlow:
    example = "train_tensorflow.py"

    def __init__(self):
        self.tf = pytest.importorskip("tensorflow")

    def tensor(self, values, dtype):
        return self.tf.cast(self.tf.constant(values), dtype)

    def loss_and_gradient(self, loss_of, p, logits):
        logits = self.tf.Variable(logits)
        with self.tf.GradientTape() as tape:
            loss = loss_of(self.tensor(p, "float64"), self.tf.nn.softmax(logits))
        return float(loss), tape.gradient(loss, logits).numpy()


@pytest.fixture(params=[PyTorch, TensorFlow])
def framework(request):
    return request.param()


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64", "bfloat16", "float16", "float32"])
def test_tensors_are_labels_and_matrices(framework, dtype):
    reference, candidate = (framework.tensor(labels, dtype) for labels in ([0, 0, 1, 1, 1], [1, 1, 0, 0, 1]))
    assert clustcmp.compare(reference, candidate).table.to_dense().tolist() == [[0, 2], [2, 1]]
    assert clustcmp.compare(reference, candidate, ignore_reference=reference[:1]).items == 3
    assert clustcmp.metrics.rand_score(reference, candidate) == 0.6
    rows, columns = clustcmp.pair(framework.tensor([[0, 1], [1, 0]], dtype))
    assert (rows.tolist(), columns.tolist()) == ([0, 1], [1, 0])


def test_tensorflow_strings_are_labels():
    tf = pytest.importorskip("tensorflow")
    result = clustcmp.compare(tf.constant(["é", "b", "é"]), tf.Variable([4, 5, 4]))
    assert result.pairings["optimal"].mapping == {"b": 5, "é": 4}


def test_the_loss_falls(framework):
    losses = runpy.run_path(EXAMPLES / framework.example)["train"]()
    assert losses[0] > 0.6
    assert np.mean(losses[-10:]) < 0.1


def test_the_gradient_matches_finite_differences(framework):
    loss_of = runpy.run_path(EXAMPLES / framework.example)["pairing_loss"]
    random = np.random.default_rng(1)
    p, logits = random.dirichlet(np.ones(4), 12), random.normal(size=(12, 3))
    step = 1e-6

    def slope(direction):
        higher, lower = (framework.loss_and_gradient(loss_of, p, logits + s * direction)[0] for s in (step, -step))
        return (higher - lower) / (2 * step)

    slopes = [slope(direction.reshape(logits.shape)) for direction in np.eye(logits.size)]
    gradient = framework.loss_and_gradient(loss_of, p, logits)[1]
    assert np.abs(gradient).max() > 1e-3
    np.testing.assert_allclose(gradient.ravel(), slopes, atol=1e-9, rtol=0)
