"""A lock for file systems that have none: a file that its owner keeps replacing."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from uuid import uuid4

from semmap_spark.errors import LockBusyError, LockLostError
from semmap_spark.storage.filesystem import FileSystem, LockCheck

LEASE_DIRECTORY = "semmap-leases"
HEARTBEAT_SECONDS = 3.0
LEASE_TIMEOUT_SECONDS = 30.0  # without a heartbeat, after which another process may take over

logger = logging.getLogger(__name__)


class Lease:
    """Mutual exclusion rests on the order of two pairs of operations.

    The owner writes a new file and then checks that its previous one exists. A process that takes
    over deletes the expired files and then checks that no new one exists. One sees the other.
    """

    def __init__(self, fs: FileSystem, directory: str) -> None:
        self._fs, self._directory = fs, directory
        self._path, self._owner = f"{directory}/{LEASE_DIRECTORY}", uuid4().hex
        self._names = (f"{self._owner}-{number}.lease" for number in count())
        self._current_name, self._renewed_at = next(self._names), time.monotonic()
        self._mutex, self._is_lost = threading.Lock(), False

    @contextmanager
    def hold(self) -> Iterator[LockCheck]:
        self._fs.write(f"{self._path}/{self._current_name}", b"")
        stopped = threading.Event()
        heartbeat = threading.Thread(target=self._send_heartbeats, args=[stopped], daemon=True)
        heartbeat.start()
        try:
            self._remove_expired_leases()
            yield self.check_ownership
        finally:
            stopped.set()
            heartbeat.join()
            self._is_lost = True  # for a thread that outlives this block
            with suppress(Exception):  # a file left behind expires
                self._delete_leases(self._list_leases(is_owned=True))

    def check_ownership(self) -> None:
        """Raise LockLostError unless the lease lasts for at least half of the timeout."""
        if time.monotonic() - self._renewed_at > LEASE_TIMEOUT_SECONDS / 2:
            self._renew_lease()
        if self._is_lost or time.monotonic() - self._renewed_at > LEASE_TIMEOUT_SECONDS / 2:
            raise LockLostError(self._directory)

    def _send_heartbeats(self, stopped: threading.Event) -> None:
        while not stopped.wait(HEARTBEAT_SECONDS):
            self._renew_lease()

    def _renew_lease(self) -> None:
        with self._mutex:
            if self._is_lost:
                return
            started_at, name = time.monotonic(), next(self._names)
            try:
                self._fs.write(f"{self._path}/{name}", b"")
                owned_names = self._list_leases(is_owned=True)
                self._is_lost = self._current_name not in owned_names
                self._current_name, self._renewed_at = name, started_at
                self._delete_leases(owned_names - {name})
            except Exception as error:  # each file system raises errors of its own types
                reason = str(error).partition("\n")[0]
                logger.warning("Cannot renew the lock in %s (%s); retrying.", self._path, reason)

    def _remove_expired_leases(self) -> None:
        initial_names = self._list_leases(is_owned=False)
        deadline = time.monotonic() + LEASE_TIMEOUT_SECONDS
        while names := self._list_leases(is_owned=False):
            if names - initial_names:
                raise LockBusyError(self._directory)
            if time.monotonic() > deadline:
                self._delete_leases(names)
            else:
                time.sleep(HEARTBEAT_SECONDS / 3)

    def _list_leases(self, is_owned: bool) -> set[str]:
        names = (name for name in self._fs.list_names(self._path) if name.endswith(".lease"))
        return {name for name in names if name.startswith(self._owner) == is_owned}

    def _delete_leases(self, names: set[str]) -> None:
        for name in names:
            self._fs.delete(f"{self._path}/{name}")
