#include "tariff.h"
#include <stdlib.h>

int zones;
long rate[64];
short *discount;

void set_season(int season) {
    zones = 20 * season + 1;
    for (int z = 0; z < zones; z++) rate[z] = 100 * season + z * z;
    free(discount);
    discount = malloc(100 * zones * sizeof *discount);
    for (int k = 0; k < 100 * zones; k++) discount[k] = (short)(k % 89 * season);
}
