"""The runner on small stages that need no Spark, and the consistency of the real declarations."""

from dataclasses import replace
from threading import Event

import pyarrow as pa
import pytest

from semmap_spark.pipeline.declaration import StageSpec
from semmap_spark.pipeline.runner import Runner
from semmap_spark.pipeline.stages import STAGES
from semmap_spark.pipeline.workspace import open_workspace
from semmap_spark.schemas.progress import ignore_progress
from semmap_spark.settings import load_settings


def build_parity(context):
    context.output.tables["parity"].write(pa.table({"value": [context.settings.nouns.count % 2]}))


PARITY = StageSpec(
    name="parity",
    version=1,
    half="driver",
    description="parity",
    settings=("nouns.count",),
    outputs={"parity": pa.schema({"value": pa.int8()})},
    build=build_parity,
)
COPY = StageSpec(
    name="copy",
    version=1,
    half="driver",
    description="copy",
    inputs=("parity",),
    build=lambda context: context.inputs.read_table("parity", "parity").to_pylist(),
)


@pytest.fixture
def list_built(tmp_path, caplog):
    def list_built(specs, *overrides):
        caplog.clear()
        with open_workspace(str(tmp_path)) as workspace, caplog.at_level("INFO", "semmap_spark"):
            runner = Runner(
                workspace, load_settings(overrides=overrides), None, lambda _: ignore_progress
            )
            steps = map(runner.ensure_stage, runner.iter_needed_specs(specs, "spark"))
            runner.ensure_driver_stages(specs, steps)
        return caplog.messages

    return list_built


def test_stage_is_rebuilt_only_for_a_new_version_setting_or_input(list_built):
    assert list_built([PARITY, COPY]) == ["parity", "copy"]
    assert list_built([PARITY, COPY], "nouns.seed=1") == []
    assert list_built([PARITY, COPY], "nouns.count=10") == ["parity"]  # with the same output
    assert list_built([PARITY, COPY], "nouns.count=11") == ["parity", "copy"]
    assert list_built([PARITY, replace(COPY, version=2)]) == ["copy"]


def test_undeclared_dependency_raises_and_leaves_no_stage(list_built, tmp_path):
    with pytest.raises(AttributeError, match="count"):
        list_built([replace(PARITY, settings=("nouns.seed",))])
    with pytest.raises(KeyError, match="parity"):
        list_built([PARITY, replace(COPY, inputs=())])
    assert len(list(tmp_path.glob("stages/*"))) == 1


def test_driver_stage_runs_beside_a_later_spark_stage(list_built):
    is_started = Event()

    def wait_for_driver(context):
        assert is_started.wait(60)

    last = replace(COPY, name="last", half="spark", description="last", build=wait_for_driver)
    specs = [replace(PARITY, half="spark"), last, replace(COPY, build=lambda _: is_started.set())]
    assert sorted(list_built(specs)) == ["copy", "last", "parity"]


def test_failed_spark_stage_cancels_the_driver_stages_and_leaves_none(list_built, tmp_path):
    is_started = Event()

    def report_forever(context):
        is_started.set()
        while True:
            context.on_progress(0, 1)

    def fail(context):
        is_started.wait(60)
        raise ZeroDivisionError

    specs = [replace(PARITY, half="spark"), replace(COPY, name="last", half="spark", build=fail)]
    with pytest.raises(ZeroDivisionError):
        list_built([*specs, replace(COPY, build=report_forever), replace(COPY, name="queued")])
    assert [path.name.partition("-")[0] for path in tmp_path.glob("stages/*")] == ["parity"]


def test_stages_follow_their_inputs_and_the_spark_half_comes_first():
    names = [spec.name for spec in STAGES]
    assert len(set(names)) == len(names)
    assert all(set(spec.inputs) <= set(names[:index]) for index, spec in enumerate(STAGES))
    halves = [spec.half for spec in STAGES]
    assert halves == sorted(halves, reverse=True)
