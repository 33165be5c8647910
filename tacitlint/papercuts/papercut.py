"""A papercut, which is a lesson with its id, hits and state, and how files are read into papercuts.

The id, hits and state are written in a marker, such as `[hits: 3, last: 2026-09, id: kafka-lists, promoted]`.

When two branches change the same line of a lesson, git's union merge keeps both versions of the line. The file then
has several copies of the lesson, which are read as one papercut. The command `merge` is something else: it joins
two different lessons, and the log records that one was merged into the other.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tacitlint.core import front_matter, negation
from tacitlint.core.errors import UserError
from tacitlint.papercuts import field_values, fields, ids, marker
from tacitlint.papercuts.lesson import Shape, WrittenLesson
from tacitlint.papercuts.log import Log
from tacitlint.papercuts.marker import Marker
from tacitlint.papercuts.reader import find_lessons
from tacitlint.papercuts.state import State, determine_state

_FORBIDS = re.compile(rf"\W*{negation.BAN_LEAD_IN}\b[^\w`]*", re.IGNORECASE)  # such as "**Never:**"
_OPENS_WITH_CONDITION = re.compile(r"(?:in|when|for|inside)\b", re.IGNORECASE)


class Papercut(NamedTuple):
    id: str
    state: State
    file: str
    paths: list[str]  # the globs that it applies to; empty if it applies everywhere
    as_written: WrittenLesson  # how it stands in its file
    # Further copies in the same file, as git's union merge leaves them.
    duplicates: tuple[WrittenLesson, ...] = ()
    # Lines of the lesson, such as its reason, that git left under one of the `duplicates` only.
    inherited_text: str = ""
    slug: str = ""  # what its id is derived from, if its marker has none
    merged_ids: tuple[str, ...] = ()  # of the lessons merged into this one; their checks still have these ids

    @property
    def text(self) -> str:
        return self.as_written.text + self.inherited_text

    @property
    def wording(self) -> str:
        """The first paragraph of its text, which is what rewording replaces."""
        return fields.first_paragraph(self.text)

    @property
    def has_duplicate_id(self) -> bool:
        """True if this lesson's marker repeats an earlier lesson's id, so that `self.id` is made up, as in "tabs-2".

        Nothing may be logged under the made-up id, since the marker's hits belong to the id in the marker.
        """
        return self.combined_marker.id not in ("", self.id)

    @property
    def text_in_context(self) -> str:
        """The text, prefixed with the line or heading above it if the text depends on that for its meaning.

        Under "Never:", "use tabs" becomes "Never use tabs". Under "In `src/`", it becomes
        "In `src/`: use tabs".
        """
        line_above = self.as_written.titles.nearest  # the line that introduces its list, or else its heading
        lead_in = line_above.replace("**", "").strip(" -*_")  # without bullet or emphasis
        if _FORBIDS.fullmatch(lead_in) and not _FORBIDS.match(self.text):
            return f"Never {self.text}"
        names_folder = "/`" in lead_in  # as in "Files under `src/`"
        if lead_in.endswith((":", "：")) or _OPENS_WITH_CONDITION.match(lead_in) or names_folder:
            return f"{lead_in.rstrip(':：*')}: {self.text}"
        return self.text

    @property
    def copies(self) -> tuple[WrittenLesson, ...]:
        return (self.as_written, *self.duplicates)

    @property
    def combined_marker(self) -> Marker:
        """What the markers of all its copies say together. A merge in git can leave several copies of a lesson."""
        return marker.merge([copy.marker for copy in self.copies])

    @property
    def hits(self) -> int:
        return self.combined_marker.hits

    @property
    def line(self) -> int:
        """Its first line, counted from 1."""
        return self.as_written.start + 1

    @property
    def end_line(self) -> int:
        """Its last line, counted from 1."""
        return self.as_written.end

    @property
    def has_hit_counter(self) -> bool:
        """True if someone counts its hits: it has more than one, or its marker dates the last one.

        A single hit alone shows nothing, since a lesson with no marker also reads as one hit.
        """
        return self.hits > 1 or bool(self.as_written.marker.last_hit_month)

    @property
    def place(self) -> str:
        return f"{self.file}:{self.line}"

    def is_due(self, promote_at: int) -> bool:
        return self.hits >= promote_at and self.awaits_promotion

    @property
    def awaits_promotion(self) -> bool:
        """True if it is neither promoted, advice nor a mere candidate."""
        # Advice that is moved to the backlog gets the state BACKLOG. Only its marker still says "advice".
        if self.state is State.BACKLOG:
            return self.as_written.marker.state != State.ADVICE
        return self.state is State.OPEN

    def has_check(self, check_ids: Collection[str]) -> bool:
        """True if it is promoted and its check, or that of a lesson merged into it, still exists."""
        lesson_ids = (self.id, *self.merged_ids)
        return self.state is State.PROMOTED and any(lesson_id in check_ids for lesson_id in lesson_ids)


def active_by_fewest_hits(papercuts: list[Papercut]) -> list[Papercut]:
    """Return only the open and advice papercuts, sorted by fewest hits and then by oldest last hit.

    When a store has too many of them, they move to the backlog in this order.
    """
    active = [papercut for papercut in papercuts if papercut.state.is_active]
    return sorted(
        active,
        key=lambda papercut: (papercut.hits, marker.month_sort_key(papercut.combined_marker.last_hit_month)),
    )


def promotion_command(lesson_id: str, is_global: bool = False) -> str:
    """Return the command to run for a lesson that is due to become a check.

    A global lesson is too general to become a check, so its command first restates it for this project.
    """
    if is_global:
        return f"tacitlint capture --from-global {lesson_id} TEXT"
    return f"tacitlint promote {lesson_id}"


class LessonFile(NamedTuple):
    name: str
    text: str
    folder_state: State = State.OPEN  # the state of a lesson in it whose marker names none


def read_files(lesson_files: Iterable[LessonFile], log: Log | None = None) -> list[Papercut]:
    """Return the papercuts of the files, each with a unique id. Files outside a store have no `log`."""
    return resolve_ids_and_states([papercut for file in lesson_files for papercut in parse_file(file)], log)


def resolve_ids_and_states(
    parsed: list[Papercut], log: Log | None, reopens_advice: bool = True
) -> list[Papercut]:
    """Return the papercuts in `parsed`, each with a unique id and its real state.

    `parsed` is what `parse_file` returned for all the files. With a `log`, lessons that were retired or merged are
    left out, and the versions of a reworded lesson are joined into one papercut.

    A lesson is marked as advice when no check could be made of it, and is open again after an edit or a new hit.
    Finding that out reads the whole log. If `reopens_advice` is False, that is skipped and the lesson stays advice.
    """
    if log is not None:
        not_removed = [papercut for papercut in parsed if not removed_id(papercut, log)]
        parsed = _join_reworded(not_removed, log)
    log_for_advice = log if reopens_advice else None
    papercuts = []
    for papercut in _with_unique_ids(parsed, removed_ids=log.removals if log else ()):
        marker_with_id = papercut.combined_marker._replace(id=papercut.id)
        folder_state = papercut.state  # `parse_file` set it from the file's folder alone
        state = determine_state(papercut.text, marker_with_id, folder_state, log_for_advice)
        merged_ids = log.merged_ids(papercut.id) if log else []
        papercuts.append(papercut._replace(state=state, merged_ids=tuple(merged_ids)))
    return papercuts


def removed_id(parsed: Papercut, log: Log) -> str:
    """Return the id under which a papercut from `parse_file` was retired or merged, or "" if it was not.

    A removed lesson can be back in its file: git restores it when merging a branch that changed the lesson, or
    the line next to the lesson.
    """
    if parsed.state is State.CANDIDATE:  # a proposed lesson, which gets an unused id when it is accepted
        return ""
    if parsed.id:
        return parsed.id if parsed.id in log.removals else ""
    # Its marker has no id, so the lesson is recognised by its file and its text.
    for removal in log.removals.values():
        if removal.file == parsed.file and removal.digest == ids.digest(parsed.text):
            return removal.lesson
    return ""


def parse_file(file: LessonFile) -> list[Papercut]:
    """Return a file's papercuts. Raise UserError if it cannot be parsed.

    Until `resolve_ids_and_states`, `id` is "" unless a marker has one, and `state` is the folder's.
    """
    try:
        lessons = find_lessons(file.text)
        paths = front_matter_paths(file.text)
    except UserError as error:
        raise UserError(f"{file.name}: {error}.") from error
    papercuts = []
    for copies in _group_copies(lessons):
        longest = max(copies, key=lambda copy: len(copy.text))  # a copy may have only the first lines
        duplicates = tuple(copy for copy in copies if copy is not longest)
        written_id = marker.merge([copy.marker for copy in copies]).id
        papercut = Papercut(
            id=written_id,
            state=file.folder_state,
            file=file.name,
            paths=paths or fields.scope_globs(longest.text),
            as_written=longest,
            duplicates=duplicates,
            slug="" if written_id else ids.slug_of(longest.text),
        )
        papercuts.append(papercut)
    return papercuts


def _join_reworded(papercuts: list[Papercut], log: Log) -> list[Papercut]:
    """Return the papercuts, with the versions of each reworded lesson joined into one papercut.

    If one branch rewords a lesson and another counts a hit on it, git keeps both wordings, with the same id in
    the same file. The version with the current wording stays, and the outdated versions become its duplicates.
    """
    versions_by_file_and_id = defaultdict(list)
    for papercut in papercuts:
        if papercut.id:
            versions_by_file_and_id[papercut.file, papercut.id].append(papercut)
    current_by_file_and_id = {
        key: _find_current(versions, log) for key, versions in versions_by_file_and_id.items()
    }

    joined = []
    for papercut in papercuts:
        key = (papercut.file, papercut.id)
        current = current_by_file_and_id.get(key)
        if current is None:  # it has no id or only one version, or the log does not show which is current
            joined.append(papercut)
        elif papercut is current:
            outdated = [version for version in versions_by_file_and_id[key] if version is not current]
            joined.append(_with_outdated(current, outdated))
    return joined


def _find_current(versions: list[Papercut], log: Log) -> Papercut | None:
    """Of several papercuts with the same id, return the only one whose wording the log does not show as replaced.

    Return None if there is just one version, or if a person has to choose, as when both branches reworded it.
    """
    if len(versions) == 1:
        return None
    if any(papercut.as_written.shape is not Shape.ITEM for papercut in versions):
        return None  # only list items are ever reworded
    history = log.history(versions[0].id)
    former_wordings = {fields.first_paragraph(entry.former_text) for entry in history}
    not_replaced = [papercut for papercut in versions if papercut.wording not in former_wordings]
    return not_replaced[0] if len(not_replaced) == 1 else None


def _with_outdated(papercut: Papercut, outdated: list[Papercut]) -> Papercut:
    """Return `papercut` with its `outdated` versions added as duplicates.

    It also inherits any text that only an outdated version has after its first paragraph, such as a reason.
    """
    for other in outdated:
        # Git repeats only the lines that differ, so the rest of the lesson may be under either wording.
        rest = other.text.removeprefix(other.wording)
        if rest not in papercut.text:
            papercut = papercut._replace(inherited_text=papercut.inherited_text + rest)
        papercut = papercut._replace(duplicates=papercut.duplicates + other.copies)
    return papercut


def _with_unique_ids(papercuts: list[Papercut], removed_ids: Iterable[str]) -> list[Papercut]:
    """Return the papercuts with unique ids. A repeated id gets the suffix `-2`.

    A missing id is derived from the text, avoiding the other lessons' ids and the `removed_ids`.
    """
    taken = {papercut.id for papercut in papercuts}.union(removed_ids)
    by_id: dict[str, Papercut] = {}
    for papercut in papercuts:
        lesson_id = papercut.id or ids.from_slug(papercut.slug, papercut.text, taken)
        while lesson_id in by_id:
            lesson_id += "-2"
        taken.add(lesson_id)
        by_id[lesson_id] = papercut._replace(id=lesson_id)
    return list(by_id.values())


def _group_copies(lessons: list[WrittenLesson]) -> list[list[WrittenLesson]]:
    """Return the lessons in the order of the file, with the copies of each in one group."""
    groups: list[list[WrittenLesson]] = []
    # Copies have the same first line, so a lesson is compared only with the groups that share it.
    groups_by_first_line: dict[str, list[list[WrittenLesson]]] = {}
    for lesson in lessons:
        first_line = lesson.text.partition("\n")[0]
        similar_groups = groups_by_first_line.setdefault(first_line, [])
        group = next((group for group in similar_groups if _are_copies(group[0], lesson)), None)
        if group is None:
            group = []
            similar_groups.append(group)
            groups.append(group)
        group.append(lesson)
    return groups


def _are_copies(first: WrittenLesson, second: WrittenLesson) -> bool:
    """True if two lessons are copies of each other, as git leaves them when a merge keeps both sides.

    At least one must have an id, the ids must not differ, and one text must start with the other. A prefix is
    enough because, when two branches raise a counter, the merge repeats only the line with the marker.
    """
    written_ids = {first.marker.id, second.marker.id} - {""}
    if len(written_ids) != 1:
        return False
    return first.text.startswith(second.text) or second.text.startswith(first.text)


def front_matter_paths(text: str) -> list[str]:
    """Return the globs that a file's front matter limits it to, or [] if it applies everywhere.

    Agents call the key `paths`, `applyTo` or `globs`.
    """
    header = front_matter.read(text)
    value = header.get("paths") or header.get("applyTo") or header.get("globs") or []
    globs = field_values.COMMA_OUTSIDE_BRACES.split(value) if isinstance(value, str) else value
    if not isinstance(globs, list) or not all(isinstance(glob, str) for glob in globs):
        raise UserError("`paths` in its front matter must be a list of globs")
    patterns = [glob.strip() for glob in globs if glob.strip()]
    every_file = field_values.GLOBS_FOR_EVERY_FILE
    exclusions = [pattern for pattern in patterns if pattern.startswith("!")]
    has_glob_for_every_file = any(pattern in every_file for pattern in patterns)
    has_narrower_glob = any(pattern not in (*every_file, *exclusions) for pattern in patterns)
    # In `["**", "!lib/**", "lib/keep/**"]`, the last glob brings back files that were excluded.
    may_include_again = exclusions and has_narrower_glob
    if has_glob_for_every_file and not may_include_again:
        return exclusions  # a scope with only exclusions covers every other file
    return patterns
