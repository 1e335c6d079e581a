"""Writing the files of a run from its tables and corrections."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
from pandas import Categorical
from scipy.sparse import save_npz

from semmap_spark.export.figures import write_figures
from semmap_spark.export.report import write_report
from semmap_spark.japanese.morphology.dictionary import DictionaryChoice
from semmap_spark.japanese.morphology.spelling import Normalizer
from semmap_spark.nouns.features import Features
from semmap_spark.numeric.arrays import Array
from semmap_spark.results import history
from semmap_spark.results.database import Database
from semmap_spark.results.lookup import Results
from semmap_spark.results.store import replace_record, write_store
from semmap_spark.review.corrections import Corrections
from semmap_spark.schemas.counts import Counts
from semmap_spark.schemas.nouns import NounTables
from semmap_spark.schemas.records import Notice
from semmap_spark.schemas.verbs import VerbTables
from semmap_spark.verbs.word2vec import save_vectors

_NOTICE_SAMPLE_SIZE = 8  # words of each topic in the record


@dataclass
class RunArtifacts:
    counts: Counts
    reasons: Categorical  # for each row of `counts.pairs`, whether it states content
    nouns: list[str]  # the target nouns, including those that could not be mapped
    noun_tables: NounTables[pa.Table] | None = None
    verb_tables: VerbTables[pa.Table] | None = None
    taxonomy: pa.Table | None = None
    noun_sense_tables: dict[str, pa.Table] = field(default_factory=dict)  # by published name
    features: Features | None = None
    vectors: tuple[list[str], Array] | None = None
    sense_model: bytes | None = None
    examples: pa.Table | None = None  # sorted by `example`
    write_concordance: Callable[[Path], None] | None = None  # into a directory with the sense model
    notices: Sequence[Notice] = ()


def write_data(
    directory: Path,
    record: history.RunRecord,
    artifacts: RunArtifacts,
    corrections: Corrections,
    dictionary: DictionaryChoice,
) -> history.RunRecord:
    """Write the files that `Results` reads, except run.json, into the existing local `directory`.

    Return `record` with `found`, `corrections`, `notices` and `first_notices` added.
    """
    nouns, verbs, counts = artifacts.noun_tables, artifacts.verb_tables, artifacts.counts
    mapped = set(nouns.nouns["noun"].to_pylist() if nouns else ())
    unmapped = (
        Notice("noun without usable modifiers", n) for n in artifacts.nouns if n not in mapped
    )
    with ThreadPoolExecutor(1) as pool:  # SQLite, NumPy and file writes release the GIL
        other_files = pool.submit(_write_arrays, directory, artifacts)
        write_store(
            directory / history.STORE,
            record,
            counts=Counts(counts.words, counts.pairs.assign(reason=artifacts.reasons)),
            examples=artifacts.examples,
            noun_tables=nouns,
            verb_tables=verbs,
            taxonomy=artifacts.taxonomy,
            noun_sense_tables=artifacts.noun_sense_tables,
            notices=[*artifacts.notices, *unmapped],
            normalizer=Normalizer(dictionary),
        )
    other_files.result()
    (directory / history.CORRECTIONS).write_bytes(corrections.encode())
    with Results(directory) as results:
        record = record | _summarize_results(results.database)
    record["corrections"] = len(corrections.in_force)
    replace_record(directory / history.STORE, record)
    return record


def write_presentations(directory: Path) -> None:
    """Add the report and the figures to the files of `write_data`."""
    with Results(directory) as results:
        write_report(results, directory / history.REPORT)
        write_figures(results, directory)


def _write_arrays(directory: Path, artifacts: RunArtifacts) -> None:
    """Write the features, the vectors, the sense model and the concordance."""
    if artifacts.features:
        save_npz(directory / history.FEATURES, artifacts.features.matrix, compressed=False)
    if artifacts.vectors:
        save_vectors(directory / history.VECTORS, *artifacts.vectors)
    if artifacts.sense_model:
        (directory / history.SENSE_MODEL).write_bytes(artifacts.sense_model)
    if artifacts.write_concordance:
        artifacts.write_concordance(directory)


def _summarize_results(database: Database) -> history.RunRecord:
    notices = database.select(Notice, "FROM notices")
    sources = {
        "groups": '"groups" WHERE parent IS NULL',
        "senses": "senses JOIN verbs USING (verb)",
    }
    return {
        "found": {
            name: database.select_column(f"SELECT count(*) FROM {sources.get(name, name)}", int)[0]
            for name in ("nouns", "groups", "verbs", "senses")
        },
        "notices": dict(Counter(notice.topic for notice in notices).most_common()),
        "first_notices": _sample_notices(notices),
    }


def _sample_notices(notices: Sequence[Notice]) -> dict[str, list[str]]:
    samples = {}
    for topic in sorted({notice.topic for notice in notices}):
        words = [notice.word for notice in notices if notice.topic == topic]
        samples[topic] = words[:_NOTICE_SAMPLE_SIZE] + ["…"] * (len(words) > _NOTICE_SAMPLE_SIZE)
    return samples
