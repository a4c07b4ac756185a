"""TensorFlow: the labels family."""

from fuzzops.adapters.family import Family

FAMILY = Family(spellings={"sequence_mask": "tf.sequence_mask(x, maxlen, dtype)"})
