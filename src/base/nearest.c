#include "base/nearest.h"

#define LONGEST 64

static bool same_letter(cm_text a, size_t i, cm_text b, size_t j)
{
    return cm_text_equal_folded((cm_text){a.bytes + i, 1}, (cm_text){b.bytes + j, 1});
}

/* Letters inserted, dropped, changed, or swapped with their neighbour. */
static size_t edit_distance(cm_text a, cm_text b)
{
    uint8_t edits[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a.length; i++)
        for (size_t j = 0; j <= b.length; j++) {
            int least = (int)(i + j);
            if (i && j) {
                least = CM_MIN(edits[i - 1][j], edits[i][j - 1]) + 1;
                least = CM_MIN(least, edits[i - 1][j - 1] + !same_letter(a, i - 1, b, j - 1));
            }
            if (i > 1 && j > 1 && same_letter(a, i - 1, b, j - 2) && same_letter(a, i - 2, b, j - 1))
                least = CM_MIN(least, edits[i - 2][j - 2] + 1);
            edits[i][j] = (uint8_t)least;
        }
    return edits[a.length][b.length];
}

static bool starts_with(cm_text text, cm_text start)
{
    return start.length >= 3 && cm_text_starts_with_folded(text, start);
}

void cm_nearest_offer(cm_nearest *nearest, cm_text name)
{
    cm_text typed = nearest->typed;
    if (typed.length > LONGEST || name.length > LONGEST)
        return;
    size_t distance = edit_distance(typed, name);
    bool close = distance <= (typed.length + 1) / 3 || starts_with(typed, name) || starts_with(name, typed);
    if (close && (!nearest->name.bytes || distance < nearest->distance))
        *nearest = (cm_nearest){typed, name, distance};
}
