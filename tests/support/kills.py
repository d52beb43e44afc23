"""Running some work in a process of its own, which dies at a chosen step or finds the disk full."""

import os
import signal
import sys
import traceback

#: The calls that change what is on a disk, or may.
_STEPS = {
    *("mkdir", "rmdir", "open", "link", "rename", "replace", "remove", "unlink", "fsync"),
    *("backup", "commit", "sendfile"),
}
_CHANGING = {"posix", "Connection"}


def started(work):
    """Gives a function that waits for it, and says whether it came to its end."""
    if not (child := os.fork()):
        try:
            work()
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)

    def wait():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status == 0

    return wait


def survives(step, work):
    """The work gets SIGKILL before that step. True if it has fewer steps."""
    left = [step]

    def watch(frame, event, called):
        if event == "c_call" and called.__name__ in _STEPS:
            owner = called.__module__ or type(called.__self__).__name__
            left[0] -= owner in _CHANGING
            if left[0] < 0:
                os.kill(os.getpid(), signal.SIGKILL)

    return started(lambda: (sys.setprofile(watch), work()))()


def with_room_for(size, work):
    """No file can grow past that many bytes."""
    import resource

    assert started(lambda: (resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)), work()))()
