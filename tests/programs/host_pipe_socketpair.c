// device: 2
// Slices of one loop's output travel through a pipe and a socket pair into another loop's output.
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "hash.h"

int main(void) {
    int n = 400009, slice = 501, p[2], s[2];
    size_t bytes = slice * sizeof(int);
    int *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b);
    if (pipe(p) || socketpair(AF_UNIX, SOCK_STREAM, 0, s)) return 1;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        a[i] = i * 3;
        b[i] = -i;
    }
    long moved = 0;
    for (int k = 0; k < 12; k++) {
        int *from = a + k * 30011, *to = b + n - slice - k * 20011;
        if (k % 2) {
            if (write(p[1], from, bytes) != (ssize_t)bytes) return 1;
            moved += read(p[0], to, bytes);
        } else {
            if (send(s[0], from, bytes, 0) != (ssize_t)bytes) return 1;
            moved += recv(s[1], to, bytes, MSG_WAITALL);
        }
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) b[i] += a[i] % 7;
    printf("%ld\n", moved);
    printf("b %016llx\n", hash(b, n * sizeof *b));
    free(a), free(b);
    return 0;
}
