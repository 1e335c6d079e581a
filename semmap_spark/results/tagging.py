"""Opening a run's sense model. Unlike look-ups, this imports NumPy and the parser."""

from pathlib import Path
from zipfile import BadZipFile

from semmap_spark.errors import SemmapError
from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.parser import Parser
from semmap_spark.results.database import DamagedStoreError, Database
from semmap_spark.results.history import SENSE_MODEL
from semmap_spark.schemas.headwords import HeadwordRule
from semmap_spark.senses.tagger import SenseTagger


def open_tagger(directory: Path, database: Database) -> SenseTagger:
    path, settings = directory / SENSE_MODEL, database.record["settings"]
    if not path.is_file():
        if not database.record["found"]["verbs"]:
            reason = "has no verbs; run again on a corpus with verbs.enabled=true"
        elif settings["verbs"]["method"] == "paper":
            reason = "used the paper's method; run again without --preset paper"
        elif database.version == 1:
            reason = "is from release 0.1.0; run again with this release"
        else:
            reason = f"lacks {SENSE_MODEL}; copy its whole directory, or run again"
        raise SemmapError(f"The run in {directory} {reason} to tag text.")
    dictionary = settings["dictionary"]
    parser = Parser(DictionaryChoice(dictionary["system"], tuple(dictionary["user"])))
    rules = list(map(HeadwordRule._make, database.record.get("headword_rules", ())))
    try:
        return SenseTagger(path, parser, rules)
    except (BadZipFile, EOFError, KeyError, ValueError) as error:
        raise DamagedStoreError(path, error) from None
