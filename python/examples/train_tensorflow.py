"""Trains a TensorFlow model to match a clustering whose clusters are named anew in every batch."""

import tensorflow as tf

import clustcmp

CLUSTERS, FEATURES, BATCH = 5, 16, 256


def pairing_loss(p: tf.Tensor, q: tf.Tensor) -> tf.Tensor:
    """The share of items outside the paired cells. `p` and `q` hold each item's cluster probabilities."""
    table = tf.matmul(p, q, transpose_a=True)
    # Through numpy_function the call also works inside tf.function, where tensors have no values yet.
    pairs = tf.numpy_function(lambda cells: clustcmp.pair(cells, method="smbp"), [table], [tf.int64, tf.int64])
    return 1 - tf.reduce_sum(tf.gather_nd(table, tf.stack(pairs, axis=1))) / len(p)


def train(steps: int = 200) -> list[float]:
    tf.random.set_seed(0)
    centres = tf.random.normal((CLUSTERS, FEATURES))
    weights = tf.Variable(tf.random.normal((FEATURES, CLUSTERS), stddev=0.1))

    def step() -> tf.Tensor:
        clusters = tf.random.uniform((BATCH,), maxval=CLUSTERS, dtype=tf.int32)
        points = tf.gather(centres, clusters) + tf.random.normal((BATCH, FEATURES))
        reference = tf.gather(tf.random.shuffle(tf.eye(CLUSTERS)), clusters)
        with tf.GradientTape() as tape:
            loss = pairing_loss(reference, tf.nn.softmax(points @ weights))
        weights.assign_sub(0.5 * tape.gradient(loss, weights))
        return loss

    compiled_step = tf.function(step)
    return [float(compiled_step()) for _ in range(steps)]


if __name__ == "__main__":
    print("loss every 20 steps:", *(f"{loss:.3f}" for loss in train()[::20]))
