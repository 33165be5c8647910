"""The tests that a drafted check must pass before it may block. The drafter does not write them.

1. `lesson_examples`  the lesson's own bad and good examples
2. `lookalikes`       the bad example where it is harmless
3. `can_fire`         real code, and a scope that can hold it
4. `history`          the project's recent commits
5. a model's probes and its judge, in `drafters/model/`

A reminder blocks nothing, so it needs only its own examples, `can_fire` and `frequency`.
"""
