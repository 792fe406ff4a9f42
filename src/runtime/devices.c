#include "runtime/devices.h"

#include "memory/inside.h"
#include "runtime/cores.h"
#include "runtime/kernels.h"
#include "runtime/lesson.h"
#include "runtime/schedule.h"
#include "runtime/settings.h"
#include "runtime/trace.h"

#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

_Atomic enum devices_state devices_state;
int device_count;
const char *devices_missing;
atomic_int errands_at_work;
static bool interposed;
static atomic_int hurried;
static int rank; /* see local_rank */

static void *run_errand(void *context) {
    struct errand *errand = context;
    errand->run(errand);
    errands_at_work--;
    errand->done = true;
    OS(futex, (long)&errand->done, FUTEX_WAKE_PRIVATE, INT_MAX);
    return NULL;
}

static void *run_beside(void *errand) {
    if (CPU_COUNT(&first_cores)) sched_setaffinity(0, sizeof first_cores, &first_cores);
    return run_errand(errand);
}

/* Without the wrappers, nothing stops a driver from installing handlers, so they are put back. */
static void run_unwrapped(struct errand *errand) {
    struct sigaction actions[SIGSYS + 1];
    sigset_t all, mask;
    stack_t stack;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &mask);
    sigaltstack(NULL, &stack);
    for (int signal = 1; signal <= SIGSYS; signal++) sigaction(signal, NULL, &actions[signal]);
    run_errand(errand);
    for (int signal = 1; signal <= SIGSYS; signal++) sigaction(signal, &actions[signal], NULL);
    sigaltstack(&stack, NULL);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

void errand_start(struct errand *errand) {
    pthread_attr_t attributes;
    pthread_t thread;
    errands_at_work++;
    pthread_attr_init(&attributes);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    pthread_attr_setstacksize(&attributes, 32 * MIB);
    if (!interposed || pthread_create(&thread, &attributes, run_beside, errand))
        run_unwrapped(errand);
    pthread_attr_destroy(&attributes);
}

void errand_wait(struct errand *errand) {
    while (!errand->done) OS(futex, (long)&errand->done, FUTEX_WAIT_PRIVATE, 0);
}

static bool exists(const char *path) { return OS(access, (long)path, F_OK) == 0; }

static bool has_entries(const char *path) {
    enum { DOT_ENTRIES = 48 };
    char entries[256];
    long folder = OS(open, (long)path, O_RDONLY | O_CLOEXEC);
    bool any = OS(getdents64, folder, (long)entries, sizeof entries) > DOT_ENTRIES;
    OS(close, folder);
    return any;
}

static bool may_have_gpu(const struct backend *backend) {
    return exists("/dev/nvidiactl") || exists("/proc/driver/nvidia") || exists("/dev/dxg") ||
           (backend == &opencl_backend && (exists("/dev/kfd") || exists("/dev/dri")));
}

static bool looks_present(struct device_name name) {
    if (name.ordinal > 0) return false;
    if (name.backend == &cuda_backend)
        return may_have_gpu(&cuda_backend) && cuda_backend.open && !getenv("CUDA_VISIBLE_DEVICES");
    return !getenv("OCL_ICD_VENDORS") && has_entries("/etc/OpenCL/vendors");
}

/* Under `auto`, OpenCL on the CPU can never win, so it is started only if named by number. */
static bool may_be_used(struct device_name name) {
    return settings.policy != POLICY_AUTO || name.ordinal != EVERY_ORDINAL ||
           may_have_gpu(name.backend) || !looks_present(name);
}

void devices_survey(void) {
    bool any = !settings.devices_named && may_have_gpu(&opencl_backend);
    for (int i = 0; i < settings.device_count; i++) any |= may_be_used(settings.devices[i]);
    if (any) return;
    devices_missing = settings.devices_named && !settings.device_count
                          ? "YOKE_DEVICES names only the CPU"
                          : "this machine has no GPU";
    devices_state = DEVICES_NONE;
    memory_is_unused = true;
}

void devices_check_names(void) {
    for (int i = 0; i < settings.device_count; i++)
        if (!looks_present(settings.devices[i])) devices_start(true);
}

static bool is_taken(const struct device *device, bool by_identity) {
    static const unsigned char none[sizeof device->uuid];
    for (int i = 0; i < device_count; i++) {
        const struct device *other = stores[i].device;
        if (other == device || (by_identity && memcmp(device->uuid, none, sizeof none) != 0 &&
                                !memcmp(device->uuid, other->uuid, sizeof none)))
            return true;
    }
    return false;
}

static bool take(struct device *device) {
    if (device_count == MAX_DEVICES || !device->backend->open(device)) return false;
    struct store store = {.device = device, .index = device_count, .limit = device->memory};
    if (settings.device_memory) store.limit = MIN(store.limit, settings.device_memory);
    store.pins = store_can_pin(&store);
    watch_device(device, device_count);
    stores[device_count++] = store;
    return true;
}

/* Lists a back end's devices once. */
static struct device *listed(const struct backend *backend, const char **missing) {
    static struct {
        bool done;
        struct device *devices;
        const char *missing;
    } lists[2];
    int at = backend == &opencl_backend;
    if (!lists[at].done) lists[at].missing = backend->list(&lists[at].devices);
    lists[at].done = true;
    *missing = lists[at].missing;
    return lists[at].devices;
}

/* This process's number among the MPI ranks on its machine, or -1 if it has no such neighbours. */
static int local_rank(void) {
    static const char *const launchers[][2] = {
        {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_LOCAL_SIZE"},
        {"MPI_LOCALRANKID", "MPI_LOCALNRANKS"},
        {"MV2_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_SIZE"},
        {"SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"}};
    for (int i = 0; i < COUNT_OF(launchers); i++) {
        const char *own = getenv(launchers[i][0]), *all = getenv(launchers[i][1]);
        if (own && all) return strtol(all, NULL, 10) > 1 ? (int)strtol(own, NULL, 10) : -1;
    }
    return -1;
}

/* Takes a back end's GPUs, or its other devices. Ranks on one machine take one each, in turn. */
static void take_all(struct device *devices, bool gpus, bool by_identity) {
    int count = 0, number = 0;
    EACH (device, devices) count += device->traits.is_gpu == gpus;
    if (!count) return;
    EACH (device, devices)
        if (device->traits.is_gpu == gpus && (rank < 0 || number++ == rank % count) &&
            !is_taken(device, by_identity) && !take(device))
            devices_missing = device->error;
}

/* A bare name means all of the back end's GPUs, or all of its devices if none is a GPU. */
static void take_named(struct device_name name) {
    const char *missing = NULL;
    struct device *devices = listed(name.backend, &missing);
    bool any_gpu = false, found = devices && name.ordinal == EVERY_ORDINAL;
    EACH (device, devices) any_gpu |= device->traits.is_gpu;
    if (found) take_all(devices, any_gpu, false);
    EACH (device, devices) {
        if (device->ordinal != name.ordinal) continue;
        found = true;
        if (!is_taken(device, false) && !take(device)) devices_missing = device->error;
    }
    char ordinal[16] = "";
    if (name.ordinal != EVERY_ORDINAL) snprintf(ordinal, sizeof ordinal, ":%d", name.ordinal);
    if (!found)
        fatal("YOKE_DEVICES names %s%s, but %s", name.backend->name, ordinal,
              missing ? missing : "there is no such device; `yoke devices` lists them");
}

static void take_gpus(const struct backend *backend) {
    if (may_have_gpu(backend)) take_all(listed(backend, &devices_missing), true, true);
}

static double process_seconds(void) {
    struct timespec time = {0};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Threads that meet at barriers all lose the time that one of them loses. */
static void await_spare_core(void) {
    static const struct timespec pause = {0, 10000000};
    cpu_set_t allowed;
    int cores = sched_getaffinity(0, sizeof allowed, &allowed) ? CPU_SETSIZE : CPU_COUNT(&allowed);
    double time = now(), used = process_seconds();
    for (int idle = 0; idle < 2 && !hurried;) {
        OS(futex, (long)&hurried, FUTEX_WAIT_PRIVATE, 0, (long)&pause);
        double later = now(), used_later = process_seconds();
        idle =
            used_later - used < (later - time) * MAX(0.5 * cores, 1.25) && cores > 1 ? idle + 1 : 0;
        time = later;
        used = used_later;
    }
}

static void start(struct errand *errand) {
    (void)errand;
    errands_at_work--;
    await_spare_core();
    errands_at_work++;
    hurried = true;
    double began = now();
    if (&interposition && interposition.hides_libc()) {
        devices_missing = "the program defines its own function with a name that drivers call in "
                          "libc, such as open, read or time";
        devices_state = DEVICES_NONE;
        return;
    }
    for (int i = 0; i < settings.device_count; i++) take_named(settings.devices[i]);
    if (!settings.devices_named) take_gpus(&cuda_backend);
    /* Loading OpenCL's drivers is slow, so it is done only if they may have something to add. */
    if (!settings.devices_named && (!device_count || (rank < 0 && exists("/dev/kfd"))))
        take_gpus(&opencl_backend);
    if (!devices_missing) devices_missing = "no GPU was found";
    if (device_count && memory_start(interposed && !settings.eager)) interposition.catch_faults();
    for (int i = 0; i < device_count; i++) kernels_add_mover(stores[i].device);
    trace_since(EVENT_START, began, NULL);
    devices_state = device_count ? DEVICES_READY : DEVICES_NONE;
    if (device_count) schedule_prepare();
}

static void in_child(void) {
    devices_missing = "the process was forked";
    devices_state = DEVICES_NONE;
}

bool devices_start_beside(void) { return &interposition && interposition.in_force(); }

static struct errand starter = {start, false};

void devices_start_when_spare(void) {
    enum devices_state untried = DEVICES_UNTRIED;
    if (atomic_compare_exchange_strong(&devices_state, &untried, DEVICES_STARTING)) {
        rank = local_rank();
        devices_check_neighbours();
        lesson_note_setup();
        interposed = devices_start_beside() && private_start();
        cores_survey(interposed);
        pthread_atfork(NULL, NULL, in_child);
        hurried |= !interposed;
        inside_enter();
        errand_start(&starter);
        inside_leave();
    }
}

void devices_start(bool wait) {
    if (!atomic_exchange(&hurried, true)) OS(futex, (long)&hurried, FUTEX_WAKE_PRIVATE, 1);
    devices_start_when_spare();
    if (wait && devices_state == DEVICES_STARTING) errand_wait(&starter);
}

bool devices_are_coming(void) { return hurried; }

void devices_give_up(const char *reason) {
    if (devices_state == DEVICES_STARTING) devices_start(true);
    if (devices_state != DEVICES_READY) return;
    memory_become_eager();
    devices_missing = reason;
    devices_state = DEVICES_NONE;
}

void devices_abandon(void) {
    if (devices_state == DEVICES_STARTING && interposed) interposition.stop_loading();
}
