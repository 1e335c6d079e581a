"""Carrying sense ids over from the published runs."""

import logging

import pyarrow as pa

from semmap_spark.errors import SemmapError
from semmap_spark.pipeline.run_files import RunArtifacts
from semmap_spark.pipeline.workspace import Workspace
from semmap_spark.results.senses import read_sense_keys
from semmap_spark.senses.tables import inherit_sense_ids

logger = logging.getLogger(__name__)


def assign_ids(artifacts: RunArtifacts, workspace: Workspace) -> None:
    """Fill in the ids of the verbs' and of the nouns' senses."""
    if verbs := artifacts.verb_tables:
        senses = align_with_history(verbs.senses, verbs.sense_occurrences, workspace)
        artifacts.verb_tables = verbs._replace(senses=senses)
    if nouns := artifacts.noun_sense_tables:
        nouns["senses"] = align_with_history(nouns["senses"], nouns["sense_occurrences"], workspace)


def align_with_history(senses: pa.Table, occurrences: pa.Table, workspace: Workspace) -> pa.Table:
    """Inherit ids from the latest run that has any for these words. The paper's method has none."""
    words, previous = set(occurrences["verb"].to_pylist()), {}
    for run in workspace.history.list_runs() if words else ():
        try:
            with workspace.open_database(run) as database:
                previous = read_sense_keys(database, words)
        except SemmapError, OSError:
            logger.warning("Sense ids cannot be inherited from run %s, which is unreadable.", run)
        if previous:
            break
    return inherit_sense_ids(senses, occurrences, previous)
