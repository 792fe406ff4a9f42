/* yoke: looks at what programs built by yokecc would use. */
#include "device/device.h"
#include "runtime/cache.h"

#include <stdio.h>

static const char usage[] = "usage: yoke devices     list the devices, and say what is missing\n"
                            "       yoke cache       print the folder of compiled kernels\n"
                            "       yoke --version\n";

static void list_devices(const struct backend *backend) {
    struct device *devices = NULL;
    const char *missing = backend->list(&devices);
    if (!devices)
        printf("%-9s none: %s\n", backend->name, missing ? missing : "the driver has no device");
    EACH (device, devices)
        printf("%s:%-*d %s, %.1f GiB%s\n", backend->name, 8 - (int)strlen(backend->name),
               device->ordinal, device->name, (double)device->memory / (1024.0 * MIB),
               device->traits.is_gpu ? ", GPU" : ", used only when YOKE_DEVICES names it");
    arrfree(devices);
}

int main(int argc, char **argv) {
    const char *command = argc == 2 ? argv[1] : "";
    if (!strcmp(command, "devices")) {
        list_devices(&cuda_backend);
        list_devices(&opencl_backend);
    } else if (!strcmp(command, "cache")) {
        char *folder = cache_folder();
        if (!folder) fatal("there is no cache, since neither XDG_CACHE_HOME nor HOME is set");
        puts(folder);
        free(folder);
    } else if (!strcmp(command, "--version")) {
        puts("yoke " YOKE_VERSION);
    } else {
        bool asked = !strcmp(command, "--help");
        fputs(usage, asked ? stdout : stderr);
        return asked ? 0 : 2;
    }
    return 0;
}
