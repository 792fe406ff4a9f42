/* Decides who runs what is left of a loop, and starts and finishes the devices' shares. */
#ifndef YOKE_RUNTIME_SCHEDULE_H
#define YOKE_RUNTIME_SCHEDULE_H

#include "runtime/team.h"

struct decision {
    bool launched;   /* devices have shares, and schedule_finish() must follow the CPU's pieces */
    int64_t end;     /* if not, the CPU runs up to here, and then asks again */
    bool hopeless;   /* no device would be faster */
    bool fetches;    /* some of its data is only on a device */
    double modelled; /* the model's seconds for that, or 0 */
};

/* `first` and `trips` are the whole loop's. Its team has `waited` so many seconds for this. */
struct decision schedule(struct site *site, struct __yoke_call *call, int64_t first, int64_t trips,
                         int64_t begin, double waited);
/* What the launched job has left for the CPU. */
const struct pieces *schedule_pieces(void);
/* Waits for the devices, and hands their results to the call. Returns false if a device has failed
 * and more pieces were added. */
bool schedule_finish(struct __yoke_call *call);
void schedule_measured(struct site *site, double seconds, double modelled);
bool schedule_uses_devices(void);
void launch_lock(bool locked);
bool launch_try_lock(void);

#endif
