/* The boundary with Python: checks every type, shape and index, then releases the GIL. */
#include <Python.h>
#include <string.h>

#include "kernel.h"

/* Found once: under a hypervisor, asking the processor takes longer than a small layer. */
static const Path *paths[MOST_PATHS], *path;
static int path_count;

enum { READ = 0, WRITE = 1, OPTIONAL = 2, MOST_ARRAYS = 12 };

/* The buffers that one call holds. After the first failure the helpers below do nothing. */
typedef struct {
    Py_buffer views[MOST_ARRAYS];
    int held, failed;
} Call;

static int require(Call *call, int condition, const char *message) {
    if (!condition && !call->failed) {
        PyErr_SetString(PyExc_ValueError, message);
        call->failed = 1;
    }
    return !call->failed;
}

static Py_buffer *hold(Call *call, PyObject *array, int use, int layout, const char *formats, int size) {
    if (call->failed || (array == Py_None && (use & OPTIONAL))) return NULL;
    Py_buffer *view = &call->views[call->held];
    if (PyObject_GetBuffer(array, view, layout | PyBUF_FORMAT | (use & WRITE ? PyBUF_WRITABLE : 0))) {
        call->failed = 1;
        return NULL;
    }
    call->held++;
    const char *format = view->format + (view->format[0] == '<' || view->format[0] == '=');
    int fits = view->itemsize == size && strchr(formats, format[0]) && !((uintptr_t)view->buf % size);
    return require(call, fits, "an array has the wrong type or alignment") ? view : NULL;
}

static Matrix matrix(Call *call, PyObject *array, int use) {
    Py_buffer *view = hold(call, array, use, PyBUF_STRIDES, "f", 4);
    if (!view || !require(call, view->ndim == 2 && view->shape[1] > 0, "expected a matrix") ||
        !require(call, view->strides[0] % 4 == 0 && (view->strides[1] == 4 || view->shape[1] == 1),
                 "a matrix's rows must be contiguous"))
        return (Matrix){0};
    return (Matrix){view->buf, view->shape[0], view->shape[1], view->strides[0] / 4};
}

typedef struct {
    void *data;
    ptrdiff_t count;
} Flat;

static Flat flat(Call *call, PyObject *array, int use, const char *formats, int size) {
    Py_buffer *view = hold(call, array, use, PyBUF_C_CONTIGUOUS, formats, size);
    return view ? (Flat){view->buf, view->len / size} : (Flat){0};
}

static int same_shape(Matrix a, Matrix b) { return a.rows == b.rows && a.columns == b.columns; }

static int may_run(Call *call, int threads) {
    return require(call, 1 <= threads && threads <= MAX_THREADS, "threads is out of range");
}

static PyObject *finish(Call *call, int had_memory) {
    while (call->held) PyBuffer_Release(&call->views[--call->held]);
    if (call->failed) return NULL;
    if (!had_memory) return PyErr_NoMemory();
    Py_INCREF(Py_None);
    return Py_None;
}

#define RUN_AND_RETURN(run)                      \
    int had_memory = 1;                          \
    if (may_run(&call, threads)) {               \
        const Path *chosen = path;               \
        Py_BEGIN_ALLOW_THREADS                   \
        had_memory = chosen->run(&job, threads); \
        Py_END_ALLOW_THREADS                     \
    }                                            \
    return finish(&call, had_memory)

static PyObject *linear(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *x, *weights_array, *scales_array, *bias_array, *out;
    int activation, threads;
    if (!PyArg_ParseTuple(arguments, "OOOOOii", &x, &weights_array, &scales_array, &bias_array, &out,
                          &activation, &threads))
        return NULL;
    Call call = {.held = 0};
    LinearJob job = {.activation = (Activation)activation};
    job.x = matrix(&call, x, READ);
    job.out = matrix(&call, out, WRITE);
    Flat weights = flat(&call, weights_array, READ, "b", 1);
    Flat scales = flat(&call, scales_array, READ, "f", 4);
    Flat bias = flat(&call, bias_array, READ, "f", 4);
    job.weights = weights.data, job.scales = scales.data, job.bias = bias.data;
    job.groups = parts_of(job.x.columns, GROUP);
    job.panels = 2 * parts_of(job.out.columns, 2 * PANEL);
    require(&call, job.x.rows == job.out.rows, "x and out differ in rows");
    require(&call, NO_ACTIVATION <= activation && activation <= SWISH, "unknown activation");
    require(&call, bias.count == job.panels * PANEL && scales.count == 2 * bias.count * job.groups &&
                       weights.count == bias.count * job.groups * GROUP,
            "the weights do not fit x and out");
    RUN_AND_RETURN(linear);
}

static Table table(Call *call, PyObject *const arrays[4], ptrdiff_t width) {
    Flat weights = flat(call, arrays[0], READ, "b", 1), scale_and_bias = flat(call, arrays[1], READ, "f", 4);
    Flat spread = flat(call, arrays[2], READ, "f", 4), centre = flat(call, arrays[3], READ, "f", 4);
    ptrdiff_t tokens = scale_and_bias.count / 2, stride = parts_of(width, TABLE_STEP) * TABLE_STEP;
    require(call, tokens > 0 && weights.count == tokens * stride && spread.count == width && centre.count == width,
            "the table does not fit x");
    return (Table){weights.data, scale_and_bias.data, spread.data, centre.data, tokens, width, stride};
}

static void require_ids(Call *call, Flat ids, int64_t lowest, const Table *table) {
    const int64_t *id = ids.data;
    int outside = 0;
    for (ptrdiff_t i = 0; i < ids.count; i++) outside |= id[i] < lowest || id[i] >= table->tokens;
    require(call, !outside, "an id is outside the table");
}

static PyObject *logits(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *x, *parts[4], *ids_array, *out;
    int threads;
    if (!PyArg_ParseTuple(arguments, "OOOOOOOi", &x, &parts[0], &parts[1], &parts[2], &parts[3], &ids_array,
                          &out, &threads))
        return NULL;
    Call call = {.held = 0};
    TableJob job;
    job.x = matrix(&call, x, READ);
    job.out = matrix(&call, out, WRITE);
    job.table = table(&call, parts, job.x.columns);
    Flat ids = flat(&call, ids_array, OPTIONAL, "lq", 8);
    job.ids = ids.data;
    require_ids(&call, ids, 0, &job.table);
    require(&call, job.x.rows == job.out.rows && job.out.columns == (job.ids ? ids.count : job.table.tokens),
            "x, ids and out do not fit each other");
    RUN_AND_RETURN(table);
}

static PyObject *leaders(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *x, *parts[4], *turned, *rough[3], *own_array, *ids_array, *out;
    int threads;
    if (!PyArg_ParseTuple(arguments, "OOOOOOOOOOOOi", &x, &parts[0], &parts[1], &parts[2], &parts[3], &turned,
                          &rough[0], &rough[1], &rough[2], &own_array, &ids_array, &out, &threads))
        return NULL;
    Call call = {.held = 0};
    LeadersJob job;
    job.x = matrix(&call, x, READ);
    job.turned = matrix(&call, turned, READ);
    job.out = matrix(&call, out, WRITE);
    job.table = table(&call, parts, job.x.columns);
    Flat signs = flat(&call, rough[0], READ, "B", 1), scale_and_bias = flat(&call, rough[1], READ, "f", 4);
    Flat covered = flat(&call, rough[2], READ, "lq", 8); /* long, so checked only where it is used */
    Flat own = flat(&call, own_array, READ, "lq", 8), ids = flat(&call, ids_array, WRITE, "lq", 8);
    job.signs = signs.data, job.scale_and_bias = scale_and_bias.data, job.covered = covered.data;
    job.own = own.data, job.ids = ids.data;
    job.blocks = covered.count / SIGN_BLOCK, job.own_count = own.count / larger(job.x.rows, 1);
    require_ids(&call, own, -1, &job.table);
    require(&call, job.turned.columns % SIGN_STEP == 0 && job.turned.columns <= MOST_SIGNS && job.blocks > 0 &&
                       signs.count == job.blocks * SIGN_BLOCK * (job.turned.columns / 8) &&
                       scale_and_bias.count == job.blocks * SIGN_BLOCK * 2,
            "the signs do not fit turned");
    require(&call, job.turned.rows == job.x.rows && job.out.rows == job.x.rows &&
                       own.count == job.x.rows * job.own_count && job.out.columns > job.own_count &&
                       ids.count == job.out.rows * job.out.columns,
            "x, turned, own, ids and out do not fit each other");
    RUN_AND_RETURN(leaders);
}

static PyObject *norm(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *x, *plus, *gain_array, *bias_array, *out;
    NormJob job;
    int threads;
    if (!PyArg_ParseTuple(arguments, "OOOOfOi", &x, &plus, &gain_array, &bias_array, &job.epsilon,
                          &out, &threads))
        return NULL;
    Call call = {.held = 0};
    job.x = matrix(&call, x, READ);
    job.plus = matrix(&call, plus, OPTIONAL);
    job.out = matrix(&call, out, WRITE);
    Flat gain = flat(&call, gain_array, READ, "f", 4);
    Flat bias = flat(&call, bias_array, OPTIONAL, "f", 4);
    job.gain = gain.data, job.bias = bias.data;
    require(&call, same_shape(job.x, job.out) && (!job.plus.data || same_shape(job.x, job.plus)),
            "x, plus and out differ in shape");
    require(&call, gain.count == job.x.columns && (!bias.data || bias.count == gain.count),
            "gain and bias do not fit x");
    RUN_AND_RETURN(norm);
}

/* Also finds the largest group of keys. */
static int spans_are_sound(AttentionJob *job, ptrdiff_t places) {
    if (job->query_offsets[0] != 0 || job->query_offsets[job->groups] != job->queries.rows) return 0;
    for (ptrdiff_t group = 0; group < job->groups; group++) {
        if (job->query_offsets[group + 1] < job->query_offsets[group]) return 0;
        int64_t queries = job->query_offsets[group + 1] - job->query_offsets[group];
        int64_t start = job->key_starts[group], count = job->key_counts[group];
        if (start < 0 || start > places || count > places - start) return 0;
        if (count < (job->causal ? queries : queries > 0)) return 0;
        for (int64_t place = start; job->key_index && place < start + count; place++)
            if (job->key_index[place] < 0 || job->key_index[place] >= job->keys_values.rows) return 0;
        job->most_keys = larger(job->most_keys, count);
    }
    return 1;
}

static PyObject *attend(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *queries, *keys_values, *spans[4], *bias, *weights, *out;
    AttentionJob job = {.most_keys = 0};
    int heads, threads;
    if (!PyArg_ParseTuple(arguments, "OOOOOOpifOOOi", &queries, &keys_values, &spans[0], &spans[1],
                          &spans[2], &spans[3], &job.causal, &heads, &job.scale, &bias, &weights,
                          &out, &threads))
        return NULL;
    Call call = {.held = 0};
    job.queries = matrix(&call, queries, READ);
    job.keys_values = matrix(&call, keys_values, READ);
    job.distance_bias = matrix(&call, bias, OPTIONAL);
    job.weights = matrix(&call, weights, WRITE | OPTIONAL);
    job.out = matrix(&call, out, WRITE);
    Flat offsets = flat(&call, spans[0], READ, "lq", 8);
    Flat starts = flat(&call, spans[1], READ, "lq", 8);
    Flat counts = flat(&call, spans[2], READ, "lq", 8);
    Flat index = flat(&call, spans[3], OPTIONAL, "lq", 8);
    job.query_offsets = offsets.data, job.key_starts = starts.data, job.key_counts = counts.data;
    job.key_index = index.data, job.groups = starts.count, job.heads = heads;
    require(&call, heads > 0 && job.queries.columns % heads == 0, "heads does not divide the width");
    require(&call, same_shape(job.queries, job.out) && job.keys_values.columns == 2 * job.out.columns,
            "queries, keys_values and out do not fit each other");
    require(&call, !job.distance_bias.data || (job.distance_bias.rows == heads && job.distance_bias.columns % 2),
            "distance_bias has the wrong shape");
    if (require(&call, offsets.count == job.groups + 1 && counts.count == job.groups, "the spans differ in length"))
        require(&call, spans_are_sound(&job, index.data ? index.count : job.keys_values.rows),
                "the spans reach outside their arrays");
    require(&call, !job.weights.data || (job.weights.rows == job.queries.rows * heads &&
                                         job.weights.columns >= job.most_keys),
            "weights has the wrong shape");
    RUN_AND_RETURN(attention);
}

static PyObject *likeliest(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *logits, *columns_array, *scores;
    int threads;
    if (!PyArg_ParseTuple(arguments, "OOOi", &logits, &columns_array, &scores, &threads)) return NULL;
    Call call = {.held = 0};
    RankJob job;
    job.logits = matrix(&call, logits, READ);
    job.scores = matrix(&call, scores, WRITE);
    Flat columns = flat(&call, columns_array, WRITE, "lq", 8);
    job.columns = columns.data;
    require(&call, job.scores.rows == job.logits.rows && columns.count == job.scores.rows * job.scores.columns,
            "logits, columns and scores do not fit each other");
    RUN_AND_RETURN(rank);
}

static PyObject *path_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyObject *names = PyTuple_New(path_count);
    for (int i = 0; names && i < path_count; i++) {
        PyObject *name = PyUnicode_FromString(paths[i]->name);
        if (!name || PyTuple_SetItem(names, i, name)) Py_CLEAR(names);
    }
    return names;
}

static PyObject *use_path(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name;
    if (!PyArg_ParseTuple(arguments, "s", &name)) return NULL;
    Call call = {.held = 0};
    int i = 0;
    while (i < path_count && strcmp(paths[i]->name, name)) i++;
    if (require(&call, i < path_count, "this processor has no such path")) path = paths[i];
    return finish(&call, 1);
}

static PyMethodDef functions[] = {
    {"linear", linear, METH_VARARGS, NULL},
    {"logits", logits, METH_VARARGS, NULL},
    {"leaders", leaders, METH_VARARGS, NULL},
    {"norm", norm, METH_VARARGS, NULL},
    {"attend", attend, METH_VARARGS, NULL},
    {"likeliest", likeliest, METH_VARARGS, NULL},
    {"paths", path_names, METH_NOARGS, NULL},
    {"use_path", use_path, METH_VARARGS, NULL},
    {NULL, NULL, 0, NULL},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "_native", .m_methods = functions};

PyMODINIT_FUNC PyInit__native(void) {
    path_count = find_paths(paths);
    path = paths[0];
    return PyModule_Create(&definition);
}
