"""Child processes that never outlive this one."""

import ctypes
import signal
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

_PR_SET_PDEATHSIG = 1


class Child:
    """A child process that can be restarted, and that ends with this one.

    Start it from the main thread: Linux sends `death_signal` when the thread that made the child ends.
    """

    def __init__(
        self,
        name: str,
        command: Sequence[str],
        stop_signal: int = signal.SIGTERM,
        death_signal: int = signal.SIGKILL,
        **options: Any,
    ) -> None:
        self.name, self._command, self._options = name, command, options
        self._stop_signal, self._death_signal = stop_signal, death_signal
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        prctl = ctypes.CDLL(None).prctl if sys.platform == "linux" else None
        return subprocess.Popen(
            self._command,
            stdin=subprocess.DEVNULL,
            # Ctrl-C reaches only the parent, which stops its children in the right order.
            start_new_session=True,
            preexec_fn=(lambda: prctl(_PR_SET_PDEATHSIG, int(self._death_signal))) if prctl else None,
            **self._options,
        )

    def revive(self) -> bool:
        """Start the process again if it has ended, and say whether it had."""
        if self.process.poll() is None:
            return False
        self.process = self._start()
        return True

    def stop(self) -> None:
        self.process.send_signal(self._stop_signal)
        try:
            self.process.wait(60)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
