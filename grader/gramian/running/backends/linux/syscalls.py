"""The system calls that a notebook's process can make. Whatever is not listed does not exist."""

import errno
import fcntl
import os
import socket
import termios

import pyseccomp as seccomp
from pyseccomp import EQ, MASKED_EQ, Arg

ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    dup dup2 dup3 pipe pipe2 sendfile copy_file_range fsync fdatasync ftruncate flock fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask creat mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat
    brk mmap munmap mremap mprotect madvise msync mincore mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max getpriority
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    pause alarm getitimer setitimer restart_syscall nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getgid getegid getresuid getresgid
    getgroups execve wait4 waitid exit exit_group
"""
# These report success and do nothing. Landlock does not cover a file's mode, owner or times, and
# a process that stays in its group can always be found and ended.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat futimesat
    setsid setpgid setpriority sched_setaffinity setuid setgid setresuid setresgid
"""
DENIED = "socket connect bind ptrace process_vm_readv process_vm_writev truncate tkill"
# Programs that copy files expect a file system without these to say so.
UNSUPPORTED = " ".join(
    f"{prefix}{verb}xattr" for prefix in ("", "l", "f") for verb in ("get", "set", "list", "remove")
)
# The server is asked about each of these, and answers from their numeric arguments alone.
STARTING = ("clone", "fork", "vfork")
SIGNALLING = ("kill", "tgkill")

NEW_NAMESPACES = 0x7E020080
PR_SET_NAME, PR_GET_NAME = 15, 16
FCNTLS = ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW")
IOCTLS = ("TCGETS", "TIOCGWINSZ", "FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD")


def number(name: str) -> int:
    return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))


def build_filter(*, supervised: bool) -> seccomp.SyscallFilter:
    """The seccomp filter. Unless `supervised`, it needs a user of its own with a process limit."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))

    def add(action: int, name: str, *conditions: Arg) -> None:
        if number(name) >= 0:
            rules.add_rule(action, name, *conditions)

    asked = seccomp.NOTIFY if supervised else seccomp.ALLOW
    groups = {
        seccomp.ALLOW: ALLOWED,
        seccomp.ERRNO(0): IGNORED,
        seccomp.ERRNO(errno.EPERM): DENIED,
        seccomp.ERRNO(errno.ENOTSUP): UNSUPPORTED,
    }
    for action, names in groups.items():
        for name in names.split():
            add(action, name)
    for name in (*STARTING, *SIGNALLING):
        add(asked, name, *([Arg(0, MASKED_EQ, NEW_NAMESPACES, 0)] if name == "clone" else []))
    # Before Linux 6.2, Landlock lets O_RDONLY | O_TRUNC empty a file that is only readable.
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in ((os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)):
            add(seccomp.ALLOW, name, Arg(flags, MASKED_EQ, mask, value))
    for command in FCNTLS:
        add(seccomp.ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for request in IOCTLS:
        add(seccomp.ALLOW, "ioctl", Arg(1, EQ, getattr(termios, request)))
    for option in (PR_SET_NAME, PR_GET_NAME):
        add(seccomp.ALLOW, "prctl", Arg(0, EQ, option))
    add(seccomp.ALLOW, "prlimit64", Arg(0, EQ, 0))
    # A datagram pair could be pointed at any other local socket.
    stream = Arg(0, EQ, socket.AF_UNIX), Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    add(seccomp.ALLOW, "socketpair", *stream)
    return rules
