"""The first step: the model states the rules that a batch of remarks asks for."""

from collections.abc import Sequence

from tacitlint.learn.drafting import plain_text, prompting
from tacitlint.learn.drafting.remark import LEGEND, Remark
from tacitlint.learn.drafting.rule import Claim, Rule
from tacitlint.llm.request import Answer, Request, array_schema, object_schema, require_known_ids

_INSTRUCTIONS = f"""\
# Find the rules that people ask for

Below are remarks that people made on the work in one software project. Read every one, and state each lasting rule \
that they ask for, with the ids of all the remarks that ask for it. The aim is to find what people must say again \
and again.

{LEGEND}

A request is often a question ("why not use the helper?"), a complaint or a bare suggestion, and is usually about \
one place. State the habit behind it. Give a rule even if only one remark here asks for it, since others may do so \
elsewhere. Most remarks ask for no rule: leave out the next task or step, a choice between options, a question that \
only seeks information, approval, and a bug or a design decision that concerns one place alone.

{prompting.WHAT_A_RULE_IS}

State each rule once. {prompting.WHAT_THE_SAME_IS} A remark that asks for two things belongs to two rules.

## Remarks
"""
_SCHEMA = object_schema(
    rules=array_schema(object_schema(rule=prompting.WORDING_SCHEMA, remarks=prompting.IDS_SCHEMA))
)


class Extraction:
    """The request about one batch of remarks."""

    def __init__(self, remarks: Sequence[Remark]) -> None:
        self._remarks = prompting.numbered("R", remarks)
        records = [{"id": name, **remark.shown} for name, remark in self._remarks.items()]
        prompt = f"{_INSTRUCTIONS}\n{prompting.quote_records(records)}"
        self.request = Request("extract", prompt, _SCHEMA, self._verify)

    def _verify(self, answer: Answer) -> None:
        for entry in answer["rules"]:
            require_known_ids(self._remarks, entry["remarks"])

    def rules(self, answer: Answer) -> list[Rule]:
        """Return the rules in the answer, each with a claim for every remark that asks for it. Skip unusable ones."""
        rules = []
        for entry in answer["rules"]:
            text = plain_text.clean(entry["rule"])
            remarks = [self._remarks[name] for name in dict.fromkeys(entry["remarks"])]
            if text and remarks:
                claims = tuple(Claim(remark.id, remark.source, remark.detail, text) for remark in remarks)
                rules.append(Rule(text, claims))
        return rules
