/* Worker threads. They watch for work for half a millisecond, which bridges the Python between
   two layers, and then sleep. The caller works too and waits only for slices already begun, so
   a worker that is asleep, or lost to fork(), delays nobody. */
#include <Python.h>

#include "kernel.h"

#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <intrin.h>

#define give_way() SwitchToThread()
static double now(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (double)ticks.QuadPart / (double)per_second.QuadPart;
}

typedef volatile long Atomic; /* MSVC has no stable stdatomic.h */
#ifdef _M_X64
/* Every write below is locked, so a plain read is in order, and watchers share the cache line. */
static long get(Atomic *a) {
    long value = *a;
    _ReadWriteBarrier();
    return value;
}
#else
static long get(Atomic *a) { return _InterlockedOr(a, 0); }
#endif
static long exchange(Atomic *a, long value) { return _InterlockedExchange(a, value); }
static int replace(Atomic *a, long old, long value) {
    return _InterlockedCompareExchange(a, value, old) == old;
}
static void increment(Atomic *a) { _InterlockedIncrement(a); }
#else
#include <sched.h>
#include <stdatomic.h>
#include <sys/time.h>

#define give_way() sched_yield()
/* Python for macOS targets versions that lack timespec_get and clock_gettime. */
static double now(void) {
    struct timeval time;
    gettimeofday(&time, NULL);
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

typedef atomic_long Atomic;
static long get(Atomic *a) { return atomic_load(a); }
static long exchange(Atomic *a, long value) { return atomic_exchange(a, value); }
static int replace(Atomic *a, long old, long value) {
    return atomic_compare_exchange_strong(a, &old, value);
}
static void increment(Atomic *a) { atomic_fetch_add(a, 1); }
#endif

#define WATCH_SECONDS 0.0005
enum { LOOKS_BETWEEN_YIELDS = 2000 };

typedef struct {
    PyThread_type_lock alarm;
    Atomic asleep;
} Worker;

static Worker workers[MAX_THREADS];
static int started;
static Atomic in_use, helpers, unclaimed, finished, failed;
/* Read only after claiming a slice, when it can't change. */
static struct {
    Task task;
    const void *job;
    ptrdiff_t count, slice, slices;
} current;

static void work_through_slices(void) {
    for (long left; (left = get(&unclaimed)) > 0;) {
        if (!replace(&unclaimed, left, left - 1)) continue;
        ptrdiff_t first = (current.slices - left) * current.slice;
        if (!current.task(current.job, first, smaller(first + current.slice, current.count)))
            exchange(&failed, 1);
        increment(&finished);
    }
}

static int is_needed(const Worker *worker) {
    return get(&unclaimed) > 0 && worker - workers < get(&helpers);
}

static void wait_until_needed(Worker *worker) {
    /* Two bounds, because the clock may be set back. */
    for (double start = now(), waited = 0; 0 <= waited && waited < WATCH_SECONDS; waited = now() - start) {
        for (int look = 0; look < LOOKS_BETWEEN_YIELDS; look++)
            if (is_needed(worker)) return;
        give_way();
    }
    exchange(&worker->asleep, 1);
    /* Whoever clears the flag decides: if the caller did, it has rung or will ring the alarm. */
    if (!is_needed(worker) || !exchange(&worker->asleep, 0))
        PyThread_acquire_lock(worker->alarm, WAIT_LOCK);
}

static void serve(void *worker) {
    for (;;) {
        wait_until_needed(worker);
        if (is_needed(worker)) work_through_slices();
    }
}

static void start_workers(int wanted) {
    for (; started < wanted; started++) {
        Worker *worker = &workers[started];
        if (!worker->alarm) {
            if (!(worker->alarm = PyThread_allocate_lock())) return;
            PyThread_acquire_lock(worker->alarm, WAIT_LOCK);
        }
        if (PyThread_start_new_thread(serve, worker) == (unsigned long)-1) return;
    }
}

int parallel_for(Task task, const void *job, ptrdiff_t count, ptrdiff_t slice, int threads) {
    if (threads == 1 || count <= slice || !replace(&in_use, 0, 1)) return task(job, 0, count);
    ptrdiff_t slices = parts_of(count, slice);
    start_workers(threads - 1);
    current.task = task, current.job = job;
    current.count = count, current.slice = slice, current.slices = slices;
    exchange(&helpers, threads - 1);
    exchange(&finished, 0);
    exchange(&unclaimed, (long)slices);
    for (int i = 0; i < started && i < threads - 1 && i < slices - 1; i++)
        if (get(&workers[i].asleep) && exchange(&workers[i].asleep, 0))
            PyThread_release_lock(workers[i].alarm);
    work_through_slices();
    for (int look = 1; get(&finished) < slices; look = look % LOOKS_BETWEEN_YIELDS + 1)
        if (look == LOOKS_BETWEEN_YIELDS) give_way();
    int had_memory = !exchange(&failed, 0);
    exchange(&in_use, 0);
    return had_memory;
}
