"""Finds the art in a rule's source folder."""

import os
from collections.abc import Container
from dataclasses import dataclass, field
from pathlib import Path

from spritewright.batch.paths import real_path
from spritewright.batch.scan import walk
from spritewright.formats.kinds import EXPORT_FIRST_SUFFIXES, INPUT_SUFFIXES, is_adobe_palette
from spritewright_pipeline.names import joined, name_of, stem_of, suffix_of
from spritewright_pipeline.outcome import Outcome, State, remark
from spritewright_pipeline.rules.project import Project, Rule
from spritewright_pipeline.state.fingerprints import Fingerprints


@dataclass
class Scan:
    """`art` is relative to the source folder. Below each of `unseen`, sources may be missed."""

    art: list[str] = field(default_factory=list)
    unseen: list[str] = field(default_factory=list)
    remarks: list[Outcome] = field(default_factory=list)
    is_empty: bool = True


def scan(rule: Rule, project: Project, files: Fingerprints, outputs: Container[str]) -> Scan:
    """`outputs` are files that lie among the sources, but are none."""
    return _Scanner(rule, project, files, outputs).run()


class _Scanner:
    def __init__(
        self, rule: Rule, project: Project, files: Fingerprints, outputs: Container[str]
    ) -> None:
        self._old_outputs = outputs
        self._rule, self._project, self._files = rule, project, files
        self._top = project.root / rule.real_source
        self._outputs = {project.root / other.output for other in project.rules}
        self._palette = str(project.palette.file) if project.palette else None
        self._scan, self._unexported = Scan(), list[str]()

    def run(self) -> Scan:
        self._files.listing(self._rule.source)
        for name, entry in walk(self._top, self._enters, self._refuse, self._admits):
            if entry.is_file() and joined(self._rule.real_source, name) not in self._old_outputs:
                self._take(name, suffix_of(entry.name))
        self._scan.art.sort()
        exported = set(map(stem_of, self._scan.art)) if self._unexported else set()
        for name in self._unexported:
            if stem_of(name) not in exported:
                cause = "this format is not read; export a PNG beside it"
                self._scan.remarks.append(remark(State.NOTE, self._named(name), cause))
        return self._scan

    def _admits(self, name: str, entry: os.DirEntry[str]) -> bool:
        if entry.path == self._palette or is_adobe_palette(entry):
            return False
        return not entry.is_symlink() or self._may_follow(name, Path(entry))

    def _enters(self, folder: str, real: Path) -> bool:
        if real in self._outputs or self._rule.excludes(folder):
            return False
        self._files.listing(self._named(folder))  # So that a watcher sees what is added to it.
        return True

    def _take(self, name: str, suffix: str) -> None:
        if suffix in INPUT_SUFFIXES:
            self._scan.is_empty = False
            if self._rule.takes(name):
                self._scan.art.append(name)
        elif suffix in EXPORT_FIRST_SUFFIXES and self._rule.takes(name):
            self._unexported.append(name)

    def _may_follow(self, name: str, link: Path) -> bool:
        real, root = real_path(link), self._project.root
        is_file = os.path.isfile(real)  # noqa: PTH113 - Path's raises without permission
        if is_file and suffix_of(name) not in INPUT_SUFFIXES:
            return False
        if not os.path.exists(real):  # noqa: PTH110
            cause = "this link leads nowhere"
        elif not (real.is_relative_to(root) or real.is_relative_to(self._top)):
            cause = f"this link leads out of the project; make {real} a rule's source"
        elif self._is_output(real):
            cause = "this link leads to the outputs"
        else:
            return True
        is_excluded = self._rule.excludes(name + "/")
        if self._rule.takes(name) if is_file else not is_excluded:
            self._refuse(name, cause + ", or exclude it")
        return False

    def _is_output(self, real: Path) -> bool:
        is_below = any(real.is_relative_to(output) for output in self._outputs)
        return is_below and not self._project.is_among_sources(name_of(real, self._project.root))

    def _refuse(self, name: str, cause: str) -> None:
        self._scan.unseen.append(self._named(name))
        self._scan.remarks.append(remark(State.FAILED, self._named(name), cause))

    def _named(self, name: str) -> str:
        return joined(self._rule.source, name.rstrip("/")) if name else self._rule.source
