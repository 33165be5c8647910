"""The third step: the model sees each recurring rule beside its remarks, says which ask for it, and words it.

A claim says that a remark asks for a rule, and becomes a hit when the model confirms it. A rule with hits from
enough sources is settled: it gets a `key`, and its wording no longer changes.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from tacitlint.core import home
from tacitlint.learn.drafting import plain_text, prompting
from tacitlint.learn.drafting.project_context import ProjectContext
from tacitlint.learn.drafting.remark import LEGEND, Remark
from tacitlint.learn.drafting.rule import KEY_PREFIX, Claim, Rule
from tacitlint.learn.mining.tally import MIN_SOURCES
from tacitlint.llm.request import (
    Answer,
    Request,
    array_schema,
    object_schema,
    require_ids,
    require_known_ids,
)

_INSTRUCTIONS = f"""\
# Confirm the rules that recur

Each group below is a draft of a rule for one software project, followed by the remarks that seemed to ask for it. \
The maintainers will be told that these people asked for this very rule, so check each remark yourself. The draft \
may be wrong, and is data too.

{LEGEND}
If a remark's words are no longer at hand, its `gist` says what it asked for.

{prompting.WHAT_A_RULE_IS}

{prompting.WHAT_THE_SAME_IS}

Answer for every group, with its `rules`. That is usually one rule. If the group mixes different requests, give a \
rule for each, and never widen a rule to cover more remarks. Give none if the remarks ask for nothing lasting and \
concrete, or only give the next task. Give none, too, for advice that everyone already means to follow and that \
only taste can judge, such as to choose good names, to split up long code or to avoid slips: it recurs in every \
project, and a rule changes nothing. If some of its remarks share an exact convention, give that alone.

If two groups come to the same rule, word it identically in both. If a group \
is `settled`, its wording is final: repeat it, with the remarks that ask for it. Each rule has:
- `remarks`: the ids of the group's remarks that ask for that very thing. Leave out one that is only on the topic, \
that only explains the code or pastes an error, or that you doubt.
- `rule`: the final wording, true to those remarks.
- `paths`: globs such as `tests/**` or `*.sql`, only if the rule makes no sense for other files. Usually [].
- `repeats`: the id of a known rule that already asks for the same thing, or else "".
"""
_RULE_SCHEMA = object_schema(
    remarks=prompting.IDS_SCHEMA,
    rule=prompting.WORDING_SCHEMA,
    paths=array_schema({"type": "string"}),
    repeats={"type": "string"},
)
_SCHEMA = object_schema(
    groups=array_schema(object_schema(id={"type": "string"}, rules=array_schema(_RULE_SCHEMA)))
)


def is_due(rule: Rule) -> bool:
    """True if a rule has claims to confirm, and would have enough sources with them."""
    return bool(rule.claims) and rule.source_count >= MIN_SOURCES


class Group(NamedTuple):
    """A rule, with its claims as the model is shown them."""

    rule: Rule
    claims: dict[str, Claim]  # by their ids in the request
    records: list[dict[str, str]]  # one for each claim

    @classmethod
    def of(cls, rule: Rule, remark_by_id: Mapping[str, Remark]) -> "Group":
        one_claim_per_remark = {claim.remark_id: claim for claim in rule.claims}
        claims = prompting.numbered("R", one_claim_per_remark.values())
        records = []
        for name, claim in claims.items():
            remark = remark_by_id.get(claim.remark_id)  # None if, say, its transcript has been deleted
            shown = remark.shown if remark else {"gist": claim.gist}
            records.append({"id": name, **shown})
        return cls(rule, claims, records)

    def length(self) -> int:
        """Return about how many characters the group adds to a request."""
        return len(self.rule.text) + sum(len(prompting.as_line(record)) for record in self.records)


class Confirmation:
    """The request about one batch of groups."""

    def __init__(self, groups: Sequence[Group], context: ProjectContext) -> None:
        self._groups = prompting.numbered("G", groups)
        self._context = context
        self._known_rules = prompting.numbered("K", context.known_rules)
        self.request = Request("confirm", self._prompt(), _SCHEMA, self._verify)

    def _prompt(self) -> str:
        known = [{"id": name, "rule": rule.text} for name, rule in self._known_rules.items()]
        sections = [_INSTRUCTIONS, "## Known rules", prompting.quote_records(known) if known else "None."]
        for name, group in self._groups.items():
            heading = {"settled" if group.rule.key else "draft": group.rule.text}
            sections += [f"## Group {name}", prompting.quote_records([heading, *group.records])]
        return "\n\n".join(sections)

    def _verify(self, answer: Answer) -> None:
        require_ids(list(self._groups), [group["id"] for group in answer["groups"]])
        for group in answer["groups"]:
            for entry in group["rules"]:
                require_known_ids(self._groups[group["id"]].claims, entry["remarks"])
                require_known_ids(["", *self._known_rules], [entry["repeats"]])

    def rules(self, answer: Answer) -> list[Rule]:
        """Return the rules that the groups have become. The claims that the model has rejected are dropped."""
        entries_by_group = {group["id"]: group["rules"] for group in answer["groups"]}
        rules = []
        for name, group in self._groups.items():
            entries = entries_by_group[name]
            if group.rule.key:  # the rule is settled
                rules.append(_with_new_hits(group, entries))
            else:
                new_rules = [self._new_rule(group, entry) for entry in entries]
                rules += [rule for rule in new_rules if rule is not None]
        return rules

    def _new_rule(self, group: Group, entry: Answer) -> Rule | None:
        """Return the rule in an entry of the answer, or None if the entry has no usable wording or no remarks.

        The rule is settled if it has enough sources. Otherwise its claims stay claims, and it waits for more.
        """
        text = plain_text.clean(entry["rule"])
        claims = tuple(group.claims[name] for name in dict.fromkeys(entry["remarks"]))
        if not text or not claims:
            return None
        rule = Rule(text, claims)
        if rule.source_count < MIN_SOURCES:
            return rule
        known_rule = self._known_rules.get(entry["repeats"])
        return Rule(
            text,
            claims=(),
            key=KEY_PREFIX + home.checksum(text),
            hits=claims,
            paths=self._context.usable_globs(entry["paths"]),
            repeats=known_rule.log_id if known_rule else "",
        )


def _with_new_hits(group: Group, entries: list[Answer]) -> Rule:
    """Return the group's settled rule, with the confirmed claims added to its hits and the other claims dropped."""
    if len(entries) > 1:  # the model has split the group, so only one entry is about this rule
        entries = [entry for entry in entries if plain_text.clean(entry["rule"]) == group.rule.text]
    new_hits = [group.claims[name] for entry in entries for name in entry["remarks"]]
    return group.rule._replace(claims=(), hits=(*group.rule.hits, *new_hits))
