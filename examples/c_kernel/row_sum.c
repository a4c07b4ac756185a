/* Sums each row, eight elements at a time. It has a bug on purpose: see the tail. */
#include <stddef.h>

#define LANES 8

void row_sum(const float *x, float *sums, size_t rows, size_t width) {
    for (size_t row = 0; row < rows; row++, x += width) {
        float lanes[LANES] = {0}, sum = 0;
        size_t i = 0;
        for (; i + LANES <= width; i += LANES)
            for (size_t lane = 0; lane < LANES; lane++)
                lanes[lane] += x[i + lane];
        for (size_t lane = 0; lane < LANES; lane++)
            sum += lanes[lane];
        /* The bug: the tail is summed only in a row that had no whole vector. */
        if (i == 0)
            for (; i < width; i++)
                sum += x[i];
        sums[row] = sum;
    }
}
