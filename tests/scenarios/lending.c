/* Each thread keeps a number across loops that run while a kernel compiles: in threadprivate data
 * with -DDATA or -DZEROS, or under a key with -DKEY. Says whether a thread was replaced. */
#define _GNU_SOURCE
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum { THREADS = 3, N = 20000 };

/* The team fills the machine, whatever that has. */
int omp_get_num_procs(void) { return THREADS; }

#if defined DATA || defined ZEROS
#ifdef DATA
static char kept = 9;
#else
static char kept;
#endif
#pragma omp threadprivate(kept)
#define KEEP(number) (kept = (char)(number))
#define KEPT kept
#elif defined KEY
static pthread_key_t key;
#define KEEP(number) pthread_setspecific(key, (void *)(long)(number))
#define KEPT (long)pthread_getspecific(key)
#else
#define KEEP(number) (void)0
#define KEPT (omp_get_thread_num() + 1)
#endif

static unsigned a[N];

int main(void) {
    pid_t threads[THREADS];
    int lost = 0, replaced = 0, team = 0;
#ifdef KEY
    pthread_key_create(&key, NULL);
#endif
    omp_set_num_threads(THREADS);
#pragma omp parallel
    {
        threads[omp_get_thread_num()] = gettid();
        KEEP(omp_get_thread_num() + 1);
    }
    for (int step = 0; step < 6; step++) {
#pragma omp parallel for
        for (int i = 0; i < N; i++)
            for (int k = 0; k < 400; k++) a[i] = a[i] * a[i] + (a[i] >> 7) + i;
    }
#pragma omp parallel reduction(+ : lost, replaced, team)
    {
        team++;
        lost += KEPT != omp_get_thread_num() + 1;
        replaced += threads[omp_get_thread_num()] != gettid();
    }
    printf("%u team %d lost %d\nreplaced %d\n", a[N / 2], team, lost, replaced);
    return 0;
}
