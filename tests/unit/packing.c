#include "unit.h"

#include "codegen/plan.h"

static bool clash(const struct object_plan *a, const struct object_plan *b) {
    return a->first <= b->last && b->first <= a->last && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

/* Tries every offset for every object. */
static bool fits(struct object_plan *objects, int at, int count, int64_t room) {
    if (at == count) return true;
    for (objects[at].offset = 0; objects[at].offset + objects[at].size <= room;
         objects[at].offset++) {
        bool free = true;
        for (int i = 0; i < at; i++) free &= !clash(&objects[i], &objects[at]);
        if (free && fits(objects, at + 1, count, room)) return true;
    }
    return false;
}

TEST(packings_are_safe_and_small_ones_are_best) {
    for (int round = 0; round < 600; round++) {
        struct object_plan objects[20] = {0}, *pointers[20];
        int count = between(1, round % 3 ? 8 : 20);
        for (int i = 0; i < count; i++) {
            objects[i].first = between(0, 9);
            objects[i].last = objects[i].first + between(0, 3);
            objects[i].size = between(1, 3);
            pointers[i] = &objects[i];
        }
        int64_t room = pack_objects(pointers, count);
        for (int i = 0; i < count; i++) {
            assert_true(objects[i].offset + objects[i].size <= room);
            for (int k = 0; k < i; k++) assert_false(clash(&objects[i], &objects[k]));
        }
        assert_true(count > 8 || !fits(objects, 0, count, room - 1));
    }
}

RUN(CASE(packings_are_safe_and_small_ones_are_best))
