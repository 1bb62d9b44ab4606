/* Layer norm and RMS norm, with the residual added on the way in. */

VECTORISED static int norm_rows(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const NormJob *job = argument;
    ptrdiff_t width = job->x.columns;
    for (ptrdiff_t row = first; row < last; row++) {
        const float *x = row_of(&job->x, row);
        float *out = row_of(&job->out, row);
        Floats sum = splat(0), squares = splat(0);
        for (ptrdiff_t i = 0; i < width; i += LANES) {
            Floats y = load_some(x + i, width - i, 0);
            if (job->plus.data) y = add(y, load_some(row_of(&job->plus, row) + i, width - i, 0));
            store_some(out + i, width - i, y);
            sum = add(sum, y);
        }
        float mean = job->bias ? total(sum) / (float)width : 0;
        for (ptrdiff_t i = 0; i < width; i += LANES) {
            Floats centred = subtract(load_some(out + i, width - i, mean), splat(mean));
            squares = multiply_add(centred, centred, squares);
        }
        Floats scale = splat(1 / sqrtf(total(squares) / (float)width + job->epsilon));
        for (ptrdiff_t i = 0; i < width; i += LANES) {
            Floats y = multiply(subtract(load_some(out + i, width - i, 0), splat(mean)), scale);
            Floats bias = job->bias ? load_some(job->bias + i, width - i, 0) : splat(0);
            store_some(out + i, width - i, multiply_add(y, load_some(job->gain + i, width - i, 0), bias));
        }
    }
    return 1;
}

static int run_norm(const NormJob *job, int threads) {
    return parallel_for(norm_rows, job, job->x.rows, 32, threads);
}
