/* A clock that starts at the same time in every run, and moves a millisecond at each read. */
#include "runtime.h"

#include <sys/time.h>
#include <time.h>

enum {
    FIRST_SECOND = 1000000000,
    MS_PER_SECOND = 1000,
    US_PER_MS = 1000,
    NS_PER_MS = 1000000,
};

/* The time since the start, which is the number of earlier reads. */
static uint64_t read_milliseconds(void)
{
    return __atomic_fetch_add(&vf_state->clock_reads, 1, __ATOMIC_RELAXED);
}

int vf_clock_gettime(clockid_t which __attribute__((unused)), struct timespec *now)
{
    uint64_t passed = read_milliseconds();
    *now = (struct timespec){
        .tv_sec = FIRST_SECOND + passed / MS_PER_SECOND,
        .tv_nsec = passed % MS_PER_SECOND * NS_PER_MS,
    };
    return 0;
}

int vf_timespec_get(struct timespec *now, int base)
{
    vf_clock_gettime(CLOCK_REALTIME, now);
    return base;
}

int vf_gettimeofday(struct timeval *now)
{
    uint64_t passed = read_milliseconds();
    *now = (struct timeval){
        .tv_sec = FIRST_SECOND + passed / MS_PER_SECOND,
        .tv_usec = passed % MS_PER_SECOND * US_PER_MS,
    };
    return 0;
}

time_t vf_time(time_t *copy)
{
    time_t now = FIRST_SECOND + read_milliseconds() / MS_PER_SECOND;
    if (copy)
        *copy = now;
    return now;
}

clock_t vf_clock(void)
{
    return read_milliseconds() * (CLOCKS_PER_SEC / MS_PER_SECOND);
}
