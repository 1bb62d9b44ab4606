/* Compiles every operation, as the path that the including file names. */
#include <math.h>
#include <stdlib.h>

#include "../kernel.h"
#include "../simd/vectors.h"

#include "attention.h"
#include "linear.h"
#include "norm.h"
#include "rank.h"
#include "table.h"

#include "leaders.h"

const Path PATH = {PATH_NAME, run_linear, run_table, run_leaders, run_norm, run_attention, run_rank};
