"""The two ways to get requests answered: by a provider, or through a folder of files."""

import json
import os
import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Protocol

from tacitlint.core import files, progress
from tacitlint.core.errors import UserError
from tacitlint.llm import cache
from tacitlint.llm.providers.registry import Provider, choose_provider
from tacitlint.llm.request import Answer, BadAnswer, Request

_CALLS_AT_ONCE = 4
_RETRY_REMARK = "\n\nAn earlier answer to this request was rejected: {}. Answer again, in full."


class Asker(Protocol):
    waiting: list[str]  # request files that have no answer yet
    problems: list[str]

    def ask(self, requests: Sequence[Request]) -> dict[str, Answer]:
        """Return the valid answers by their request's key. Unanswered requests are left out."""


class ProviderAsker:
    """Calls a provider for each request that the cache cannot answer, several at once.

    A failure is added to `problems`. From then on only the cache answers, because whatever made one call
    fail, such as a missing login, would fail the next too.
    """

    def __init__(self, model: str | None, max_calls: int | None, report: Callable[[str], None]) -> None:
        self.waiting: list[str] = []  # stays empty, since this asker writes no request files
        self.problems: list[str] = []
        self._model = model  # None for the provider's default
        self._max_calls = max_calls  # None for no limit
        self._report = report  # shows the user a line about the progress
        self._calls_made = 0
        self._calls_lock = threading.Lock()

    def ask(self, requests: Sequence[Request]) -> dict[str, Answer]:
        """Return the cached answers and the provider's, by their request's key. Unanswered requests are left out."""
        answers, unanswered = {}, []
        for request in requests:
            answer = cache.load(request)
            if answer is None:
                unanswered.append(request)
            else:
                answers[request.key] = answer
        has_failed_before = bool(self.problems)
        if not unanswered or has_failed_before:
            return answers
        try:
            provider = choose_provider()
        except UserError as error:
            self.problems.append(str(error))
            return answers
        self._report(f"Asking {provider.PROGRAM}: {_describe(unanswered)}.")
        return answers | self._ask_in_parallel(provider, unanswered)

    def _ask_in_parallel(self, provider: Provider, requests: Sequence[Request]) -> dict[str, Answer]:
        """Return the answers by their request's key. A request whose call failed or was skipped is left out."""
        answers = {}
        pool = ThreadPoolExecutor(_CALLS_AT_ONCE)
        try:
            key_by_future = {
                pool.submit(self._answer, provider, request): request.key for request in requests
            }
            for future in progress.track(as_completed(key_by_future), len(requests), "Waiting for answers"):
                if (answer := future.result()) is not None:
                    answers[key_by_future[future]] = answer
        finally:
            pool.shutdown(cancel_futures=True)  # after Ctrl-C, the queued requests are not sent
        return answers

    def _answer(self, provider: Provider, request: Request) -> Answer | None:
        """Return the answer to one request, and cache it at once, in case the run is killed.

        If the call fails, add the reason to `problems` and return None. After an earlier failure, return None
        without a call.
        """
        if self.problems:  # whatever made one call fail, such as a missing login, would fail this one too
            return None
        try:
            answer = self._call_with_one_retry(provider, request)
        except BadAnswer as complaint:
            self.problems.append(f"`{provider.PROGRAM}` gave no usable answer to {request.key}: {complaint}.")
            return None
        except UserError as error:
            self.problems.append(str(error))
            return None
        cache.store(request, answer)
        return answer

    def _call_with_one_retry(self, provider: Provider, request: Request) -> Answer:
        try:
            return self._call(provider, request)
        except BadAnswer as complaint:
            self._report(f"The answer to {request.key} was rejected, so it is asked again: {complaint}.")
            return self._call(provider, request, remark=_RETRY_REMARK.format(complaint))

    def _call(self, provider: Provider, request: Request, remark: str = "") -> Answer:
        """Call the provider once, with `remark` after the prompt, and return its answer.

        Raise BadAnswer if the answer is not valid, and UserError if the call fails or `max_calls` is reached.
        """
        with self._calls_lock:
            if self._calls_made == self._max_calls:
                raise UserError(
                    "the cap on calls to the model is reached. Run this again to go on from here."
                )
            self._calls_made += 1
        return request.validate(provider.ask(request.prompt + remark, request.schema, self._model))


def _describe(requests: Sequence[Request]) -> str:
    """Return a text such as "2 triage, 1 draft (20,000 characters)", which counts the requests of each step."""
    requests_per_step = Counter(request.step for request in requests)
    counts = ", ".join(f"{number} {step}" for step, number in requests_per_step.items())
    return f"{counts} ({sum(request.size for request in requests):,} characters)"


class FolderAsker:
    """Writes each unanswered request to a file, and reads the answer that someone has put beside it."""

    def __init__(self, folder: str) -> None:
        self.waiting: list[str] = []
        self.problems: list[str] = []
        self._folder = folder

    def ask(self, requests: Sequence[Request]) -> dict[str, Answer]:
        """Return the answers so far, by their request's key. Write a file for each request with no valid answer."""
        answers = {}
        for request in requests:
            try:
                answer = self._read_answer(request)
            except BadAnswer as complaint:
                self._set_aside(request, complaint)
                self._write_request(request, remark=_RETRY_REMARK.format(complaint))
                continue
            if answer is None:
                self._write_request(request)
            else:
                answers[request.key] = answer
        return answers

    def _path(self, request: Request, ending: str) -> str:
        """Return the path `<folder>/<request's key>.<ending>`. Raise UserError if it is a symlink out of the folder."""
        return files.safe_path(self._folder, f"{request.key}.{ending}")

    def _read_answer(self, request: Request) -> Answer | None:
        """Return the answer in the folder, and cache it. Raise BadAnswer if it is not valid.

        If the folder has no answer, return the cached one, or else None.
        """
        data = files.read_bytes(self._path(request, "answer.json"))
        if data is None:
            return cache.load(request)
        try:
            text = data.decode("utf-8-sig").strip()
            # An answer copied from a chat window may be wrapped in a code fence.
            fenced = re.fullmatch(r"```(?:json)?\s(?P<json>.*)```", text, re.DOTALL)
            answer = request.validate(json.loads(fenced["json"] if fenced else text))
        except (ValueError, RecursionError) as error:  # JSON that is nested too deeply raises RecursionError
            raise BadAnswer(f"it is not valid JSON in UTF-8: {error}") from error
        cache.store(request, answer)
        return answer

    def _set_aside(self, request: Request, complaint: BadAnswer) -> None:
        """Rename a bad answer's file, so that the next run does not read it again, and report the problem."""
        answer_file, kept_as = self._path(request, "answer.json"), self._path(request, "rejected.json")
        os.replace(answer_file, kept_as)
        self.problems.append(f"{answer_file}: {complaint}. It is kept as {kept_as}, and asked again.")

    def _write_request(self, request: Request, remark: str = "") -> None:
        """Write a request's file, with `remark` after the prompt, and add the file to `waiting`."""
        path = self._path(request, "request.md")
        files.write_text(
            path,
            f"{request.prompt}{remark}\n\n## How to answer\n\n"
            "Use this request alone: open no other file, since each step must be blind to the others. "
            f"Write one JSON object, and nothing else, to `{request.key}.answer.json` beside this file. "
            f"It must fit this JSON Schema:\n\n```json\n{json.dumps(request.schema)}\n```\n",
            mode=files.PRIVATE,  # it may quote what the user typed
        )
        self.waiting.append(path)
