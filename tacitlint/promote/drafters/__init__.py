"""The ways from a lesson to a draft: a check block, a grep, a pair of examples, its wording, a model."""
