"""Send the requests of several batches at once, and charge each batch for its own."""

from collections.abc import Mapping, Sequence

from tacitlint.llm.askers import Asker
from tacitlint.llm.request import Answer, Request
from tacitlint.promote.drafters.model.batch import Batch

_FOR_FILE_FOOTER = 400  # characters that `--requests` adds when it writes a request to a file


def cost(request: Request) -> int:
    """Return how many characters of its batch's budget a request takes."""
    return request.size + _FOR_FILE_FOOTER


class BatchAsker:
    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self.is_complete = True  # until a request goes unanswered

    def ask(self, requests_by_batch: Mapping[Batch, Sequence[Request]]) -> dict[Batch, list[Answer]]:
        """Send all the requests, and subtract their cost from each batch's `characters_left`.

        Return each batch's answers, in the order of its requests. A batch with an unanswered request is left
        out, so that later steps skip it, and `is_complete` becomes False.
        """
        answers = self._asker.ask(
            [request for requests in requests_by_batch.values() for request in requests]
        )
        answered = {}
        for batch, requests in requests_by_batch.items():
            batch.characters_left -= sum(map(cost, requests))
            if all(request.key in answers for request in requests):
                answered[batch] = [answers[request.key] for request in requests]
            else:
                self.is_complete = False
        return answered
