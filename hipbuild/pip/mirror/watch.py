"""Hearing of each path that a program and its descendants use, before the kernel looks it up.

This is seccomp's user notification (see seccomp_unotify(2)), which needs neither privileges nor
namespaces, and holds for static programs too. It guards against accidents, not against malice.
"""

from __future__ import annotations

import ctypes
import enum
import errno
import fcntl
import os
import platform
import select
import signal
import socket
import struct
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache


class Use(enum.Enum):
    LOOK = enum.auto()
    #: stat(), as distinct from the lstat() with which git goes through a whole checkout.
    STAT = enum.auto()
    READ = enum.auto()
    CHANGE = enum.auto()
    OVERWRITE = enum.auto()
    CREATE = enum.auto()
    REMOVE = enum.auto()
    MOVE = enum.auto()
    #: A link to this path is made, at the path that was heard of just before.
    LINK_TO = enum.auto()


#: Gets an absolute path. An OSError that it raises is what the system call returns.
Handler = Callable[[str, Use], None]

# For each system call of x86-64: which arguments are the folder and the path, and the use.
# Where the use is a number, it is the argument that holds the flags of open().
_Path = tuple[int | None, int, Use | int]
_CALLS: dict[int, tuple[_Path, ...]] = {
    # lstat, access, chdir, readlink, statfs, and the four that read extended attributes
    **dict.fromkeys((6, 21, 80, 89, 137, 191, 192, 194, 195), ((None, 0, Use.LOOK),)),
    # newfstatat, readlinkat, faccessat, statx, faccessat2
    **dict.fromkeys((262, 267, 269, 332, 439), ((0, 1, Use.LOOK),)),
    # truncate, chmod, chown, utime, setxattr, removexattr, utimes
    **dict.fromkeys((76, 90, 92, 132, 188, 197, 235), ((None, 0, Use.CHANGE),)),
    # fchownat, futimesat, fchmodat, utimensat, fchmodat2
    **dict.fromkeys((260, 261, 268, 280, 452), ((0, 1, Use.CHANGE),)),
    **dict.fromkeys((83, 133), ((None, 0, Use.CREATE),)),  # mkdir, mknod
    **dict.fromkeys((258, 259), ((0, 1, Use.CREATE),)),  # mkdirat, mknodat
    **dict.fromkeys((84, 87), ((None, 0, Use.REMOVE),)),  # rmdir, unlink
    **dict.fromkeys((264, 316), ((0, 1, Use.MOVE), (2, 3, Use.MOVE))),  # renameat, renameat2
    2: ((None, 0, 1),),  # open
    4: ((None, 0, Use.STAT),),  # stat
    59: ((None, 0, Use.READ),),  # execve
    82: ((None, 0, Use.MOVE), (None, 1, Use.MOVE)),  # rename
    85: ((None, 0, Use.OVERWRITE),),  # creat
    86: ((None, 0, Use.CHANGE), (None, 1, Use.CREATE)),  # link
    88: ((None, 1, Use.CREATE), (None, 0, Use.LINK_TO)),  # symlink
    257: ((0, 1, 2),),  # openat
    263: ((0, 1, Use.REMOVE),),  # unlinkat
    265: ((0, 1, Use.CHANGE), (2, 3, Use.CREATE)),  # linkat
    266: ((1, 2, Use.CREATE), (None, 0, Use.LINK_TO)),  # symlinkat
    322: ((0, 1, Use.READ),),  # execveat
}
# io_uring_setup and openat2. Their callers expect old kernels, and fall back on the calls above.
_WITHHELD = (425, 437)
_SIGACTION, _NEWFSTATAT, _SECCOMP = 13, 262, 317
_EXECUTE = (59, 322)
_RECEIVE, _SEND, _SET_FLAGS = 0xC0502100, 0xC0182101, 0x40082104
_NOTIFICATION, _RESPONSE = struct.Struct("=QI4xi12x6Q"), struct.Struct("=QqiI")
_PR_SET_CHILD_SUBREAPER, _PR_SET_NO_NEW_PRIVS = 36, 38
_SA_RESTART = 0x10000000
_AT_FDCWD, _AT_SYMLINK_NOFOLLOW = -100, 0x100
_USUAL_PATH, _PATH_MAX = 256, 4096
_MOST_OPEN = 64

_libc = ctypes.CDLL(None, use_errno=True)


@cache
def is_available() -> bool:
    """Try it, since an old kernel, a sandbox or a ban on reading children's memory may refuse."""
    if platform.machine() != "x86_64":
        return False
    release = platform.release().split("-")[0].split(".")[:2]
    # Earlier kernels do not say when the last watched process has ended.
    if [int(part) for part in release if part.isdigit()] < [5, 9]:
        return False
    heard: list[str] = []
    with suppress(OSError, subprocess.SubprocessError), watching(lambda p, _: heard.append(p)) as f:
        subprocess.run(["/bin/sh", "-c", ":"], preexec_fn=f, check=True)
    return "/bin/sh" in heard


@contextmanager
def watching(handler: Handler) -> Iterator[Callable[[], None]]:
    """Yield a `preexec_fn`, which puts one child under watch for the length of the block."""
    # Where Yama is in force, only descendants' memory can be read, so orphans must remain ours.
    _libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    ours, theirs = socket.socketpair()
    program = _filter()

    def enter() -> None:
        socket.send_fds(theirs, [b"."], [_install(program)])

    def serve() -> None:
        for listener in socket.recv_fds(ours, 1, 1)[1]:
            with ExitStack() as stack:
                stack.callback(os.close, listener)
                if _serve(listener, handler, until=ours.fileno()):
                    _leave_to_helper(listener)

    server = threading.Thread(target=serve, daemon=True)
    server.start()
    try:
        yield enter
    finally:
        theirs.close()
        server.join()
        ours.close()


def _filter() -> bytes:
    from hipbuild.files import UNWATCHED  # The helper runs this file without its package.

    load, equals, answer = 0x20, 0x15, 0x06
    allow, notify, refuse = 0x7FFF0000, 0x7FC00000, 0x50000 | errno.ENOSYS
    code = [(load, 0, 0, 4), (equals, 1, 0, 0xC000003E), (answer, 0, 0, allow), (load, 0, 0, 0)]
    code += (equals, 0, 4, _NEWFSTATAT), (load, 0, 0, 16), (equals, 0, 1, UNWATCHED % 2**32)
    code += (answer, 0, 0, allow), (answer, 0, 0, notify)
    for numbers, verdict in ((_CALLS, notify), (_WITHHELD, refuse)):
        for number in numbers:
            code += (equals, 0, 1, number), (answer, 0, 0, verdict)
    code += (equals, 0, 3, _SIGACTION), (load, 0, 0, 16), (equals, 0, 1, signal.SIGCHLD)
    code += (answer, 0, 0, notify), (answer, 0, 0, allow)
    return b"".join(struct.pack("=HBBI", *instruction) for instruction in code)


def _install(program: bytes) -> int:
    code = ctypes.create_string_buffer(program)
    description = struct.pack("HP", len(program) // 8, ctypes.addressof(code))
    _libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    # Without this, some kernels turn on a defence against Spectre that slows compilers down.
    new_listener, allow_speculation = 8, 4
    listener = int(_libc.syscall(_SECCOMP, 1, new_listener | allow_speculation, description))
    if listener < 0:
        raise OSError(ctypes.get_errno(), "seccomp")
    return listener


def _serve(listener: int, handler: Handler | None, until: int | None = None) -> bool:
    """Answer until `until` is closed, and return whether any watched process is left."""
    with suppress(OSError):  # From Linux 6.6, this saves a trip through the scheduler.
        fcntl.ioctl(listener, _SET_FLAGS, 1)
    poll = select.poll()
    for descriptor in (listener, until):
        if descriptor is not None:
            poll.register(descriptor, select.POLLIN)
    with closing(_Memories()) as memories:
        while True:
            events = dict(poll.poll())
            if events.get(listener, 0) & select.POLLHUP:
                return False
            if until in events:
                return True
            # The caller may be interrupted or killed at any moment.
            try:
                notification = fcntl.ioctl(listener, _RECEIVE, bytes(_NOTIFICATION.size))
                key, pid, call, *arguments = _NOTIFICATION.unpack(notification)
                error = _consider(memories, pid, call, arguments, handler) if handler else 0
                fcntl.ioctl(listener, _SEND, _RESPONSE.pack(key, 0, -error, not error))
            except (FileNotFoundError, InterruptedError):
                pass


class _Memories:
    """The callers' memory. Opening it for each call would take as long as all the rest."""

    def __init__(self) -> None:
        self._open: dict[int, int] = {}

    def of(self, pid: int) -> int:
        if pid not in self._open:
            if len(self._open) >= _MOST_OPEN:
                self.close()
            self._open[pid] = os.open(f"/proc/{pid}/mem", os.O_RDWR)
        return self._open[pid]

    def read(self, pid: int, size: int, address: int) -> bytes:
        # What was opened is empty once its program has ended, or has given way to another.
        if not (data := os.pread(self.of(pid), size, address)):
            self.close()
            data = os.pread(self.of(pid), size, address)
        return data

    def text(self, pid: int, address: int) -> bytes:
        text, end, _ = self.read(pid, _USUAL_PATH, address).partition(b"\0")
        return text if end else self.read(pid, _PATH_MAX, address).partition(b"\0")[0]

    def close(self) -> None:
        while self._open:
            os.close(self._open.popitem()[1])


def _consider(
    memories: _Memories, pid: int, call: int, arguments: list[int], handler: Handler
) -> int:
    try:
        if call == _SIGACTION:
            _restart_calls(memories, pid, arguments[1])
            return 0
        is_stat = call == _NEWFSTATAT and not arguments[3] & _AT_SYMLINK_NOFOLLOW
        paths = ((0, 1, Use.STAT),) if is_stat else _CALLS[call]
        uses = list(_uses(pid, memories, paths, arguments))
    except (OSError, OverflowError):
        return 0  # A bad pointer or descriptor, which the kernel will report.
    finally:
        # After vfork, the memory that a program leaves is its parent's, and stays readable.
        if call in _EXECUTE:
            memories.close()
    try:
        for path, use in uses:
            handler(path, use)
    except OSError as error:
        return error.errno or errno.EIO
    return 0


def _restart_calls(memories: _Memories, pid: int, action: int) -> None:
    """A call that waits for us can be interrupted, which a shell does not expect of stat()."""
    if action:
        (flags,) = struct.unpack("=Q", memories.read(pid, 8, action + 8))
        os.pwrite(memories.of(pid), struct.pack("=Q", flags | _SA_RESTART), action + 8)


def _uses(
    pid: int, memories: _Memories, paths: tuple[_Path, ...], arguments: list[int]
) -> Iterator[tuple[str, Use]]:
    path = ""
    for folder, argument, use in paths:
        name = os.fsdecode(memories.text(pid, arguments[argument]))
        if not name:
            continue
        if name.startswith("/proc/self/cwd/"):
            name = f".{name.removeprefix('/proc/self/cwd')}"
        if name[0] == "/":
            path = name
        elif use is Use.LINK_TO:
            path = f"{os.path.dirname(path)}/{name}"
        else:
            descriptor = _AT_FDCWD if folder is None else ctypes.c_int(arguments[folder]).value
            start = "cwd" if descriptor == _AT_FDCWD else f"fd/{descriptor}"
            path = f"{os.readlink(f'/proc/{pid}/{start}')}/{name}"
        yield path, use if isinstance(use, Use) else _use_of_open(arguments[use])


def _use_of_open(flags: int) -> Use:
    if flags & os.O_TRUNC and not flags & os.O_EXCL:
        return Use.OVERWRITE
    return Use.CHANGE if flags & (os.O_ACCMODE | os.O_CREAT) else Use.READ


def _leave_to_helper(listener: int) -> None:
    """A server that the build started, such as sccache's, could open no file without a listener."""
    subprocess.Popen(
        [sys.executable, "-I", "-S", __file__],
        stdin=listener,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd="/",
        start_new_session=True,
    )


if __name__ == "__main__":
    _serve(0, None)
