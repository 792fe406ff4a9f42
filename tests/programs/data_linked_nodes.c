// device: 1
// Each iteration walks its own linked list, between an ordinary loop and the host reading the
// nodes.
#include <stdio.h>
#include <stdlib.h>

#include "hash.h"

struct node {
    struct node *next;
    long value;
};

int main(void) {
    int lists = 5003, n = 140009;
    long *weight = malloc(n * sizeof *weight);
    long *total = malloc(lists * sizeof *total);
    struct node **head = calloc(lists, sizeof *head);
    for (int i = 0; i < n; i++) {
        struct node *p = malloc(sizeof *p), **slot = &head[i * 31 % lists];
        *p = (struct node){*slot, i};
        *slot = p;
    }
#pragma omp parallel for
    for (int i = 0; i < n; i++) weight[i] = i % 97;
#pragma omp parallel for
    for (int l = 0; l < lists; l++) {
        long s = 0;
        for (struct node *p = head[l]; p; p = p->next) p->value = s += weight[p->value];
        total[l] = s;
    }
    unsigned long h = 0;
    for (int l = 0; l < lists; l++)
        for (struct node *p = head[l], *next; p; p = next) {
            next = p->next;
            h = h * 31 + p->value;
            free(p);
        }
    printf("%lx\n", h);
    printf("total %016llx\n", hash(total, lists * sizeof *total));
    free(head);
    free(weight), free(total);
    return 0;
}
