"""Checks that stop a run before it wastes hours or publishes results from a broken corpus."""

from semmap_spark.errors import SemmapError
from semmap_spark.pipeline.declaration import MemoryEstimate
from semmap_spark.pipeline.request import RunRequest
from semmap_spark.schemas.records import NON_SENTENCE_REASONS, CorpusSummary
from semmap_spark.settings import Settings

_REMEDY = "Nothing was published; if this is right, run again with --accept-changes."


def check_memory_limit(estimate: MemoryEstimate, settings: Settings) -> None:
    if estimate.gigabytes > settings.run.driver_gb:
        raise SemmapError(
            f"The driver needs about {estimate.gigabytes:.1f} GB, and run.driver_gb is "
            f"{settings.run.driver_gb:g}; raise it, or {estimate.remedy}."
        )


def check_corpus(
    corpus: CorpusSummary, baseline: CorpusSummary | None, request: RunRequest
) -> None:
    """Refuse an empty corpus, or one much smaller or noisier than `baseline`."""
    if corpus.sentences == 0:
        drops = ", ".join(f"{drop.count:,} {reason}" for reason, drop in corpus.dropped.items())
        raise SemmapError(
            f"The corpus has no Japanese sentence (dropped: {drops or 'nothing'}); "
            "check the files and their --format."
        )
    if request.accept_changes or baseline is None or baseline.sentences == 0:
        return
    limits = request.settings.run
    if corpus.sentences < (1 - limits.max_shrink) * baseline.sentences:
        raise SemmapError(
            f"The corpus shrank from {baseline.sentences:,} sentences to {corpus.sentences:,}, "
            f"past run.max_shrink. {_REMEDY}"
        )
    old_share, new_share = map(_compute_dropped_share, (baseline, corpus))
    if new_share > old_share + limits.max_drop_rise:
        raise SemmapError(
            f"The share of dropped text rose from {old_share:.1%} to {new_share:.1%}, "
            f"past run.max_drop_rise. {_REMEDY}"
        )


def _compute_dropped_share(corpus: CorpusSummary) -> float:
    reasons = corpus.dropped.keys() - NON_SENTENCE_REASONS
    dropped_count = sum(corpus.dropped[reason].count for reason in reasons)
    return dropped_count / max(1, dropped_count + corpus.sentences + corpus.repeats)
