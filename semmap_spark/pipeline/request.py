"""What a run is asked to do, and the values that its stages can depend on."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.readers.sources import Listing
from semmap_spark.schemas.counts import Triple
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.settings import Settings


@dataclass(frozen=True)
class RunRequest:
    inputs: list[str]
    settings: Settings
    noun_list: list[str] | None = None  # as the user wrote it
    verb_list: list[str] | None = None
    review_paths: Sequence[Path] = ()  # review sheets, or directories of them
    accept_changes: bool = False

    @property
    def dictionary(self) -> DictionaryChoice:
        return DictionaryChoice(self.settings.dictionary.system, self.settings.dictionary.user)


@dataclass(frozen=True)
class Fingerprinted[Value]:
    """A value that enters a stage's fingerprint by a hash of the files behind it."""

    value: Value = field(repr=False)
    fingerprint: str


@dataclass(frozen=True)
class Parameters:
    """The inputs of stages other than settings and stages."""

    listing: Fingerprinted[Listing]
    dictionary: Fingerprinted[DictionaryChoice]
    noun_list: list[str] | None
    verb_list: list[str] | None
    headword_rules: tuple[HeadwordRule, ...]
    blocked_terms: Sequence[str]  # that reviewers rejected, and no example may contain
    struck_out: Sequence[Triple]  # modifiers that reviewers removed from the map
