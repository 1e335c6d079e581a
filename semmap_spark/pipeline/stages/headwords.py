"""The stage that holds the user's headword rules, and reports what each one matches."""

import pyarrow as pa

from semmap_spark.corpus.headwords import count_rule_matches
from semmap_spark.pipeline.declaration import StageContext, StageSpec
from semmap_spark.pipeline.stages.parse import open_corpus
from semmap_spark.schemas.corpus import NOTICES
from semmap_spark.schemas.headwords import HeadwordRule, HeadwordTable
from semmap_spark.schemas.records import Notice


def _build_headwords(context: StageContext) -> HeadwordTable:
    rules = context.parameters.headword_rules
    counts = count_rule_matches(open_corpus(context), rules) if rules else []
    notices = [_describe_rule(*match)._asdict() for match in zip(rules, counts, strict=True)]
    context.output.tables["notices"].write(pa.Table.from_pylist(notices, NOTICES))
    return HeadwordTable(rules)


def _describe_rule(rule: HeadwordRule, count: int) -> Notice:
    if not count:
        detail = "no occurrence matches; write the word as the `word` column of an export does"
        return Notice("headword rule not applied", str(rule), detail)
    if not rule.headword:
        return Notice("headword excluded", str(rule), f"{count:,} occurrences")
    return Notice("headword changed", str(rule), f"{count:,} occurrences count as {rule.headword}")


HEADWORDS = StageSpec(
    name="headwords",
    version=1,
    half="spark",
    description="Matching headword rules",
    inputs=("parse", "duplicates"),
    parameters=("headword_rules",),
    outputs={"notices": NOTICES},
    build=_build_headwords,
)
