/* Each row's best columns and their log-softmax, while the row is in the cache. */

/* Keeps the list sorted. Columns arrive in order, so the lower one wins a tie. */
static void insert(float *scores, int64_t *columns, ptrdiff_t count, float score, int64_t column) {
    ptrdiff_t place = count - 1;
    for (; place > 0 && scores[place - 1] < score; place--)
        scores[place] = scores[place - 1], columns[place] = columns[place - 1];
    scores[place] = score, columns[place] = column;
}

VECTORISED static int rank_rows(const void *argument, ptrdiff_t first, ptrdiff_t last) {
    const RankJob *job = argument;
    ptrdiff_t width = job->logits.columns, count = job->scores.columns;
    for (ptrdiff_t row = first; row < last; row++) {
        const float *logits = row_of(&job->logits, row);
        float *scores = row_of(&job->scores, row);
        int64_t *columns = job->columns + row * count;
        for (ptrdiff_t i = 0; i < count; i++) scores[i] = -INFINITY, columns[i] = 0;

        Floats worst_kept = splat(-INFINITY);
        for (ptrdiff_t start = 0; start < width; start += LANES) {
            if (!lanes_above(load_some(logits + start, width - start, -INFINITY), worst_kept)) continue;
            for (ptrdiff_t i = start; i < smaller(start + LANES, width); i++)
                if (logits[i] > scores[count - 1]) insert(scores, columns, count, logits[i], i);
            worst_kept = splat(scores[count - 1]);
        }

        float peak = scores[0];
        if (peak == -INFINITY) continue;
        Floats sum = splat(0);
        for (ptrdiff_t i = 0; i < width; i += LANES)
            sum = add(sum, exponential(subtract(load_some(logits + i, width - i, -INFINITY), splat(peak))));
        float log_sum = logf(total(sum));
        for (ptrdiff_t i = 0; i < count; i++) scores[i] = scores[i] - peak - log_sum;
    }
    return 1;
}

static int run_rank(const RankJob *job, int threads) {
    return parallel_for(rank_rows, job, job->logits.rows, 1, threads);
}
