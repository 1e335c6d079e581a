import os
import shutil
import subprocess
import sys

from helpers import ROOT

from semmap_spark.numeric.jit import hash_sources

COUNT_CACHE_HITS = """
import pyarrow
from semmap_spark.numeric import hashing
hashing.hash_strings(pyarrow.array(["a"]))
print(hashing.__file__, sum(hashing._hash_slices.stats.cache_hits.values()))
"""


def test_cache_key_covers_subpackages_and_shared_packages_only(tmp_path):
    keys = []
    for edited in ("japanese/syntax/a.py", "schemas/b.py", "verbs/c.py"):
        (tmp_path / edited).parent.mkdir(parents=True)
        (tmp_path / edited).write_text(edited)
        keys.append(hash_sources.__wrapped__("japanese", tmp_path))
    assert keys[0] != keys[1] == keys[2] != hash_sources("japanese", tmp_path / "empty")


def test_installations_at_two_paths_share_compiled_code(tmp_path):
    environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache")}
    for expected_hits, directory in enumerate([tmp_path / "first", tmp_path / "second"]):
        shutil.copytree(
            ROOT / "semmap_spark", directory / "semmap_spark", copy_function=shutil.copy
        )
        command = [sys.executable, "-c", COUNT_CACHE_HITS]
        path, hits = subprocess.check_output(command, cwd=directory, env=environment).split()
        assert path.startswith(bytes(directory)) and int(hits) == expected_hits
