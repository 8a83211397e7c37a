"""How many cores and how much memory this process may use. A container's limits count."""

import math
import os
import sys
from collections.abc import Iterator
from pathlib import Path

import psutil

# The files that hold a control group's limit and use, and its reclaimable file cache: version 2, then 1.
_MEMORY_FILES = (
    ("memory.max", "memory.current", ("active_file", "inactive_file")),
    ("memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file")),
)


def cores(root: Path = Path("/")) -> int:
    """The physical cores open to this process, or OMP_NUM_THREADS if that is set."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    if sys.platform != "linux":
        return psutil.cpu_count(logical=False) or 1
    topology = "sys/devices/system/cpu/cpu{}/topology/thread_siblings_list"
    count = len({tuple(_words(root / topology.format(cpu))) or cpu for cpu in os.sched_getaffinity(0)})
    for group in _control_groups(root, "cpu"):
        files = ("cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us")
        quota = [word for name in files for word in _words(group / name)]
        if len(quota) == 2 and quota[0].isdecimal():
            count = min(count, math.ceil(int(quota[0]) / int(quota[1])))
    return count


def free_memory(root: Path = Path("/")) -> int:
    """In bytes."""
    system = psutil.virtual_memory()
    # macOS keeps little free, and compresses what is idle when a program asks for more.
    free = max(system.available, system.total // 2) if sys.platform == "darwin" else system.available
    for group in _control_groups(root, "memory"):
        for limit_file, used_file, caches in _MEMORY_FILES:
            limit, used = _words(group / limit_file), _words(group / used_file)
            if limit and used and limit[0].isdecimal():
                stat = _words(group / "memory.stat")
                cached = sum(int(stat[at + 1]) for at, word in enumerate(stat) if word in caches)
                free = min(free, int(limit[0]) - int(used[0]) + cached)
    return free


def lacks_avx2() -> bool:
    """Whether this is an x86 CPU, under Linux, from before about 2013."""
    words = _words(Path("/proc/cpuinfo"))
    return "sse2" in words and "avx2" not in words


def _control_groups(root: Path, controller: str) -> Iterator[Path]:
    """The folder of this process's group, and of each above it."""
    for line in _words(root / "proc/self/cgroup"):
        controllers, _, path = line.partition(":")[2].partition(":")
        if not controllers or controller in controllers.split(","):
            mount, own = root / "sys/fs/cgroup" / controllers, Path(path.lstrip("/"))
            yield from (mount / each for each in (own, *own.parents))


def _words(path: Path) -> list[str]:
    try:
        return path.read_text().split()
    except OSError:
        return []
