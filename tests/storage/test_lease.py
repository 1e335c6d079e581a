import pytest

from semmap_spark.errors import LockBusyError, LockLostError
from semmap_spark.results.history import History
from semmap_spark.storage import lease
from semmap_spark.storage.filesystem import LocalFileSystem
from semmap_spark.storage.lease import Lease


class FailingFileSystem(LocalFileSystem):
    failure_count = 0

    def write(self, path, data):
        if self.failure_count > 0:
            self.failure_count -= 1
            raise OSError("connection reset")
        super().write(path, data)


@pytest.fixture(autouse=True)
def shorten_intervals(monkeypatch):
    monkeypatch.setattr(lease, "HEARTBEAT_SECONDS", 0.05)
    monkeypatch.setattr(lease, "LEASE_TIMEOUT_SECONDS", 2)


def hold_lease(directory, fs=None):
    return Lease(fs or LocalFileSystem(), str(directory)).hold()


def test_failed_heartbeats_are_retried_and_keep_other_runs_out(tmp_path):
    fs = FailingFileSystem()
    with hold_lease(tmp_path, fs) as check_lock:
        fs.failure_count = 3
        with pytest.raises(LockBusyError), hold_lease(tmp_path):
            pass
        check_lock()
    assert fs.failure_count == 0 and not list(tmp_path.glob("*/*"))


def test_owner_of_an_expired_lease_cannot_publish(tmp_path):
    fs = FailingFileSystem()
    with hold_lease(tmp_path, fs) as check_lock:
        fs.failure_count = 10**6
        with hold_lease(tmp_path):
            pass
        fs.failure_count = 0
        with pytest.raises(LockLostError):
            History(fs, str(tmp_path), check_lock).mark_current("20270101-000000-abcd")
    assert not (tmp_path / "published").exists()
