"""How much memory a long job may count on."""

from contextlib import suppress
from pathlib import Path

CONTROL_GROUP = Path("/sys/fs/cgroup")


def available_memory() -> int:
    """Bytes that can be had without swapping, within a container's limit and `ulimit -v`."""
    import psutil

    process, limits = psutil.Process(), [psutil.virtual_memory().available]
    with suppress(AttributeError):  # Only Linux and FreeBSD have it.
        if (ceiling := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            limits.append(ceiling - process.memory_info().vms)
    with suppress(OSError, ValueError):  # No limit reads "max".
        ceiling = int((CONTROL_GROUP / "memory.max").read_text())
        usage = (CONTROL_GROUP / "memory.stat").read_text().split()
        limits.append(ceiling - int(usage[usage.index("anon") + 1]))  # The file cache gives way.
    return max(min(limits), 0)
