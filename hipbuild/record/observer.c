// Loaded into compilers and linkers, to log what they ask of the system. It changes no answer.
//
// An event is four texts, each ended by a zero byte: its kind, a detail, a folder, and a name that
// is taken from that folder. observer.py reads them.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

// Defines a function under a name of the C library's, whatever its headers say of that name.
#define HOOK(type, name, parameters)                                     \
  type hook_##name parameters __asm__(#name);                            \
  static type(*next_##name(void)) parameters {                           \
    static void* next;                                                   \
    return (type(*) parameters)(next = next ?: dlsym(RTLD_NEXT, #name)); \
  }                                                                      \
  type hook_##name parameters

static char* variable(const char* name) {
  size_t length = strlen(name);
  for (char** entry = environ; entry && *entry; ++entry)
    if (!strncmp(*entry, name, length) && (*entry)[length] == '=') return *entry + length + 1;
  return NULL;
}

// The log is opened each time, because a program may close or reuse any descriptor.
__attribute__((noinline)) static void note(const char* kind, const char* detail, const char* folder,
                                           const char* name) {
  static char log[PATH_MAX];
  if (!*log) snprintf(log, sizeof log, "%s", variable("_HIPBUILD_OBSERVER") ?: "");
  const char* texts[] = {kind, detail, folder, name};
  struct iovec parts[4];
  for (int i = 0; i < 4; ++i) parts[i] = (struct iovec){(void*)texts[i], strlen(texts[i]) + 1};
  int error = errno;
  long file = syscall(SYS_openat, AT_FDCWD, log, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file >= 0) {
    // A log with a gap must not pass for a whole one.
    if (syscall(SYS_writev, file, parts, 4) < 0) syscall(SYS_unlinkat, AT_FDCWD, log, 0);
    syscall(SYS_close, file);
  }
  errno = error;
}

static void note_path(const char* kind, const char* detail, int at, const char* path) {
  if (!path || !*path) return;
  char folder[PATH_MAX] = "", link[32];
  int error = errno;
  if (*path != '/' && at == AT_FDCWD) {
    syscall(SYS_getcwd, folder, sizeof folder);
  } else if (*path != '/') {
    snprintf(link, sizeof link, "/proc/self/fd/%d", at);
    syscall(SYS_readlinkat, AT_FDCWD, link, folder, sizeof folder - 1);
  }
  errno = error;
  note(kind, detail, folder, path);
}

static void looked(int at, const char* path, int failed) {
  int is_absent = failed && (errno == ENOENT || errno == ENOTDIR);
  note_path(is_absent ? "absent" : "present", "", at, path);
}

// `file` is the open file, or negative for one that the loader reads.
__attribute__((noinline)) static void note_read(int at, const char* path, int file) {
  struct stat s;
  char stamp[96];
  if (file < 0 ? syscall(SYS_newfstatat, at, path, &s, 0) : syscall(SYS_fstat, file, &s)) {
    looked(at, path, 1);
  } else if (S_ISREG(s.st_mode)) {
    snprintf(stamp, sizeof stamp, "%ld %ld %ld %ld %ld %lu", (long)s.st_size, s.st_mtim.tv_sec,
             s.st_mtim.tv_nsec, s.st_ctim.tv_sec, s.st_ctim.tv_nsec, (unsigned long)s.st_ino);
    note_path("read", stamp, at, path);
  } else {
    note_path(S_ISFIFO(s.st_mode) ? "pipe" : "present", "", at, path);
  }
}

static int opened(int at, const char* path, int flags, int file) {
  if (file < 0 || flags & O_PATH)
    looked(at, path, file < 0);
  else if ((flags & O_ACCMODE) != O_RDONLY)
    note_path(flags & O_APPEND ? "appended" : "wrote", "", at, path);
  else if (flags & O_DIRECTORY)
    note_path("listed", "", at, path);
  else
    note_read(at, path, file);
  return file;
}

static FILE* streamed(const char* path, const char* mode, FILE* stream) {
  int flags = *mode == 'a' ? O_WRONLY | O_APPEND : *mode == 'w' || strchr(mode, '+') ? O_RDWR : 0;
  opened(AT_FDCWD, path, flags, stream ? fileno(stream) : -1);
  return stream;
}

#define OPEN(name, parameters, at, ...)                                 \
  HOOK(int, name, parameters) {                                         \
    va_list rest;                                                       \
    va_start(rest, flags);                                              \
    int has_mode = flags & O_CREAT || (flags & O_TMPFILE) == O_TMPFILE; \
    int mode = has_mode ? va_arg(rest, int) : 0;                        \
    va_end(rest);                                                       \
    return opened(at, path, flags, next_##name()(__VA_ARGS__, mode));   \
  }
#define OPEN_PATH(name) OPEN(name, (const char* path, int flags, ...), AT_FDCWD, path, flags)
#define OPEN_AT(name) OPEN(name, (int at, const char* path, int flags, ...), at, at, path, flags)
OPEN_PATH(open)
OPEN_PATH(open64)
OPEN_PATH(__open_2)
OPEN_PATH(__open64_2)
OPEN_AT(openat)
OPEN_AT(openat64)
OPEN_AT(__openat_2)
OPEN_AT(__openat64_2)

#define STREAM(name, parameters, ...) \
  HOOK(FILE*, name, parameters) { return streamed(path, mode, next_##name()(__VA_ARGS__)); }
STREAM(fopen, (const char* path, const char* mode), path, mode)
STREAM(fopen64, (const char* path, const char* mode), path, mode)
STREAM(freopen, (const char* path, const char* mode, FILE* old), path, mode, old)
STREAM(freopen64, (const char* path, const char* mode, FILE* old), path, mode, old)

#define LOOK(name, parameters, at, ...)      \
  HOOK(int, name, parameters) {              \
    int failed = next_##name()(__VA_ARGS__); \
    looked(at, path, failed);                \
    return failed;                           \
  }
#define STAT(name) LOOK(name, (const char* path, void* s), AT_FDCWD, path, s)
#define STAT_AT(name) LOOK(name, (int at, const char* path, void* s, int f), at, at, path, s, f)
#define ACCESS(name) LOOK(name, (const char* path, int mode), AT_FDCWD, path, mode)
STAT(stat)
STAT(stat64)
STAT(lstat)
STAT(lstat64)
STAT_AT(fstatat)
STAT_AT(fstatat64)
ACCESS(access)
ACCESS(eaccess)
ACCESS(euidaccess)
LOOK(faccessat, (int at, const char* path, int mode, int f), at, at, path, mode, f)
LOOK(statx, (int at, const char* path, int f, unsigned mask, void* s), at, at, path, f, mask, s)

// Programs that were built for a glibc before 2.33 call these, which dlsym may no longer find.
#define OLD_STAT(name, parameters, at, flags)                 \
  int hook_##name parameters __asm__(#name);                  \
  int hook_##name parameters {                                \
    int failed = syscall(SYS_newfstatat, at, path, s, flags); \
    looked(at, path, failed);                                 \
    return failed;                                            \
  }
OLD_STAT(__xstat, (int v, const char* path, void* s), AT_FDCWD, 0)
OLD_STAT(__xstat64, (int v, const char* path, void* s), AT_FDCWD, 0)
OLD_STAT(__lxstat, (int v, const char* path, void* s), AT_FDCWD, AT_SYMLINK_NOFOLLOW)
OLD_STAT(__lxstat64, (int v, const char* path, void* s), AT_FDCWD, AT_SYMLINK_NOFOLLOW)
OLD_STAT(__fxstatat, (int v, int at, const char* path, void* s, int f), at, f)
OLD_STAT(__fxstatat64, (int v, int at, const char* path, void* s, int f), at, f)

HOOK(void*, opendir, (const char* path)) {
  void* folder = next_opendir()(path);
  opened(AT_FDCWD, path, O_DIRECTORY, folder ? 0 : -1);
  return folder;
}

// gcc opens a system header by its real path, so the path that led there counts as read too.
static char* resolved(const char* path, char* real) {
  real ? note_read(AT_FDCWD, path, -1) : looked(AT_FDCWD, path, 1);
  return real;
}

HOOK(char*, canonicalize_file_name, (const char* path)) {
  return resolved(path, next_canonicalize_file_name()(path));
}

// dlsym may find the oldest version of this function, which needs a buffer.
HOOK(char*, realpath, (const char* path, char* buffer)) {
  return buffer ? resolved(path, next_realpath()(path, buffer)) : hook_canonicalize_file_name(path);
}

HOOK(char*, __realpath_chk, (const char* path, char* buffer, size_t size)) {
  return resolved(path, next___realpath_chk()(path, buffer, size));
}

HOOK(ssize_t, readlink, (const char* path, char* buffer, size_t size)) {
  ssize_t length = next_readlink()(path, buffer, size);
  if (length > 0) note_path("link", "", AT_FDCWD, path);
  return length;
}

HOOK(int, rename, (const char* old, const char* path)) {
  note_path("wrote", "", AT_FDCWD, path);
  return next_rename()(old, path);
}

// A program that is started and never says that it has begun is one that cannot be observed.
#define START(name, parameters, ...)               \
  HOOK(int, name, parameters) {                    \
    note("start", "", "", program);                \
    int failed = next_##name()(__VA_ARGS__);       \
    if (failed) note("no start", "", "", program); \
    return failed;                                 \
  }
#define SPAWN(name)                                                                          \
  START(name, (void* id, const char* program, void* a, void* b, void* words, void* env), id, \
        program, a, b, words, env)
START(execv, (const char* program, void* words), program, words)
START(execvp, (const char* program, void* words), program, words)
START(execve, (const char* program, void* words, void* env), program, words, env)
START(execvpe, (const char* program, void* words, void* env), program, words, env)
SPAWN(posix_spawn)
SPAWN(posix_spawnp)

// The loader searches on behalf of its caller, so this has to end in a tail call.
HOOK(void*, dlopen, (const char* path, int flags)) {
  if (path && strchr(path, '/'))
    note_read(AT_FDCWD, path, -1);
  else if (path)
    note("plugin", "", "", path);
  return next_dlopen()(path, flags);
}

// Compilers ask for the local time only to expand __DATE__, __TIME__ and __TIMESTAMP__.
HOOK(void*, localtime, (const time_t* when)) {
  note("clock", "", "", "");
  return next_localtime()(when);
}

// A wrapper may run `date`. Python also calls this as it starts, but about other days.
HOOK(void*, localtime_r, (const time_t* when, void* result)) {
  if (labs(*when - time(NULL)) < 2) note("clock", "", "", "");
  return next_localtime_r()(when, result);
}

// An allocator may call this while dlsym is running, so it does without.
char* hook_getenv(const char* name) __asm__("getenv");
char* hook_getenv(const char* name) {
  note("variable", "", "", name);
  return variable(name);
}

static int note_library(struct dl_phdr_info* library, size_t size, void* unused) {
  if (strchr(library->dlpi_name, '/')) {
    note("library", "", "", library->dlpi_name);
    note_read(AT_FDCWD, library->dlpi_name, -1);
  }
  return 0;
}

__attribute__((constructor)) static void begin(int count, char** words) {
  // For a script, this is the script and not its interpreter.
  const char* program = (const char*)getauxval(AT_EXECFN);
  note_path("begun", "", AT_FDCWD, program);
  note_read(AT_FDCWD, program, -1);
  dl_iterate_phdr(note_library, NULL);
  for (int i = 1; i < count; ++i)
    if (words[i][0] == '-' && strstr(words[i], "=native")) note("processor", "", "", "");
}
